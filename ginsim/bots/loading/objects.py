"""Strategies that are given in Python as a class or a module, and not by name or path."""

import inspect
import io
import linecache
import marshal
import os
import pickle
import pkgutil
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ginsim.bots.loading.fingerprints import fingerprints
from ginsim.bots.loading.sources import PICKLED, Source
from ginsim.bots.naming.params import constructed_with_params
from ginsim.bots.naming.specs import Numbering, Spec
from ginsim.bots.user_code import is_users_module
from ginsim.errors import InputError

_HEADING = b"#Python %d.%d" % sys.version_info[:2]
"""Opens a pickle, whose functions run only under the Python that made it."""
_LINES = "__lines__"
_KIT = ("ginsim.kit.nets", "ginsim.kit.rummy", "ginsim.kit")
_made_here: dict[str, tuple[Source, Any]] = {}
"""By hash, each strategy that this process has pickled, and the objects that it was made of."""


class Imported(NamedTuple):
    """A module that is played from its file, and the `fingerprints` that it has in the session."""

    path: Path
    values: Mapping[str, str]


Origin = Path | Source | Imported


class Objects:
    """Gives each strategy as a spec, and keeps what a spec can't say."""

    def __init__(self) -> None:
        self.sources: dict[str, Origin] = {}
        self._names: dict[int, str] = {}
        self._numbering = Numbering()

    def specs(self, strategies: list[Any]) -> list[str]:
        """The specs of several strategies, which may come as one list, or one dict by name."""
        if len(strategies) == 1 and isinstance(strategies[0], Mapping):
            return [self.spec((each, {"as": name})) for name, each in strategies[0].items()]
        if len(strategies) == 1 and isinstance(strategies[0], list | tuple | set):
            inner = list(strategies[0])
            if not (len(inner) == 2 and isinstance(inner[1], Mapping)):
                strategies = inner
        return [self.spec(strategy) for strategy in strategies]

    def spec(self, strategy: Any) -> str:
        """The spec of one strategy."""
        match strategy:
            case str() | os.PathLike():
                return str(os.fspath(strategy))
            case (named, Mapping() as params):
                return str(Spec.parse(self.spec(named)).given(params))
            case ModuleType(__file__=str() as file) if strategy.__name__ != "__main__":
                self.sources[file] = Imported(Path(file).resolve(), fingerprints(strategy))
                return file
            case ModuleType() | type():
                if id(strategy) not in self._names:
                    name = self._numbering.unique(strategy.__name__.rpartition(".")[2].strip("_"))
                    self._names[id(strategy)] = name
                    self.sources[name] = _pickled(strategy)
                return self._names[id(strategy)]
        raise InputError(
            f"{strategy!r} is not a strategy. Give a name, a path, a module or a class "
            "(the class itself, not an instance)."
        )


def check_unchanged(imported: Imported, fresh: ModuleType) -> None:
    """Refuses a module that is one thing in the session and another in its file."""
    in_file = fingerprints(fresh)
    differing = [n for n, value in imported.values.items() if in_file.get(n, value) != value]
    # A function differs too if a value that it reads does, and that value is the one to name.
    for name in sorted(differing, key=lambda name: callable(getattr(fresh, name, None))):
        ours, theirs = imported.values[name], in_file[name]
        how = f"is {ours} in this session, but {theirs}"
        if "#" in ours + theirs:
            how = "is one thing in this session, and another"
        raise InputError(
            f"{name} {how} when {imported.path} is loaded, and a module is played from its file. "
            "Give that file's path instead; to vary a value, make it a parameter."
        )


def remembered(known: str) -> Source | None:
    """The strategy with this hash, if it was made in Python within this process."""
    return _made_here[known][0] if known in _made_here else None


def live(source: Source) -> ModuleType | None:
    """The caller's own objects, and not a copy, if this process made the strategy of them."""
    _, contents = _made_here.get(source.hashes[source.entry], (None, None))
    return contents and _module_of(contents)


