"""Turns an experiment into matchups between loaded strategies."""
