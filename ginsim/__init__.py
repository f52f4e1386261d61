"""Plays huge batches of bot-against-bot rummy games."""

__version__ = "0.1.0"
