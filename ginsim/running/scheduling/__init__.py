"""Hands a run's deals out in chunks, and takes the results back in order."""
