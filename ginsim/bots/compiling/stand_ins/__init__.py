"""Python's and NumPy's containers and functions, in simple Python that is translated like a bot's.

Where the original would raise an error, a stand-in asserts or raises any, since plain Python then
makes the decision. A test such as `isinstance(key, slice)` is settled while translating, and the
branch that isn't taken is never looked at.

A loop calls `__step__(cursor)`, first with 0. That gives None, or an item and the next cursor.
"""

from ginsim.bots.compiling.stand_ins import (  # noqa: F401  # Each lists what it stands for.
    array_methods,
    combinators,
    copies,
    dicts,
    hashes,
    iterators,
    lists,
    numbers,
    ranges,
    sets,
)
