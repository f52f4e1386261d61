"""How a shard of rows is encoded."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ginsim.running.messages import KEYS


def writer_of(sink: Any, schema: Any) -> Any:
    """A writer of one shard."""
    numbers = [field.name for field in schema if pa.types.is_integer(field.type)]
    return pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=["outcome"],
        column_encoding=dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
        write_statistics=list(KEYS),
        write_batch_size=1 << 14,
    )


def renumbered(shard: bytes, matchup: int) -> bytes:
    """The same rows, as those of another matchup."""
    rows = pq.ParquetFile(pa.BufferReader(shard)).read(use_threads=False)
    field, sink = rows.schema.field(0), pa.BufferOutputStream()
    rows = rows.set_column(0, field, pa.repeat(pa.scalar(matchup, field.type), len(rows)))
    with writer_of(sink, rows.schema) as writer:
        writer.write_table(rows, row_group_size=1 << 16)
    return bytes(sink.getvalue().to_pybytes())
