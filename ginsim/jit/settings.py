"""Keeps Numba's settings, from the environment or from its own file, out of ginsim's code.

Importing this module doesn't import Numba.
"""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

_HARMLESS = ("NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER", "NUMBA_CACHE_DIR", "NUMBA_CUDA_")
_NEEDED = {"DISABLE_JIT": 0, "BOUNDSCHECK": None}


def affecting(environment: Mapping[str, Any]) -> list[str]:
    """The variables that could change machine code, and that ginsim's own processes go without."""
    return [k for k in environment if k.startswith("NUMBA_") and not k.startswith(_HARMLESS)]


def are_default() -> bool:
    """Whether what this process compiles is fit for others."""
    from numba.core import config

    return not affecting(config._env_reloader.old_environ)


@contextlib.contextmanager
def overruled() -> Iterator[None]:
    """In a user's own process, sets aside the settings under which nothing would be right."""
    from numba.core import config

    config.reload_config()
    before = {name: getattr(config, name) for name in _NEEDED}
    vars(config).update(_NEEDED)
    try:
        yield
    finally:
        vars(config).update(before)
