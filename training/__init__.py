"""Trains the champion: `python -m training --help`."""

import os

# The matrices are too small to share among threads. NumPy reads these when it is first imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
