"""Works out an experiment's matchups. A match, a tournament and a sweep differ only here."""

import os
import platform
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from itertools import product
from math import prod
from typing import Any

from ginsim import __version__
from ginsim.bots.loading.objects import Origin
from ginsim.bots.naming import finding
from ginsim.bots.naming.specs import publishable
from ginsim.errors import InputError
from ginsim.games.registry import read_rules, resolve
from ginsim.options import plain_name
from ginsim.running.executors.base import Executor
from ginsim.running.experiments.axes import MAX_POINTS, RULES, Span, check_axis, is_rule
from ginsim.running.experiments.experiment import Experiment, fresh_seed
from ginsim.running.messages import Compiling
from ginsim.running.planning.roster import Roster, labels
from ginsim.running.scheduling import runner
from ginsim.running.storage.manifest import Manifest, Matchup
from ginsim.running.storage.run import Run

_WISHES: dict[str, Compiling] = {"": "if stored", "always": "always", "never": "if bundled"}


class Plan:
    """An experiment with its seed, rules and strategies settled, and all that can be checked so."""

    def __init__(self, experiment: Experiment, objects: Mapping[str, Origin]) -> None:
        preset, changes = read_rules(experiment.rules, experiment.set)
        self.game, self.rules = resolve(preset, changes)
        self.seed = fresh_seed() if experiment.seed is None else experiment.seed
        strategies = experiment.strategies
        if experiment.kind == "tournament" and not strategies:
            strategies = list(finding.bundled(self.game))
        size = {"hands" if experiment.hands else "games": experiment.size}
        changes = {key: getattr(self.rules, key) for key in changes}
        self.experiment = experiment.model_copy(
            update=dict(size, rules=preset, set=changes, seed=self.seed, strategies=strategies)
        )
        self.roster = Roster(self.game, [*strategies, *experiment.against], objects)
        if self.roster.entries and experiment.kind != "tournament":
            raise InputError(f"A {experiment.kind} takes no folder. Use `ginsim tournament`.")
        self._gauntlets = list(map(self.roster.select, dict.fromkeys(experiment.gauntlet)))
        self.experiment = self.experiment.model_copy(
            update={"gauntlet": list(map(str, self._gauntlets))}
        )
        points = prod(map(len, experiment.vary.values())) if experiment.kind == "sweep" else 1
        if points > MAX_POINTS:
            raise InputError(f"This sweep has {points:,} points, and the limit is {MAX_POINTS:,}.")
        self.games = len(self._seatings()) * points * experiment.size
        """The games, or single hands, of all matchups together."""
        self._check_axes()

    def prepare(
        self,
        executor: Executor,
        meanwhile: Callable[[], object] = object,
        compile_all: bool = False,
    ) -> None:
        """Has the strategies loaded. Unless told to `compile_all`, it leaves that to play."""
        wish = os.environ.get("GINSIM_COMPILE", "")
        if wish not in _WISHES:
            raise InputError(f"GINSIM_COMPILE must be always or never, not {wish!r}.")
        compiling = "always" if compile_all else _WISHES[wish]
        memory = self.experiment.memory_bytes
        self.roster.prepare(executor, self.rules, self.first_point(), memory, meanwhile, compiling)

    def first_point(self) -> dict[str, Any]:
        """The first value of each varied parameter, with which the strategy is tried out."""
        return {
            key: span.low
            if isinstance(values, str) and (span := Span.parse(key, values))
            else values[0]
            for key, values in self.experiment.vary.items()
            if not is_rule(key)
        }

    def matchups(self) -> list[Matchup]:
        """Those of the whole run. The roster must have been prepared."""
        entrants, names = self.roster.specs, labels(self.roster.specs)
        if self.experiment.kind == "sweep":
            axes = self.experiment.vary
            points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
            matchups = [self._at(point, names) for point in points]
            if len({repr(matchup.point) for matchup in matchups}) < len(matchups):
                raise InputError("A value is listed twice in --vary.")
        else:
            players = list(map(self.roster.player, entrants, names))
            rules = dict(self.rules)
            matchups = [
                Matchup(players=[players[i] for i in t], rules=rules) for t in self._seatings()
            ]
        return matchups

    def manifest(self) -> Manifest:
        """The whole run."""
        names = labels(self.roster.specs)
        gauntlets = [names[index] for index in self._runners()]
        return self.manifest_of(self.experiment, self.matchups(), gauntlets)

    def manifest_of(
        self, experiment: Experiment, matchups: list[Matchup], gauntlets: Sequence[str] = ()
    ) -> Manifest:
        """A run of matchups among the plan's strategies."""
        assert experiment.seed is not None
        return Manifest(
            experiment=experiment.with_specs(publishable),
            game=self.game.name,
            rules=dict(self.rules),
            seed=experiment.seed,
            versions={
                "ginsim": __version__,
                "python": platform.python_version(),
                **{name: version(name) for name in ("numba", "numpy")},
            },
            play_version=self.game.play_version,
            strategies=self.roster.records,
            matchups=matchups,
            gauntlets=list(gauntlets),
            left_out=self.roster.left_out,
        )

    def try_out(
        self,
        matchups: list[Matchup],
        executor: Executor,
        games: int | None = None,
        thorough: bool = False,
        sink: runner.Sink | None = None,
        later_runs: int = 0,
    ) -> Run:
        """Plays matchups for their sums alone, with no folder."""
        sized = self.experiment.changed({"games": games}) if games else self.experiment
        run = Run(self.manifest_of(sized.model_copy(update={"record": "summary"}), matchups))
        runner.play(
            run, self.roster.findings, executor, sink or runner.Sink(), thorough, later_runs
        )
        return run

    def _seatings(self) -> list[tuple[int, ...]]:
        count = len(self.roster.specs)
        if self.experiment.kind in ("match", "sweep"):
            most = self.game.most_players(self.rules)
            if not 2 <= count <= most:
                span = f"2 to {most}" if most > 2 else "exactly 2"
                hint = " For a round robin, use `ginsim tournament`." if count > most else ""
                raise InputError(
                    f"A {self.experiment.kind} under {self.experiment.rules} rules seats {span} "
                    f"strategies, not {count}.{hint}"
                )
            return [tuple(range(count))]
        if count < 2:
            loaded = " that load" if self.roster.left_out else ""
            raise InputError(f"A tournament needs at least two strategies{loaded}.")
        return gauntlet_pairs(
            [0] if self.experiment.against else self._runners() or range(count), count
        )

    def _runners(self) -> list[int]:
        """The places in the roster of those who run the gauntlet."""
        specs = self.roster.specs
        for spec in self._gauntlets:
            if spec not in specs:
                raise InputError(f"{spec.label} is to run the gauntlet, but it doesn't load.")
        return list(dict.fromkeys(map(specs.index, self._gauntlets)))

    def _check_axes(self) -> None:
        for key, values in self.experiment.vary.items():
            check_axis(key, values)
            if is_rule(key) and self.experiment.kind == "tune":
                raise InputError(f"Tuning varies a strategy's parameters. To vary {key}, sweep it.")
            if key in self.roster.specs[0].params or key.partition(".")[2] in self.experiment.set:
                raise InputError(f"{key} is both fixed and varied. Give it once.")

    def _at(self, point: dict[str, Any], names: list[str]) -> Matchup:
        preset = plain_name(str(point.get(RULES, self.experiment.rules)))
        varied = {
            key.partition(".")[2]: point[key] for key in point if is_rule(key) and key != RULES
        }
        game, rules = resolve(preset, self.experiment.set | varied)
        if game is not self.game or len(names) > game.most_players(rules):
            raise InputError(f"These strategies can't play under the preset {preset}.")
        first, *others = self.roster.specs
        params = {key: value for key, value in point.items() if not is_rule(key)}
        entrants = [first.given(params), *others]
        players = list(map(self.roster.player, entrants, names))
        values = {RULES: preset, **{f"{RULES}.{k}": v for k, v in rules}, **players[0].params}
        return Matchup(
            players=players, rules=dict(rules), point={key: values[key] for key in point}
        )


def gauntlet_pairs(runners: Sequence[int], count: int) -> list[tuple[int, ...]]:
    """Each runner against every other player, and no two of them twice."""
    return [
        (runner, other)
        for index, runner in enumerate(runners)
        for other in range(count)
        if other not in runners[: index + 1]
    ]
