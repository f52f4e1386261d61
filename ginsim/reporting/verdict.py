"""Says in words who is stronger, by how much, and what a reader must know to trust that."""

from collections.abc import Iterator
from textwrap import shorten
from typing import NamedTuple

from ginsim.options import spell_pairs
from ginsim.reporting.text import ELO, NET, PERCENT, Json, counted, in_full, listed, matchup_label
from ginsim.reporting.text_tables import has_unlike_opponents
from ginsim.stats.estimate import Estimate

_NAMED = 3
"""How many faults or cycles get a sentence of their own."""


class Verdict(NamedTuple):
    """The answer in one sentence, and the figures behind it."""

    verdict: str
    evidence: str = ""


def verdict(summary: Json) -> Verdict:
    """The lead of every report."""
    ranked = [row for row in summary["standings"] if row["rank"]]
    if not ranked:
        failed = any(matchup["fault"] for matchup in summary["matchups"])
        return Verdict(f"No result: {'a strategy failed' if failed else 'no games were played'}.")
    if summary["kind"] == "sweep":
        return _of_sweep(summary, ranked)
    if tuning := summary["tuning"]:
        return Verdict(f"Use {tuning['best']}", _of_tuning(summary, len(tuning["trials"])))
    if has_unlike_opponents(summary):
        return _of_gauntlet(summary)
    if len(summary["standings"]) == 2:
        return _of_pair(summary, ranked)
    return _of_field(summary, ranked)


def notes(summary: Json) -> Iterator[str]:
    """What qualifies the verdict, the gravest first."""
    if not summary["finished"]:
        yield "This run is unfinished: the figures cover the deals played so far."
    yield from _faults(summary)
    if not summary["repeatable"]:
        players = (player for matchup in summary["matchups"] for player in matchup["players"])
        names = list(dict.fromkeys(each["name"] for each in players if not each["repeatable"]))
        yield f"Not repeatable: {listed(names)}. The games count, but this seed would give others."
    yield from _caps(summary)
    if any(matchup["deal_sets"] == 1 for matchup in summary["matchups"]):
        yield "One set of deals is too few for an interval, so figures that rest on one have none."
    if split := [matchup_label(m) for m in summary["matchups"] if m["all_split"]]:
        where = listed(split, comma="; ")
        yield f"Every mirrored pair split in {where}: the bots may be identical."
    if _keeps_neighbours(summary) and summary["games"]:
        note = "Seats rotate, but each player keeps its neighbours, which can decide who wins."
        if "seat_order" in summary["rules"]:
            note += " To compare the strategies over all orders, add --set seat_order=shuffled."
        yield note
    for cycle in summary["cycles"][:_NAMED]:
        yield f"A cycle, which no rating can express: {' beats '.join([*cycle, cycle[0]])}."
    yield from _unbounded(summary)
    yield from _outscored(summary)
    if summary["stopping"]:
        yield f"{_stops(summary)} Intervals are widened to stay valid under the stopping rule."
    if summary["best"] and len(summary["matchups"]) > 1:
        yield (
            "Picking the best point flatters its win rate, so the verdict's interval and the "
            "differences from the best are widened to allow for the choice. For an unbiased "
            "figure, play that point again with a new seed."
        )


def one_sided(elo: Json | None) -> bool:
    """Whether a rating has one bound and not the other."""
    return elo is not None and (elo["low"] is None) != (elo["high"] is None)


def _keeps_neighbours(summary: Json) -> bool:
    first = summary["matchups"][0]
    studied = (
        summary["rules"].get("seat_order") == "shuffled" or "rules.seat_order" in first["point"]
    )
    return len(first["players"]) > 2 and not studied


def _of_pair(summary: Json, ranked: list[Json]) -> Verdict:
    first, second = (row["name"] for row in ranked)
    evidence = f"{first} {_head_to_head(summary, first, second)}."
    if summary["matchups"][0]["winner"]:
        return Verdict(f"{first} beats {second}.", evidence)
    return Verdict(f"Undecided: this run can't tell {first} from {second}.", evidence)


def _of_field(summary: Json, ranked: list[Json]) -> Verdict:
    top, runner_up = ranked[:2]
    evidence = f"It {_record(summary, top['win_rate'], top['games'])}."
    if not top["elo"]:
        evidence += f" Next, {runner_up['name']} won {in_full(runner_up['win_rate'], PERCENT)}."
    elif meeting := _head_to_head(summary, top["name"], runner_up["name"]):
        evidence += f" Against {runner_up['name']}, the runner-up, it {meeting}."
    rivals = [row["name"] for row in ranked[1:] if row["rank_range"][0] == 1]
    if top["rank_range"] == [1, 1] and _keeps_neighbours(summary):
        headline = f"In this seat order, {top['name']} wins more often than any other player."
    elif top["rank_range"] == [1, 1]:
        headline = f"{top['name']} is the strongest of {len(ranked)}."
    else:
        close = listed(rivals) or "all the others"
        headline = f"Undecided: {top['name']} leads, but this run can't separate it from {close}."
    return Verdict(headline, evidence)


