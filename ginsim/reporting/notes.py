"""What a reader must know to trust a verdict."""

from collections.abc import Iterator
from textwrap import shorten

from ginsim.reporting.text import Json, counted, forfeits_by_name, listed, matchup_label, one_sided
from ginsim.reporting.verdict import keeps_neighbours
from ginsim.stats.estimate import Estimate

_NAMED = 3
"""How many players with faults, or cycles, get a sentence of their own."""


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
    if keeps_neighbours(summary) and summary["games"]:
        note = "Seats rotate, but each player keeps its neighbours, which can decide who wins."
        if "seat_order" in summary["rules"]:
            note += " To compare the strategies over all orders, use --set seat_order=shuffled."
        yield note
    for cycle in summary["cycles"][:_NAMED]:
        yield f"A cycle, which no rating can express: {' beats '.join([*cycle, cycle[0]])}."
    if summary["ranked_by"] == "win_rate":
        yield from _unbounded(summary)
    yield from _split_decision(summary)
    if summary["stopping"] and not all(matchup["lost_by"] for matchup in summary["matchups"]):
        yield f"{_stops(summary)} Intervals are widened to stay valid under the stopping rule."
    if summary["best"] and len(summary["matchups"]) > 1:
        yield (
            "Picking the best point flatters its result, so the verdict's interval and the "
            "differences from the best are widened to allow for the choice. For an unbiased "
            "figure, play that point again with a new seed."
        )


def _faults(summary: Json) -> Iterator[str]:
    unit, forfeits = summary["unit"], forfeits_by_name(summary)
    firsts = {f["name"]: f for m in reversed(summary["matchups"]) for f in reversed(m["faults"])}
    for name in list(forfeits or firsts)[:_NAMED]:
        cause = shorten(firsts[name]["cause"], 200, placeholder=" …")
        did = f"forfeited {counted(forfeits[name], unit)}" if forfeits else "failed"
        yield f"{name} {did}. At its first fault, {cause}"
    if forfeits:
        points = summary["forfeit_points"]
        loss = f"{points:,} points or more" if points else "more than playing on could cost"
        yield f"A forfeit loses the {unit} by {loss}."
    if ended := [matchup for matchup in summary["matchups"] if matchup["unplayed"]]:
        games = counted(sum(matchup["unplayed"] for matchup in ended), f"unplayed {unit}")
        yield (
            f"Faults ended {counted(len(ended), 'matchup')}. The {games} count as forfeited, and "
            "narrow no interval."
        )
    trials = summary["tuning"]["trials"] if summary["tuning"] else []
    if failed := sum(bool(trial["forfeits"]) for trial in trials):
        yield f"In the search, the strategy forfeited {unit}s at {counted(failed, 'setting')}."
    if names := [entry["name"] for entry in summary["left_out"]]:
        yield f"Left out, for not loading: {listed(names, len(names))}."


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


def _split_decision(summary: Json) -> Iterator[str]:
    players = summary["matchups"][0]["players"]
    if summary["kind"] == "match" and len(players) == 2:
        for one, other in (players, players[::-1]):
            if Estimate(**one["win_rate"]).above(0.5) and Estimate(**other["margin"]).above(0):
                yield (
                    f"{one['name']} wins more often, but {other['name']} wins by more, and scores "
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