def unpickled(source: Source) -> ModuleType:
    """A copy of a strategy that was made in Python."""
    import cloudpickle

    data = source.files[PICKLED]
    if data.startswith(b"#"):
        heading, _, data = data.partition(b"\n")
        if heading != _HEADING:
            raise InputError(
                f"A strategy that was made in {heading[1:].decode()} can't be played in "
                f"{_HEADING[1:].decode()}. Use the same Python everywhere, or put it in a file."
            )
    # cloudpickle would give each copy the classes that it made for the first.
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    try:
        contents = _Unpickler(io.BytesIO(data)).load()
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"A strategy that was made in Python can't be loaded: {error}. It needs the libraries "
            "that it was made with, and may need the same version of ginsim."
        ) from None
    for file, lines in contents.pop(_LINES, {}).items():
        linecache.cache[file] = 0, None, lines, file
    return _module_of(contents)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return pkgutil.resolve_name(name)

    def find_class(self, module: str, name: str) -> Any:
        # Format 1 named a view or an enum by the module that then held it.
        return super().find_class(
            re.sub(r"^ginsim(?=\.(gin|rummy)\.)", "ginsim.games", module), name
        )


def _module_of(contents: Mapping[str, Any]) -> ModuleType:
    module = ModuleType("strategy")
    vars(module).update(contents)
    return module


def _pickled(strategy: type | ModuleType) -> Source:
    """A class, or a module without a file of its own, with all of the user's code that it uses."""
    import cloudpickle

    file, contents = io.BytesIO(), _contents(strategy)
    file.write(_HEADING + b"\n")
    # Functions are compiled from their text, which a notebook has in no file.
    names = {each.__code__.co_filename for each in contents.values() if inspect.isfunction(each)}
    lines = {name: linecache.getlines(name) for name in sorted(names)}
    # The kit is stored by its public names, which later releases will still have.
    kit = {
        id(value): f"{home}:{name}"
        for home in _KIT
        if home in sys.modules
        for name, value in vars(sys.modules[home]).items()
        if callable(value) and name[0] != "_"
    }
    ways = {"dispatch_table": _reducers(cloudpickle), "persistent_id": lambda _, x: kit.get(id(x))}
    pickler = type("Pickler", (cloudpickle.Pickler,), ways)
    spared = {*cloudpickle.list_registry_pickle_by_value(), "ginsim.strategies"}
    named = {name: m for name, m in sys.modules.items() if m and name not in spared}
    own = [m for name, m in named.items() if is_users_module(m) and name == m.__name__]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler(file).dump(contents | {_LINES: lines})
    except Exception as error:
        raise InputError(
            f"{strategy.__name__} can't be sent to a worker process: {error}. "
            "Put it in a file of its own, and give the file's path."
        ) from None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
    source = Source(None, PICKLED, {PICKLED: file.getvalue()})
    _made_here[source.hashes[PICKLED]] = source, contents
    return source


def _reducers(cloudpickle: ModuleType) -> dict[type, Any]:
    """cloudpickle's, except that code keeps the name of its file, for a fault to point to."""
    keeping_name = {CodeType: lambda code: (marshal.loads, (marshal.dumps(code),))}
    return {**cloudpickle.Pickler.dispatch_table, **keeping_name}


def _contents(strategy: type | ModuleType) -> dict[str, Any]:
    if isinstance(strategy, ModuleType):
        return {
            name: value
            for name, value in vars(strategy).items()
            if (inspect.isfunction(value) or inspect.isclass(value))
            and value.__module__ == strategy.__name__
        }
    params = getattr(strategy, "Params", None)
    if not params and (constructed_with_params(strategy) or _mentions_params(strategy)):
        params = getattr(inspect.getmodule(strategy), "Params", None)
    return {"Strategy": strategy} | ({"Params": params} if params else {})


def _mentions_params(cls: type) -> bool:
    methods = inspect.getmembers(cls, inspect.isfunction)
    return any("params" in method.__code__.co_names for _, method in methods)
