"""Numbers in, estimates out."""

BLOCKS = 256
"""How many blocks the deal sets are dealt into, by the engine and for the statistics."""
