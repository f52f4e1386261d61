"""Says in words who is stronger, and by how much."""

from typing import NamedTuple

from ginsim.options import spell_pairs
from ginsim.reporting.text import (
    ELO,
    NET,
    PERCENT,
    Json,
    counted,
    forfeits_by_name,
    in_full,
    judged,
    listed,
    rules_of,
    runners,
)
from ginsim.reporting.text_tables import has_unlike_opponents

_NAMED = 4


class Verdict(NamedTuple):
    """The answer in a sentence or two, and the figures behind it."""

    verdict: str
    evidence: str = ""


def verdict(summary: Json) -> Verdict:
    """The lead of every report."""
    headline, evidence = _as_played(summary)
    matchups, unit = summary["matchups"], summary["unit"]
    if cut := [m for m in matchups if m["fault"] and not any(p["forfeits"] for p in m["players"])]:
        names = list(dict.fromkeys(matchup["fault"]["name"] for matchup in cut))
        if (leader := summary["standings"][0]["name"]) in names:
            headline = f"Undecided: {leader} leads, in the games before its faults."
        count = counted(len(cut), "matchup")
        headline += f" Faults of {listed(names)} cut {count} of this older run short."
    if forfeits := forfeits_by_name(summary):
        headline += f" {listed(list(forfeits))} forfeited {counted(sum(forfeits.values()), unit)}"
        if ended := sum(bool(matchup["unplayed"]) for matchup in matchups):
            which = counted(ended, "matchup") if matchups[1:] else "the match"
            headline += f", and then the rest of {which}"
        headline += "."
    so_far = not summary["finished"] and summary["games"]
    return Verdict(f"So far: {headline}" if so_far else headline, evidence)


def keeps_neighbours(summary: Json) -> bool:
    """Whether a larger table was played in only one order."""
    first = summary["matchups"][0]
    studied = (
        summary["rules"].get("seat_order") == "shuffled" or "rules.seat_order" in first["point"]
    )
    return len(first["players"]) > 2 and not studied


def _as_played(summary: Json) -> Verdict:
    ranked = [row for row in summary["standings"] if row["rank"]]
    if not ranked:
        return Verdict("No result: no games were played.")
    if sum(each["capped_games"] for each in summary["matchups"]) == summary["games"] > 0:
        advice = "Raise max_hands or lower target, with --set."
        return Verdict("No result: every game hit max_hands before anyone won it.", advice)
    if summary["kind"] == "sweep":
        return _of_sweep(summary, ranked)
    if summary["tuning"]:
        return _of_tuning(summary)
    if has_unlike_opponents(summary):
        parts = [_of_gauntlet(summary, name) for name in runners(summary)]
        return Verdict(*map(" ".join, zip(*parts, strict=True)))
    if len(summary["standings"]) == 2:
        return _of_pair(summary, ranked)
    return _of_field(summary, ranked)


def _of_pair(summary: Json, ranked: list[Json]) -> Verdict:
    first, second = (row["name"] for row in ranked)
    evidence = f"{first} {_head_to_head(summary, first, second)}."
    if summary["matchups"][0]["winner"]:
        return Verdict(f"{first} beats {second}.", evidence)
    return Verdict(f"Undecided: this run can't tell {first} from {second}.", evidence)


def _of_field(summary: Json, ranked: list[Json]) -> Verdict:
    top, runner_up = ranked[:2]
    evidence = f"{_subject(summary, top['name'])} {_record(summary, top, _games(summary, top))}."
    if not top["elo"]:
        evidence += f" Next, {runner_up['name']} {_record(summary, runner_up)}."
    elif meeting := _head_to_head(summary, top["name"], runner_up["name"]):
        evidence += f" Against {runner_up['name']}, the runner-up, it {meeting}."
    rivals = [row["name"] for row in ranked[1:] if row["rank_range"][0] == 1]
    if top["rank_range"] == [1, 1] and keeps_neighbours(summary):
        headline = f"In this seat order, {top['name']} does better than any other player."
    elif top["rank_range"] == [1, 1]:
        headline = f"{top['name']} is the strongest of {len(ranked)}."
    else:
        close = listed(rivals) or "all the others"
        headline = f"Undecided: {top['name']} leads, but this run can't separate it from {close}."
    return Verdict(headline, evidence)


def _of_gauntlet(summary: Json, name: str) -> Verdict:
    own = [m for m in summary["matchups"] if any(p["name"] == name for p in m["players"])]
    results = [m["winner"] for m in own if m["games"]]
    won, undecided = results.count(name), results.count(None)
    parts = [f"{name} beats {won} of {counted(len(results), 'opponent')}"]
    if lost := len(results) - won - undecided:
        parts.append(f"loses to {lost}")
    if undecided:
        parts.append(f"can't be told from {undecided}")
    row = next(row for row in summary["standings"] if row["name"] == name)
    who = _subject(summary, name) if len(runners(summary)) == 1 else name
    return Verdict(listed(parts) + ".", f"{who} {_record(summary, row, _games(summary, row))}.")


