"""Numbers in, estimates out."""

BLOCKS = 256
"""How many blocks the deal sets are dealt into, by the engine and for the statistics."""
GROUPS = 32
"""Coarser blocks, by which a tournament keeps every one of its counts."""
