"""What ginsim adds to Numba: a safe disk cache, shared records and calls by address."""
