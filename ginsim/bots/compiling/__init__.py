"""Compiles a strategy to machine code that keeps Python's meaning."""
