"""Starts or resumes a run in its folder, and sees it through."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from ginsim.bots.loading.objects import Origin
from ginsim.errors import InputError, RunError
from ginsim.running.executors.base import Executor
from ginsim.running.executors.execution import Execution
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.messages import Fault
from ginsim.running.notices import Notices
from ginsim.running.planning.plan import Plan
from ginsim.running.scheduling import runner
from ginsim.running.scheduling.findings import Findings
from ginsim.running.scheduling.progress import ProgressMeter
from ginsim.running.scheduling.repair import repaired
from ginsim.running.scheduling.reuse import Earlier
from ginsim.running.storage import locking, writer
from ginsim.running.storage.commands import command_for, replay_command
from ginsim.running.storage.ledger import Entry
from ginsim.running.storage.run import Run, shown
from ginsim.running.storage.saved_sources import find_sources

_LONG_RUN = 50_000
"""From this size on, all workers start at once; below it, one may well be done before the next."""
R = TypeVar("R")
Finish = Callable[[Run], R]
"""Writes what else belongs in the folder of a finished run, while that is still locked."""


def start(
    experiment: Experiment,
    execution: Execution,
    objects: Mapping[str, Origin],
    finish: Finish[R],
    meanwhile: Callable[[], object],
) -> R:
    """Plays a new run. Nothing is written until all of the input has been checked.

    `meanwhile` is called while this process would only be waiting for its workers to start.
    """
    earlier = execution.reuse and Earlier(execution.reuse)
    plan = Plan(earlier.fills_in(experiment) if earlier else experiment, objects)
    notices = Notices(execution.progress)
    out = execution.out and execution.out.expanduser()
    if out:
        locking.check_free(out)
    locking.check_space(plan.experiment, plan.games, out or Path("results"))
    workers = None if plan.games >= _LONG_RUN else 0
    with execution.local(experiment.timeout, notices, workers, objects.values()) as local:
        plan.prepare(local, meanwhile)
        plan.roster.announce(notices)
        manifest = None if experiment.kind == "tune" else plan.manifest()
        with execution.for_play(local, experiment.timeout, notices) as executor:
            if manifest is None:
                from ginsim.running.planning.tuning import tune

                manifest = tune(plan, executor, notices)
            manifest.save_data = execution.save_data
            if earlier:
                earlier.choose(Run(manifest), plan.roster.findings, executor)
            with locking.claimed(out, experiment.kind) as folder:
                run = Run(manifest, folder)
                repeat = plan.experiment.with_specs(partial(plan.roster.pinned, folder=folder))
                writer.begin(run, plan.roster.sources, repeat)
                if earlier:
                    with _disk_errors(run):
                        writer.rewrite(run, earlier.stretches(run))
                    notices.say(earlier.notice(run))
                return _play(run, plan.roster.findings, executor, execution, notices, finish)


def resume(
    path: Path, size: Mapping[str, object], use_saved: bool, execution: Execution, finish: Finish[R]
) -> R:
    """Mends, finishes and perhaps extends a run. `size` may have new `games` or `hands`."""
    notices = Notices(execution.progress)
    Run.open(path, skip_damage=True)  # A folder that is no run gets no lock file.
    with locking.locked(path):
        run = Run.open(path, skip_damage=True)
        if run.manifest.play_version != run.game.play_version:
            raise InputError(
                f"{path} was played by ginsim {run.manifest.versions['ginsim']}, whose "
                f"{run.game.title} gives other games for the same seed. Resume it with that "
                "version, or start a new run from its experiment.toml."
            )
        sources = find_sources(run, run.manifest.strategies, use_saved)
        findings = Findings(run.manifest.strategies, sources, time.time())
        experiment = _resized(run, size)
        ended = sum(progress.over for progress in run.matchups)
        if ended and experiment.size > run.manifest.experiment.size:
            notices.say(
                f"A matchup that ended early gets no more games. That is {ended} of this run's "
                f"{len(run.matchups)}."
            )
        run.manifest = run.manifest.model_copy(update={"experiment": experiment})
        left = (len(run.unplayed(n)) * len(m.players) for n, m in enumerate(run.manifest.matchups))
        locking.check_space(experiment, sum(left), path)
        with (
            execution.local(experiment.timeout, notices, 0, sources.values()) as local,
            execution.for_play(local, experiment.timeout, notices) as executor,
        ):
            with _disk_errors(run):
                run = repaired(run, findings, executor)
            return _play(run, findings, executor, execution, notices, finish, resumed=True)


def _fault_report(run: Run, matchup: int, fault: Fault) -> str:
    command = replay_command(run, matchup, fault)
    return fault.message + (f"\n  to replay it: {command}" if command else "")


@dataclass
class _Writer(runner.Sink):
    """Writes a run down as it is played."""

    run: Run
    findings: Findings
    notices: Notices
    show: Callable[[float, int], None]
    fail_fast: bool
    outdated: bool
    """Whether the folder still has the summary and report of an earlier part of the run."""

    def __post_init__(self) -> None:
        self._meter = ProgressMeter(self.run)

    def keep(self, entry: Entry, shards: Mapping[str, bytes]) -> None:
        self._reopen()
        writer.append(self.run.path, entry, shards)
        self.show(self._meter.count(entry), self._meter.hands)
        for notice in self.findings.notices(ended=False):
            self.notices.say(notice)
        if entry.faults and self.fail_fast:
            report = _fault_report(self.run, entry.matchup, entry.faults[0])
            raise RunError(f"{report}\n{_resume_hint(self.run)}")

    def revise(self, dropped: set[int]) -> None:
        self._reopen()
        writer.revise(self.run, self.findings.sources, dropped)
        self._meter = ProgressMeter(self.run) if dropped else self._meter

    def _reopen(self) -> None:
        if self.outdated:
            writer.reopen(self.run)
            self.outdated = False


def _play(
    run: Run,
    findings: Findings,
    executor: Executor,
    execution: Execution,
    notices: Notices,
    finish: Finish[R],
    resumed: bool = False,
) -> R:
    try:
        with _disk_errors(run), notices.bar() as show:
            keeper = _Writer(run, findings, notices, show, execution.fail_fast, resumed)
            runner.play(run, findings, executor, keeper)
    except KeyboardInterrupt:
        executor.close()
        notices.say(f"Interrupted. {_resume_hint(run)}")
        raise
    executor.close()
    for notice in findings.notices(ended=True):
        notices.say(notice)
    for matchup, fault in run.first_faults():
        notices.say(_fault_report(run, matchup, fault))
    with _disk_errors(run):
        return finish(run)


def _resized(run: Run, size: Mapping[str, object]) -> Experiment:
    old = run.manifest.experiment
    new = old.changed(size)
    unit = "hands" if old.hands else "games"
    if bool(new.hands) != bool(old.hands):
        raise InputError(f"This run counts {unit}, so extend it with --{unit}.")
    if new.size < old.size:
        raise InputError(
            f"This run was set to play {old.size:,} {unit}, and the new total can't be below that."
        )
    return new


@contextlib.contextmanager
def _disk_errors(run: Run) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunError(f"The run stopped: {error}. {_resume_hint(run)}") from None


def _resume_hint(run: Run) -> str:
    command = command_for(run, "resume") or f"ginsim.resume({shown(run.path)!r}), in this process"
    return f"What was finished is kept. To go on: {command}"
