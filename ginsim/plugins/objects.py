"""Strategies that are given in Python as a class or a module, and not by name or path."""

import inspect
import io
import marshal
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ginsim.errors import InputError
from ginsim.plugins.blame import is_users_module
from ginsim.plugins.params import constructed_with_params
from ginsim.plugins.sources import PICKLED, Source
from ginsim.plugins.specs import Numbering, Spec


class Imported(NamedTuple):
    """A module that is played from its file, and the plain constants that it has in the session."""

    path: Path
    constants: Mapping[str, object]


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
                self.sources[file] = Imported(Path(file).resolve(), constants(strategy))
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


def constants(module: ModuleType) -> dict[str, object]:
    """The module's numbers and switches, and where each of its functions was written."""
    return {
        name: f"from {Path(value.__code__.co_filename).name}"
        if inspect.isfunction(value)
        else value
        for name, value in vars(module).items()
        if type(value) in (bool, int, float) or inspect.isfunction(value)
    }


def check_unchanged(imported: Imported, fresh: ModuleType) -> None:
    """Refuses a module that is one thing in the session and another in its file."""
    in_file = constants(fresh)
    for name, value in imported.constants.items():
        if name in in_file and repr(in_file[name]) != repr(value):
            raise InputError(
                f"{name} is {value} in this session, but {in_file[name]} when {imported.path} is "
                "loaded, and a module is played from its file. Reload it or give its path; to vary "
                "a value, make it a parameter."
            )


def _pickled(strategy: type | ModuleType) -> Source:
    """A class, or a module without a file of its own, with all of the user's code that it uses."""
    import cloudpickle

    file = io.BytesIO()
    pickler = type("Pickler", (cloudpickle.Pickler,), {"dispatch_table": _reducers(cloudpickle)})
    spared = {*cloudpickle.list_registry_pickle_by_value(), "ginsim.strategies"}
    named = {name: m for name, m in sys.modules.items() if m and name not in spared}
    own = [m for name, m in named.items() if is_users_module(m) and name == m.__name__]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler(file).dump(_contents(strategy))
    except Exception as error:
        raise InputError(
            f"{strategy.__name__} can't be sent to a worker process: {error}. "
            "Put it in a file of its own, and give the file's path."
        ) from None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
    return Source(None, PICKLED, {PICKLED: file.getvalue()})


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
