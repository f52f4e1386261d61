"""Trains the champion: `python -m training --help`."""
