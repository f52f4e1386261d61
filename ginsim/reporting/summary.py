"""The summary of a run: plain data, from which the terminal output and the report are made."""

from collections.abc import Iterable

from ginsim.reporting import standings
from ginsim.reporting.matchups import describe, samples_of, winners
from ginsim.reporting.text import Json
from ginsim.reporting.verdict import notes, verdict
from ginsim.running.storage.run import Run
from ginsim.stats.comparisons import Edge, cycles


def summarize(run: Run) -> Json:
    """What `--json` prints. Equal runs give equal summaries, apart from `timing`."""
    samples = samples_of(run)
    decided = winners(samples)
    matchups = [describe(run, sample, decided.get(sample.number)) for sample in samples]
    summary = _setting(run, matchups)
    if summary["kind"] == "sweep":
        rows = standings.of_points(run.game, samples, matchups)
        summary.update(standings=rows, best=standings.best_point(samples, rows), cycles=[])
    else:
        rows = standings.of_strategies(run.game, samples, matchups)
        names = [row["name"] for row in rows]
        loops = [[names[player] for player in loop] for loop in cycles(_wins(names, matchups))]
        summary.update(standings=rows, best=None, cycles=loops)
    summary["matchups"] = matchups
    return {**verdict(summary)._asdict(), "notes": list(notes(summary)), **summary}


def _setting(run: Run, matchups: list[Json]) -> Json:
    """What was played, and how much of it."""
    experiment, tuning = run.manifest.experiment, run.manifest.tuning
    hands = sum(matchup["hands"] for matchup in matchups)
    stopping = {"until": experiment.until, "within": experiment.until_within}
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
        "gauntlet": matchups[0]["players"][0]["name"] if experiment.gauntlet else None,
        "tuning": tuning
        and {"seed": tuning.experiment.seed, **tuning.model_dump(exclude={"experiment"})},
        "stopping": stopping if any(stopping.values()) else None,
        "games": sum(matchup["games"] for matchup in matchups),
        "hands": hands,
        "labels": {"outcomes": dict(run.game.outcomes), "activities": dict(run.game.activities)},
        "timing": {
            "seconds": run.seconds,
            "cpu_seconds": run.cpu_seconds,
            "hands_per_second": hands / run.seconds if run.seconds else None,
        },
    }


def _wins(names: list[str], matchups: list[Json]) -> Iterable[Edge]:
    for matchup in matchups:
        for player in matchup["players"]:
            if matchup["winner"] not in (None, player["name"]):
                yield names.index(matchup["winner"]), names.index(player["name"])
