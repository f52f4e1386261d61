"""Turns a bot's source into the operations of `jit/exact/`, so that it means what Python means.

`rewrites` first makes each function simpler Python. The translator then follows all calls from the
bot's own functions, and works out the kind of each value as it goes. It is one class, built up in
layers from `flow` to `statements`. Whatever it doesn't know is refused, and the bot then runs as
plain Python.
"""
