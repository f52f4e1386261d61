"""Puts a strategy in a seat, and keeps each of its games apart from the others."""
