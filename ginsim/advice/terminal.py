"""Prints advice for a person to read."""

from rich.console import Console

from ginsim.reporting.terminal import print_table, say
from ginsim.reporting.text import NET, PERCENT, Json, Unit, for_column, in_brief, listed
from ginsim.reporting.text_tables import TextTable
from ginsim.stats.estimate import Estimate

_CHANCE = PERCENT._replace(decimals=0)
_CHANCES = {"gin": "Gin %", "knock": "Knock %", "undercut": "Undercut %"}
_LEGEND = (
    "Points are this hand's, net. Gin and Knock are the mover's wins of that kind; Undercut is "
    "the mover knocking and losing."
)


def show(found: Json, console: Console) -> None:
    """Each position with its moves, and what the figures rest on."""
    for position in found["positions"]:
        _describe(position, console)
        show_moves(position, console)
        console.print()
    say(f"{_LEGEND} Intervals are 95%, seed {found['seed']}.", "dim", console)


def show_moves(position: Json, console: Console, most: int | None = None) -> None:
    """The verdict on a position, and a table of its `most` best moves."""
    header = ["Move", "Points", "Against best", *_CHANCES.values()]
    moves = position["moves"][:most]
    units = {key: for_column((move[key] for move in moves), _CHANCE) for key in _CHANCES}
    rows = [_row(move, units, best=not index) for index, move in enumerate(moves)]
    print_table(TextTable(_verdict(position["moves"]), header, rows, _basis(position)), console)


def _describe(position: Json, console: Console) -> None:
    mine, theirs = position["score"]
    say(
        f"{position.get('player', 'You')} to {position['decision']}. Stock {position['stock']}, "
        f"knock limit {position['knock_limit']}, score {mine}-{theirs}.",
        "",
        console,
    )
    if any(move["action"] == "pass" for move in position["moves"]):
        later = "" if "player" in position else " For a later turn, give the whole --pile."
        say(f"This is the opening offer.{later}", "", console)
    for label, key in {"Hand": "hand", "Pile": "pile", "Opponent has": "opponent_has"}.items():
        if position[key]:
            say(f"  {label:14}{position[key]}", "", console)


def _row(move: Json, chances: dict[str, Unit], best: bool) -> list[str]:
    return [
        move["move"] + (" *" if move["played"] else ""),
        in_brief(move["points"], NET),
        "best" if best else in_brief(move["vs_best"], NET),
        *(in_brief(move[key], unit) for key, unit in chances.items()),
    ]


def _verdict(moves: list[Json]) -> str:
    best, *others = moves
    close = [move for move in others if not _is_worse(Estimate(**move["vs_best"]))]
    if not close:
        return f"Best: {best['move']}"
    rivals = listed([move["move"] for move in close], most=2, comma="; ")
    return f"Best: {best['move']} (too close to call: {rivals})"


def _is_worse(gap: Estimate) -> bool:
    """A gap without an interval was the same in every world."""
    return gap.below(0) if gap.high is not None else bool(gap.value)


def _basis(position: Json) -> str:
    policy, opponent = position["policy"], position["opponent"]
    playing = policy if policy == opponent else f"{policy} against {opponent}"
    played = " * was played." if any(move["played"] for move in position["moves"]) else ""
    return (
        f"{position['samples']:,} worlds with hidden cards like {position['holds_like']}'s, "
        f"played on by {playing}.{played}"
    )
