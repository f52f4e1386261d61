"""Names files without giving away where they lie, so that a results folder can be published.

A file nearby is named by a relative path, which still holds after both are moved together. A path
to one that is far away would spell out an absolute path, so a hash stands for its folder, and only
the machine that made the name knows which folder that is.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

import platformdirs

BUNDLED = Path(str(resources.files("ginsim.strategies"))).resolve()
OURS = "@ginsim"
"""Stands for the folder of the bundled bots, in any installation."""

_SECRET_LENGTH = 8
_TOKEN = re.compile(r"@(?:ginsim|[0-9a-f]{16})(?=/|$)")
_FOLDERS = re.compile(r"""(?<![\w.:/\\)\]])(?:/|[A-Za-z]:[/\\]+)(?:[^\s'",/\\]+[/\\]+)+""")


def is_near(path: Path, folder: Path) -> bool:
    """Whether the two meet below the root, and not above the user's home."""
    if path.anchor != folder.anchor:
        return False
    shared = Path(os.path.commonpath([path, folder]))
    above_home = shared in Path(os.path.expanduser("~")).parents  # noqa: PTH111
    return shared == folder or not (shared == shared.parent or above_home)


def name_of(path: Path, folder: Path, top: Path | None = None) -> str:
    """A path as it is known from a folder. If it is far away, its name starts at `top`."""
    if path.is_relative_to(BUNDLED) and not folder.is_relative_to(BUNDLED):
        return Path(OURS, path.relative_to(BUNDLED)).as_posix()
    if is_near(path, folder):
        return Path(os.path.relpath(path, folder)).as_posix()
    top = top or path.parent
    return Path(token_of(top), path.relative_to(top)).as_posix()


def token_of(folder: Path) -> str:
    """The hash that stands for a folder, which this machine remembers if it can."""
    token = "@" + hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    with contextlib.suppress(OSError):
        if _remembered(token) != folder:
            _register().mkdir(parents=True, exist_ok=True)
            (_register() / token).write_bytes(os.fsencode(folder))
    return token


def is_far(name: str) -> bool:
    """Whether a name starts with what stands for a folder."""
    return bool(_TOKEN.match(name))


def locate(name: str, folder: Path) -> Path:
    """The path that has this name. If its folder is unknown here, there is no file at it."""
    if not is_far(name):
        return Path(os.path.normpath(folder / name))
    token, _, rest = name.partition("/")
    return (BUNDLED if token == OURS else _remembered(token) or Path(token)) / rest


def is_hidden(path: Path, beside: Path) -> bool:
    """Whether a file is one like .env or ~/.aws/credentials, or a link to one."""
    shared = {BUNDLED, *BUNDLED.parents} if path.is_relative_to(BUNDLED) else set()
    shared |= {beside, *beside.parents, *beside.resolve().parents, beside.resolve()}
    steps = {step for way in (path, path.resolve()) for step in (way, *way.parents)}
    return any(step.name.startswith(".") for step in steps - shared)


def without_folders(text: str, known: list[Path]) -> str:
    """A message with each absolute path cut short. Only `known` folders may hold spaces."""
    for folder in known:
        if folder != folder.parent:
            for spelling in (f"{folder}{os.sep}", repr(f"{folder}{os.sep}")[1:-1]):
                text = text.replace(spelling, "")
    return _FOLDERS.sub("", text)


def without_secrets(text: str, others: Iterable[tuple[str, str]] = ()) -> str:
    """A message with a name in place of what could be a key: a variable's value, or `others`."""
    for secret, name in [*((value, f"${key}") for key, value in os.environ.items()), *others]:
        if len(secret) >= _SECRET_LENGTH and not secret.isalpha():
            text = text.replace(secret, name)
    return text


def _register() -> Path:
    return Path(os.environ.get("GINSIM_CACHE") or platformdirs.user_state_dir("ginsim"), "places")


def _remembered(token: str) -> Path | None:
    with contextlib.suppress(OSError):
        return Path(os.fsdecode((_register() / token).read_bytes()))
    return None