def _of_gauntlet(summary: Json) -> Verdict:
    name = summary["gauntlet"]
    results = [m["winner"] for m in summary["matchups"] if m["games"] and not m["fault"]]
    won, undecided = results.count(name), results.count(None)
    parts = [f"{name} beats {won} of {counted(len(results), 'opponent')}"]
    if lost := len(results) - won - undecided:
        parts.append(f"loses to {lost}")
    if undecided:
        parts.append(f"can't be told from {undecided}")
    row = next(row for row in summary["standings"] if row["name"] == name)
    return Verdict(listed(parts) + ".", f"It {_record(summary, row['win_rate'], row['games'])}.")


def _of_tuning(summary: Json, trials: int) -> str:
    lead = f"It did best of {counted(trials, 'setting')}. On fresh deals"
    if has_unlike_opponents(summary):
        return f"{lead}, {' '.join(_of_gauntlet(summary))}"
    name, opponent = (player["name"] for player in summary["matchups"][0]["players"])
    return f"{lead} against {opponent}, it {_head_to_head(summary, name, opponent)}."


def _of_sweep(summary: Json, ranked: list[Json]) -> Verdict:
    best = summary["best"]
    name, *opponents = (p["name"] for p in summary["matchups"][best["matchup"]]["players"])
    label = spell_pairs(best["point"])
    record = _record(summary, best["win_rate"], ranked[0]["games"])
    evidence = f"There it {record} against {listed(opponents)}."
    if rivals := sum(row["could_be_best"] for row in ranked[1:]):
        close = counted(rivals, "other point")
        headline = f"{name} did best at {label}, but this run can't separate that from {close}."
        return Verdict(headline, evidence)
    return Verdict(
        f"{name} does best at {label}, out of {counted(len(ranked), 'point')}.", evidence
    )


def _record(summary: Json, win_rate: Json, games: int) -> str:
    return f"won {in_full(win_rate, PERCENT)} of {counted(games, summary['unit'])}"


def _head_to_head(summary: Json, name: str, opponent: str) -> str:
    for matchup in summary["matchups"]:
        players = {player["name"]: player for player in matchup["players"]}
        if players.keys() == {name, opponent} and matchup["games"] and not matchup["fault"]:
            player = players[name]
            return (
                f"{_record(summary, player['win_rate'], matchup['games'])}, a difference of "
                f"{in_full(player['elo_difference'], ELO)} Elo and "
                f"{in_full(player['margin'], NET)} points a {summary['unit']}"
            )
    return ""


def _faults(summary: Json) -> Iterator[str]:
    faulted = [matchup for matchup in summary["matchups"] if matchup["fault"]]
    for matchup in faulted[:_NAMED]:
        fault = matchup["fault"]
        place = f"game {fault['game']} of {matchup_label(matchup)}"
        yield f"{fault['name']} failed in {place}: {shorten(fault['cause'], 200, placeholder=' …')}"
    if faulted:
        yield f"The standings leave out {counted(len(faulted), 'matchup')} that ended in a fault."


def _unbounded(summary: Json) -> Iterator[str]:
    unit = summary["unit"]
    rows = [row for row in summary["standings"] if one_sided(row["elo"])]
    if len(rows) == len(summary["standings"]):
        yield f"One side won every {unit}, so the gap may be far larger than shown."
        return
    for did, rate, missing, bound in [
        ("won", 1, "high", "a lower"),
        ("lost", 0, "low", "an upper"),
    ]:
        group = [row for row in rows if row["elo"][missing] is None]
        if len(group) == 1 and group[0]["win_rate"]["value"] == rate:
            yield f"{group[0]['name']} {did} every {unit}, so its Elo has only {bound} bound."
        elif group:
            yield (
                f"Elo has only {bound} bound for {listed([row['name'] for row in group])}: "
                f"every {unit} that links them to the rest went one way."
            )


def _outscored(summary: Json) -> Iterator[str]:
    if summary["kind"] == "match" and (winner := summary["matchups"][0]["winner"]):
        for player in summary["matchups"][0]["players"]:
            if player["name"] != winner and Estimate(**player["margin"]).above(0):
                yield (
                    f"{winner} wins more often, but {player['name']} wins by more, and scores "
                    "more points in all."
                )


def _caps(summary: Json) -> Iterator[str]:
    for key, noun, rule in [("capped", "hand", "max_turns"), ("capped_games", "game", "max_hands")]:
        if count := sum(matchup[key] for matchup in summary["matchups"]):
            yield f"{counted(count, noun)} stopped at the {rule} cap."


def _stops(summary: Json) -> str:
    stopped = [matchup["stopped"] for matchup in summary["matchups"]]
    if len(stopped) > 1:
        return f"{sum(stopped)} of {len(stopped)} matchups stopped early."
    return "The match stopped early." if stopped[0] else "The match did not stop early."
