"""The summary's entry for each matchup."""

from math import inf

from ginsim.reporting.text import Json
from ginsim.running.samples import Sample
from ginsim.running.storage.run import Run
from ginsim.stats.comparisons import holm
from ginsim.stats.ratings import elo_difference


def winners(samples: list[Sample]) -> dict[int, int]:
    """The winner of each two-player matchup that is decided, by forfeit or after Holm's method."""
    pairs = [sample for sample in samples if sample.usable and len(sample.names) == 2]

    def decided(number: int, alpha: float) -> bool:
        return samples[number].result(0, alpha).excludes(samples[number].even)

    def ahead(sample: Sample) -> int:
        return int((sample.result().value or 0) < sample.even)

    numbers = holm([sample.number for sample in pairs], decided)
    numbers += [each.number for each in pairs if set(each.lost_by) == {1 - ahead(each)}]
    return {number: ahead(samples[number]) for number in numbers}


def describe(run: Run, sample: Sample, winner: int | None) -> Json:
    """One entry of the summary's `matchups`."""
    tally, progress = sample.tally, run.matchups[sample.number]
    faults = [fault.model_dump(mode="json", exclude_defaults=True) for fault in progress.faults]
    split = len(sample.names) == 2 and 1 < tally.deal_sets == tally.scores()[2]
    return {
        "matchup": sample.number,
        "point": dict(run.manifest.matchups[sample.number].point),
        "deal_sets": tally.deal_sets,
        "games": tally["games"].y,
        "hands": tally["hands"].y,
        "draws": tally["draws"].y,
        "capped": tally["capped_hands"].y,
        "capped_games": tally["capped_games"].y,
        "stopped": progress.stopped,
        "fault": faults[0] if faults else None,
        "faults": faults,
        "lost_by": [sample.names[player] for player in sorted(set(sample.lost_by))],
        "unplayed": sample.unplayed,
        "winner": None if winner is None else sample.names[winner],
        "all_split": split and not faults and 2 * tally["draws"].y < tally["games"].y,
        "turns_per_hand": sample.per_hand("turns").clipped(0.0, inf)._asdict(),
        "hands_per_game": sample.per_game("hands").clipped(float(not faults), inf)._asdict(),
        "outcomes": {name: tally[f"outcomes.{name}"].y for name in run.game.outcomes},
        "outcome_rates": {
            name: sample.rate(f"outcomes.{name}")._asdict() for name in run.game.outcomes
        },
        "players": [_player(run, sample, player) for player in range(len(sample.names))],
    }


def _player(run: Run, sample: Sample, number: int) -> Json:
    player = run.manifest.matchups[sample.number].players[number]
    own, win_rate = f"players.{number}", sample.win_rate(number)
    estimates = {
        "win_rate": win_rate,
        "margin": sample.margin(number),
        "net_points": sample.net_points(number),
        "points_per_hand": sample.per_hand(f"{own}.points"),
    }
    if len(sample.names) == 2:
        games = sample.tally["games"].y + sample.unplayed
        estimates["elo_difference"] = elo_difference(win_rate, games)
    for outcome in run.game.winning_outcomes:
        estimates[f"{outcome}_rate"] = sample.rate(f"{own}.won.{outcome}")
    for activity in run.game.activities:
        estimates[f"{activity}_per_hand"] = sample.per_hand(f"{own}.{activity}").clipped(0.0, inf)
    return {
        "name": player.name,
        "compiled": run.manifest.strategies[player.strategy].compiled,
        "repeatable": run.manifest.strategies[player.strategy].repeatable,
        "params": dict(player.params),
        "forfeits": sample.forfeits(number),
        **{key: estimate._asdict() for key, estimate in estimates.items()},
    }
