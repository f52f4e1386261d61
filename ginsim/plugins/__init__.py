"""Finds, loads, compiles and checks strategies."""
