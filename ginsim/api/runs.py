"""The calls that play and open runs. The commands are thin wrappers round these."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ginsim.bots.loading.objects import Objects, Origin
from ginsim.errors import InputError, unknown
from ginsim.options import without_none
from ginsim.running import launch
from ginsim.running.executors.execution import Execution
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.storage import writer
from ginsim.running.storage.run import SUMMARY, Run

if TYPE_CHECKING:
    from ginsim.api.results import Results
    from ginsim.running.checking import Finding

Named = str | os.PathLike[str] | ModuleType | type
Strategy = Named | tuple[Named, Mapping[str, object]]
"""A spec, a path, a module or a class; or one of those and a dict of parameters."""


def match(*strategies: Strategy, **options: Any) -> "Results":
    """Plays strategies at one table, each deal once per seat rotation.

    The options are those of the command: `games` or `hands`, `rules`, `set` (a dict), `seed`,
    `record`, `until`, `until_within`, `timeout`, `memory`, `jobs`, `scheduler`, `out`, `reuse`,
    `debug`, `save_data`, `fail_fast` and `progress`. `report=True` also writes the report.
    """
    return _play("match", strategies, options)


def tournament(*strategies: Strategy, **options: Any) -> "Results":
    """Plays every pair (of all bundled bots, if none is named), or each `gauntlet` against all.

    A folder stands for the strategies in it.
    """
    return _play("tournament", strategies, options)


def sweep(*strategies: Strategy, vary: Mapping[str, Any], **options: Any) -> "Results":
    """Plays a match at each point of a grid, such as `vary={"knock_at": range(11)}`."""
    return _play("sweep", strategies, options | {"vary": vary})


def tune(strategy: Strategy, against: Any, vary: Mapping[str, Any], **options: Any) -> "Results":
    """Searches for the best parameters, and compares them with the defaults on fresh deals.

    The spec to use is in the results' `summary["tuning"]["best"]`.
    """
    return _play("tune", [strategy], options | {"against": against, "vary": vary})


def run(file: str | os.PathLike[str], **options: Any) -> "Results":
    """Plays an experiment file. Options replace the file's settings."""
    report, execution, changes = _split(options)
    return _start(Experiment.read(Path(file).expanduser()).changed(changes), execution, {}, report)


def resume(
    folder: str | os.PathLike[str],
    *,
    games: int | None = None,
    hands: int | None = None,
    use_saved_sources: bool = False,
    **options: Any,
) -> "Results":
    """Finishes a run that was stopped or damaged, or extends it to `games` or `hands` in all."""
    report, execution, fixed = _split(options)
    for key in [*fixed, *(key for key in ("out", "reuse", "save_data") if getattr(execution, key))]:
        raise InputError(f"A run's {key} can't be changed when it is resumed.")
    path, size = Path(folder).expanduser(), {"games": games, "hands": hands}
    return _reported(launch.resume(path, size, use_saved_sources, execution, _finish), report)


def check(strategy: Strategy, **options: Any) -> "list[Finding] | dict[str, list[Finding]]":
    """The findings of `ginsim check`, each with a `check`, a `status` and a `detail`.

    For a folder, it returns those of each entry by its name.
    """
    found = {name: list(each) for name, each in findings(strategy, **options)}
    return found.get("", found)


def findings(strategy: Strategy, **options: Any) -> "Iterator[tuple[str, Iterable[Finding]]]":
    """The same, one by one as they are made. A lone strategy has an empty name."""
    from ginsim.running import checking

    _, execution, settings = _split(options)
    objects = Objects()
    spec = objects.spec(strategy)
    entries = None if objects.sources else checking.check_folder(spec, settings, execution)
    return entries or iter([("", checking.check(spec, settings, execution, objects.sources))])


def load(folder: str | os.PathLike[str]) -> "Results":
    """Opens a results folder, finished or not. No code in it is run."""
    from ginsim.api.results import Results

    return Results(Run.open(Path(folder)))


def _play(kind: str, strategies: Iterable[Any], options: dict[str, Any]) -> "Results":
    report, execution, settings = _split(options)
    objects = Objects()
    settings |= {"kind": kind, "strategies": objects.specs(list(strategies))}
    if "against" in settings:
        settings["against"] = objects.specs([settings["against"]])
    if "gauntlet" in settings:
        settings["gauntlet"] = objects.specs([settings["gauntlet"]])
    return _start(Experiment.of(settings), execution, objects.sources, report)


def _start(
    experiment: Experiment, execution: Execution, objects: Mapping[str, Origin], report: bool
) -> "Results":
    warm_up = partial(import_module, "ginsim.api.results")
    return _reported(launch.start(experiment, execution, objects, _finish, warm_up), report)


def _split(options: Mapping[str, Any]) -> tuple[bool, Execution, dict[str, Any]]:
    """Whether to report, how to run, and the settings of the experiment."""
    known = ["report", *Execution.model_fields, *Experiment.model_fields]
    for key in options.keys() - known:
        raise unknown("option", key, known)
    given = without_none(options)
    report = bool(given.pop("report", False))
    execution = {key: given.pop(key) for key in Execution.model_fields if key in given}
    return report, Execution.checked(execution, "option"), given


def _finish(run: Run) -> "Results":
    """Writes a run's summary."""
    from ginsim.api.results import Results

    results = Results(run)
    parts = json.JSONEncoder(indent=1).iterencode(results.summary)
    writer.replace(run.path / SUMMARY, map(str.encode, parts))
    return results


def _reported(results: "Results", report: bool) -> "Results":
    if report:
        results.report()
    return results
