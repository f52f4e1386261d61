"""The summary of a run: plain data, from which the terminal output and the report are made."""

from collections import defaultdict
from collections.abc import Iterable

from ginsim.reporting import standings
from ginsim.reporting.matchups import describe, winners
from ginsim.reporting.notes import notes
from ginsim.reporting.text import Json, rules_of
from ginsim.reporting.verdict import verdict
from ginsim.running.samples import Sample, difference, samples_of
from ginsim.running.storage.run import Run
from ginsim.running.tally import Times
from ginsim.stats.comparisons import Edge, cycles
from ginsim.stats.estimate import Estimate


def summarize(run: Run) -> Json:
    """What `--json` prints. Equal runs give equal summaries, apart from `timing`."""
    samples = samples_of(run)
    decided = winners(samples)
    matchups = [describe(run, sample, decided.get(sample.number)) for sample in samples]
    summary = _setting(run, matchups) | {"tuning": _tuning(run, samples), "timing": _timing(run)}
    if summary["kind"] == "sweep":
        rows, bests = standings.of_points(run.game, samples, matchups)
        alike = len({repr(rules_of(matchup["point"])) for matchup in matchups}) == 1
        best = bests[0] if bests and alike else None
        summary.update(standings=rows, best=best, best_by_rules=bests, cycles=[])
    else:
        rows = standings.of_strategies(run.game, samples, matchups)
        names = [row["name"] for row in rows]
        loops = [[names[player] for player in loop] for loop in cycles(_wins(names, matchups))]
        summary.update(standings=rows, best=None, best_by_rules=[], cycles=loops)
    summary["matchups"] = matchups
    return {**verdict(summary)._asdict(), "notes": list(notes(summary)), **summary}


def _setting(run: Run, matchups: list[Json]) -> Json:
    """What was played, and how much of it."""
    experiment, gauntlets = run.manifest.experiment, run.manifest.gauntlets
    within, points = experiment.within, run.manifest.matchups[0].point
    stopping = {
        "until": experiment.until,
        "within": within and within.amount,
        "of": within and within.of,
    }
    return {
        "kind": experiment.kind,
        "game": run.game.name,
        "finished": run.finished,
        "repeatable": all(record.repeatable for record in run.manifest.strategies.values()),
        "seed": run.manifest.seed,
        "preset": experiment.rules,
        "set": dict(experiment.set),
        "rules": dict(run.manifest.rules),
        "unit": "game" if experiment.hands is None else "hand",
        "ranked_by": "win_rate" if experiment.hands is None else "net_points",
        "gauntlet": gauntlets[0] if len(gauntlets) == 1 else list(gauntlets) or None,
        "timeout": experiment.timeout,
        "forfeit_points": None if rules_of(points) else run.forfeit_points(0),
        "left_out": [entry.model_dump() for entry in run.manifest.left_out],
        "stopping": stopping if any(stopping.values()) else None,
        "games": sum(matchup["games"] for matchup in matchups),
        "hands": run.hands,
        "labels": {"outcomes": dict(run.game.outcomes), "activities": dict(run.game.activities)},
    }


def _tuning(run: Run, samples: list[Sample]) -> Json | None:
    """The search, and whether its best setting has beaten the defaults on fresh deals."""
    if not (tuning := run.manifest.tuning):
        return None
    best, gain = tuning.best, None
    if tuning.defaults:
        runners = run.manifest.gauntlets
        field = [each for each in samples if each.names[1] not in runners]
        sides = [[each for each in field if each.names[0] == name] for name in runners]
        gain = difference(sides[0], sides[1]) if all(each.usable for each in field) else Estimate()
        best = tuning.best if gain.above(0) else tuning.defaults
    return {
        "seed": tuning.experiment.seed,
        "best": best,
        "challenger": tuning.best,
        "gain": gain and gain._asdict(),
        "trials": [trial.model_dump() for trial in tuning.trials],
    }


def _timing(run: Run) -> Json:
    times: dict[str, Times] = defaultdict(Times)
    for matchup, progress in zip(run.manifest.matchups, run.matchups, strict=True):
        for player, own in zip(matchup.players, progress.times, strict=False):
            times[player.name] = times[player.name].joined(own)
    played = run.hands - sum(progress.reused_hands or 0 for progress in run.matchups)
    return {
        "seconds": run.seconds,
        "cpu_seconds": run.cpu_seconds,
        "hands_per_second": played / run.seconds if run.seconds else None,
        "reused_matchups": run.reused_matchups,
        "players": {
            name: {
                "mean_seconds": own.nanoseconds / own.decisions / 1e9,
                "longest_seconds": None if own.longest is None else own.longest / 1e9,
            }
            for name, own in times.items()
            if own.decisions
        },
    }


def _wins(names: list[str], matchups: list[Json]) -> Iterable[Edge]:
    for matchup in matchups:
        for player in matchup["players"]:
            if matchup["winner"] not in (None, player["name"]):
                yield names.index(matchup["winner"]), names.index(player["name"])
