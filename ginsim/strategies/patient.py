"""Draws and discards as eager does, but plays only for gin."""

from ginsim import kit

from .eager import discard, draw

__all__ = ["discard", "draw", "knock"]


def knock(view: kit.View) -> bool:
    return False
