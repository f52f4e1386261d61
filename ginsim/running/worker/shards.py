"""Encodes an engine's records as Parquet, within the worker and without pandas."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ginsim.engine.base import Engine
from ginsim.engine.batches import Batch
from ginsim.running.parquet import writer_of
from ginsim.running.worker import columns


class Shard:
    """One file of hands/ or games/, with a row group for each batch."""

    def __init__(self, table: str, engine: Engine, matchup: int) -> None:
        self.table, self._engine, self._matchup = table, engine, matchup
        self._nullable = columns.nullable(table, engine)
        self._outcomes = _strings(list(engine.game.outcomes))
        self._sink = pa.BufferOutputStream()
        self._writer: Any = None

    def add(self, batch: Batch) -> None:
        """Appends the batch's rows."""
        named = columns.of_batch(self.table, self._engine, self._matchup, batch)
        arrays = {name: self._array(name, values) for name, values in named}
        schema = [pa.field(n, a.type, nullable=n in self._nullable) for n, a in arrays.items()]
        rows = pa.RecordBatch.from_arrays(list(arrays.values()), schema=pa.schema(schema))
        if self._writer is None:
            self._writer = writer_of(self._sink, rows.schema)
        self._writer.write_batch(rows)

    def finish(self) -> bytes:
        """The whole file."""
        self._writer.close()
        return bytes(self._sink.getvalue().to_pybytes())

    def _array(self, name: str, values: NDArray[Any]) -> Any:
        # pyarrow.array would import pandas, which takes as long as 300,000 hands.
        if name == "outcome":
            codes = self._array("", values.astype(np.int8))
            return pa.DictionaryArray.from_arrays(codes, self._outcomes, safe=False)
        values = np.ascontiguousarray(values)
        valid = _bits(values >= 0) if name in self._nullable else None
        data = _bits(values) if values.dtype == bool else pa.py_buffer(values)
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, data])


def _bits(flags: NDArray[Any]) -> Any:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _strings(names: list[str]) -> Any:
    ends = np.cumsum([0, *map(len, names)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer("".join(names).encode())]
    return pa.Array.from_buffers(pa.string(), len(names), buffers)
