"""Starts or resumes a run in its folder, and sees it through."""

import contextlib
import shlex
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol

from ginsim.errors import InputError, RunError
from ginsim.plugins.objects import Origin
from ginsim.plugins.sources import PICKLED, Source
from ginsim.running import runner
from ginsim.running.execution import Execution
from ginsim.running.executors.base import Executor
from ginsim.running.experiment import Experiment
from ginsim.running.folder import claiming, writer
from ginsim.running.folder.ledger import Entry
from ginsim.running.folder.originals import find_sources
from ginsim.running.folder.run import Run, shown
from ginsim.running.messages import Chunk, Fault
from ginsim.running.meter import Meter
from ginsim.running.notices import Notices
from ginsim.running.plan import Plan
from ginsim.running.versions import engine_digest

_LONG_RUN = 50_000
"""From this size on, all workers start at once; below it, one may well be done before the next."""


class Finish(Protocol):
    """Writes what else belongs in the folder of a finished run."""

    def get_ready(self) -> None:
        """Is called while this process would only be waiting for its workers."""

    def __call__(self, run: Run) -> None:
        """Is called while the folder is still locked."""


def start(
    experiment: Experiment, execution: Execution, objects: Mapping[str, Origin], finish: Finish
) -> Run:
    """Plays a new run. Nothing is written until all of the input has been checked."""
    plan, notices = Plan(experiment, objects), Notices(execution.progress)
    out = execution.out and execution.out.expanduser()
    if out:
        claiming.check_free(out)
    claiming.check_space(plan.experiment, plan.games, out or Path("results"))
    workers = None if plan.games >= _LONG_RUN else 0
    with execution.local(experiment.timeout, notices, workers) as local:
        plan.roster.prepare(local, plan.rules, plan.first_point(), finish.get_ready)
        matchups = [] if experiment.kind == "tune" else plan.matchups()
        plan.roster.compare(local, matchups)
        plan.roster.announce(notices)
        with execution.for_play(local, experiment.timeout, notices) as executor:
            if matchups:
                manifest = plan.manifest_of(plan.experiment, matchups)
            else:
                from ginsim.running.tuning import tune

                manifest = tune(plan, executor, notices)
            with claiming.claimed(out, experiment.kind) as folder:
                run = Run(manifest, folder, trusted=True)
                writer.begin(
                    run, plan.roster.sources, plan.experiment.with_specs(plan.roster.pinned)
                )
                _play(run, plan.roster.sources, executor, execution, notices, finish)
    return run


def resume(
    path: Path, size: Mapping[str, object], use_saved: bool, execution: Execution, finish: Finish
) -> Run:
    """Mends, finishes and perhaps extends a run. `size` may have new `games` or `hands`."""
    notices = Notices(execution.progress)
    Run.open(path, skip_damage=True)  # A folder that is no run gets no lock file.
    with claiming.locked(path):
        run = Run.open(path, skip_damage=True)
        if run.manifest.engine != engine_digest():
            raise InputError(
                f"{path} was played by another engine (ginsim {run.manifest.versions['ginsim']}, "
                f"engine {run.manifest.engine}), which might play differently. Resume it with that "
                "version, or start a new run from its experiment.toml."
            )
        sources = find_sources(run, run.manifest.strategies, use_saved)
        experiment = _resized(run, size)
        run.manifest = run.manifest.model_copy(update={"experiment": experiment})
        left = (len(run.unplayed(n)) * len(m.players) for n, m in enumerate(run.manifest.matchups))
        claiming.check_space(experiment, sum(left), path)
        with (
            execution.local(experiment.timeout, notices) as local,
            execution.for_play(local, experiment.timeout, notices) as executor,
        ):
            with _disk_errors(run):
                run = writer.repair(run, partial(_play_again, run, sources, executor))
            _play(run, sources, executor, execution, notices, finish, resumed=True)
    return run


def fault_report(run: Run, matchup: int, fault: Fault) -> str:
    """A fault, and the command that shows it again."""
    which = f" --matchup {matchup}" if len(run.matchups) > 1 else ""
    command = f"ginsim replay {_quoted(run)}{which} --game {fault.game} --hand {fault.hand}"
    return f"{fault.message}\n  to replay it: {command}{_saved_option(run)}"


def _play(
    run: Run,
    sources: Mapping[str, Source],
    executor: Executor,
    execution: Execution,
    notices: Notices,
    finish: Finish,
    resumed: bool = False,
) -> None:
    meter, outdated = Meter(run), resumed

    def keep(entry: Entry, shards: Mapping[str, bytes]) -> None:
        nonlocal outdated
        if outdated:
            writer.reopen(run)
            outdated = False
        writer.append(run.path, entry, shards)
        show(meter.count(entry), meter.hands)
        if entry.fault and execution.fail_fast:
            raise RunError(f"{fault_report(run, entry.matchup, entry.fault)}\n{_resume_hint(run)}")

    try:
        with _disk_errors(run), notices.bar() as show:
            runner.play(run, sources, executor, keep)
    except KeyboardInterrupt:
        executor.close()
        notices.say(f"Interrupted. {_resume_hint(run)}")
        raise
    executor.close()
    for matchup, progress in enumerate(run.matchups):
        if progress.fault:
            notices.say(fault_report(run, matchup, progress.fault))
    with _disk_errors(run):
        finish(run)


def _play_again(
    run: Run, sources: Mapping[str, Source], executor: Executor, entry: Entry
) -> Mapping[str, bytes]:
    setup = runner.setup_of(run.manifest, sources, entry.matchup)
    chunk = Chunk(setup, range(entry.start, entry.stop), tuple(entry.shards))
    played = runner.submit_chunk(executor, chunk, run.manifest, sources).result()
    if played.tally != entry.tally:
        raise RunError(
            f"The lost rows of deal sets {entry.start} to {entry.stop - 1} came out differently "
            "this time, so a strategy is not repeatable. `ginsim check` shows why."
        )
    return played.shards


def _resized(run: Run, size: Mapping[str, object]) -> Experiment:
    old = run.manifest.experiment
    new = old.changed(size)
    unit = "hands" if old.hands else "games"
    if bool(new.hands) != bool(old.hands):
        raise InputError(f"This run counts {unit}, so extend it with --{unit}.")
    if new.size < old.size:
        raise InputError(
            f"--{unit} is the new total, so it can't be below this run's {old.size:,}."
        )
    return new


@contextlib.contextmanager
def _disk_errors(run: Run) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunError(f"The run stopped: {error}. {_resume_hint(run)}") from None


def _resume_hint(run: Run) -> str:
    command = f"ginsim resume {_quoted(run)}{_saved_option(run)}"
    return f"What was finished is kept. To go on: {command}"


def _saved_option(run: Run) -> str:
    saved = any(record.entry == PICKLED for record in run.manifest.strategies.values())
    return " --use-saved-sources" if saved else ""


def _quoted(run: Run) -> str:
    return shlex.quote(shown(run.path))
