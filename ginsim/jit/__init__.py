"""What ginsim adds to Numba. No other package may use Numba's internals."""
