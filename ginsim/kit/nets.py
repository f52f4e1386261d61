"""The kit's dense layers, which give the same bits on every processor.

Each is `f(layer, inputs, start, out)`: it writes its activation of
`start + inputs @ layer["weights"]` to `out`. Inputs and outputs are arrays or records of floats.
"""

import numpy as np

from ginsim.jit.layers import Vectors, dense


def layer_type(inputs: int, width: int) -> np.dtype[np.void]:
    """The record that holds one layer. LLVM makes slow code unless the width is a power of 2."""
    return np.dtype([("weights", "f4", (inputs, width)), ("bias", "f4", (width,))])


def size(record: np.dtype[np.void]) -> int:
    """How many numbers a record of float64 holds."""
    return record.itemsize // 8


linear = dense(__name__, "linear", lambda vectors, total: total)
rectified = dense(__name__, "rectified", lambda vectors, total: vectors.bound(total, ">", 0.0))
exponential = dense(__name__, "exponential", Vectors.exp)
sigmoid = dense(__name__, "sigmoid", Vectors.sigmoid)