def _of_tuning(summary: Json) -> Verdict:
    tuning, figure = summary["tuning"], judged(summary)
    settings = counted(len(tuning["trials"]), "setting")
    if not tuning["gain"]:
        fresh = f"On fresh deals, {_of_gauntlet(summary, runners(summary)[0])[0]}"
        if len(tuning["trials"]) == 1:
            return Verdict(f"Only {tuning['best']} was tried.", fresh)
        return Verdict(f"{tuning['best']} won most often of {settings}.", fresh)  # Format 1.
    if (gain := tuning["gain"])["value"] is None:
        return Verdict("No result: the best setting and the defaults have yet to be compared.")
    evidence = (
        f"Of {settings}, the best but for the defaults was {tuning['challenger']}. On fresh deals "
        f"it gained {in_full(gain, figure.gap)} {figure.gap_words} over the defaults."
    )
    if tuning["best"] == tuning["challenger"]:
        return Verdict(f"Use {tuning['best']}.", evidence)
    if gain["high"] is not None and gain["high"] < 0:
        return Verdict("Keep the defaults: they are better than any setting found.", evidence)
    return Verdict("Keep the defaults: this run found no setting that is clearly better.", evidence)


def _of_sweep(summary: Json, ranked: list[Json]) -> Verdict:
    bests = summary["best_by_rules"]
    name, *opponents = (p["name"] for p in summary["matchups"][0]["players"])
    against = f"against {listed(opponents)}"
    rivals = sum(row["could_be_best"] for row in ranked) - len(bests)
    if not summary["best"]:
        varies_rules_only = bests[0]["point"] == rules_of(bests[0]["point"])
        return (_of_rules if varies_rules_only else _of_settings)(summary, name, against, rivals)
    label = spell_pairs(bests[0]["point"])
    record = _record(summary, bests[0], _games(summary, ranked[0]))
    evidence = f"There {_subject(summary, name, 'it')} {record} {against}."
    if rivals:
        close = counted(rivals, "other point")
        headline = f"{name} did best at {label}, but this run can't separate that from {close}."
        return Verdict(headline, evidence)
    return Verdict(
        f"{name} does best at {label}, out of {counted(len(ranked), 'point')}.", evidence
    )


def _of_rules(summary: Json, name: str, against: str, rivals: int) -> Verdict:
    """Other rules make another game, so no setting of them is the best."""
    figure, points = judged(summary), summary["best_by_rules"]
    ends = [
        f"{in_full(point[figure.key], figure.unit)} at {spell_pairs(point['point'])}"
        for point in (points[0], points[-1])
    ]
    headline = (
        f"{name}'s {figure.words} {against}, under {counted(len(points), 'setting')} of the rules."
    )
    return Verdict(headline, f"The figure is {listed(list(dict.fromkeys(ends)))}.")


def _of_settings(summary: Json, name: str, against: str, rivals: int) -> Verdict:
    choices = []
    for best in summary["best_by_rules"]:
        rules = rules_of(best["point"])
        params = {key: value for key, value in best["point"].items() if key not in rules}
        choices.append((spell_pairs(params), spell_pairs(rules)))
    doubt = f", but {counted(rivals, 'other point')} could be the best." if rivals else "."
    if len({params for params, _ in choices}) == 1:
        headline = f"{name} did best at {choices[0][0]} under every setting of the rules{doubt}"
        evidence = f"The games were {against}."
    else:
        each = [f"{params} under {rules}" for params, rules in choices]
        headline = f"The best parameters for {name} {'may ' * bool(rivals)}depend on the rules."
        evidence = f"{name} did best {against} at {listed(each, _NAMED, '; ')}{doubt}"
    return Verdict(headline, evidence)


def _subject(summary: Json, name: str, pronoun: str = "It") -> str:
    """After a headline that ends with other names, "it" would seem to mean one of those."""
    return name if any(matchup["fault"] for matchup in summary["matchups"]) else pronoun


def _games(summary: Json, row: Json) -> int | None:
    """How many a row's figures are of, unless some of them were never played."""
    return None if any(matchup["unplayed"] for matchup in summary["matchups"]) else row["games"]


def _record(summary: Json, row: Json, games: int | None = None) -> str:
    if summary["ranked_by"] == "net_points":
        over = f" over {counted(games, 'hand')}" if games else ""
        return f"made {in_full(row['net_points'], NET)} net points a hand{over}"
    return f"won {in_full(row['win_rate'], PERCENT)}" + (
        f" of {counted(games, 'game')}" if games else ""
    )


def _head_to_head(summary: Json, name: str, opponent: str) -> str:
    for matchup in summary["matchups"]:
        players = {player["name"]: player for player in matchup["players"]}
        if players.keys() == {name, opponent} and matchup["games"]:
            player = players[name]
            record = _record(summary, player, None if matchup["unplayed"] else matchup["games"])
            if summary["ranked_by"] == "net_points":
                return f"{record}, and won {in_full(player['win_rate'], PERCENT)} of the hands"
            return (
                f"{record}, a difference of {in_full(player['elo_difference'], ELO)} Elo and "
                f"{in_full(player['margin'], NET)} points a game"
            )
    return ""
