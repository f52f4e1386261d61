"""The pass between a bot's source and Numba, which makes compiled code mean what Python means.

It rewrites each function into the operations of `jit/exact/`. A kind of syntax, a global or a
call that it doesn't list is refused, and the bot then runs as plain Python.
"""
