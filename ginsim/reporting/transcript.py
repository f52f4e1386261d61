"""Writes a replayed game out for a reader."""

from collections.abc import Iterator
from typing import Any

from ginsim.options import in_words
from ginsim.reporting.text import Json


def lines(transcript: Json, whole: bool) -> Iterator[str]:
    """The hands of a transcript, and with `whole` the game's result."""
    names = transcript["players"]
    yield f"Game {transcript['game']}: {' v '.join(names)}"
    for hand in transcript["hands"]:
        yield ""
        yield from _hand(hand, names)
    if whole and transcript["result"]:
        yield ""
        yield from _result(transcript["result"], names)


def _hand(hand: Json, names: list[str]) -> Iterator[str]:
    width = max(map(len, names))
    yield f"Hand {hand['hand']}" + (
        f", dealt by {names[hand['dealer']]}" if "dealer" in hand else ""
    )
    for name, cards in zip(names, hand["dealt"], strict=True):
        yield f"        {name:{width}}  {' '.join(cards)}"
    moves = hand.get("moves", [])
    text_width = max((len(move["text"]) for move in moves), default=0)
    if moves:
        yield f"  Turn  {'Player':{width}}  {'Move':{text_width}}  Hand before the move"
    for move, before in zip(moves, [None, *moves], strict=False):
        turn = "" if before and before["turn"] == move["turn"] else move["turn"]
        name = names[move["player"]]
        yield f"  {turn:>4}  {name:{width}}  {move['text']:{text_width}}  {move['held']}"
    if "outcome" not in hand:
        return
    for name, shown in zip(names, hand["shown"], strict=False):
        facts = (f"{key.replace('_', ' ')} {_cards(v)}" for key, v in shown.items() if v != [])
        yield f"        {name:{width}}  {'; '.join(facts)}"
    outcome = in_words(hand["outcome"])
    if hand.get("went_out") not in (None, hand["winner"]):
        outcome += f", by {names[hand['went_out']]}"
    if hand["capped"]:
        outcome += ", at the limit of turns"
    if hand["winner"] is not None:
        outcome += f": {names[hand['winner']]} wins {hand['points']}"
    yield f"  {outcome}. Score: {_each(names, hand['scores'])}."


def _result(result: Json, names: list[str]) -> Iterator[str]:
    totals = [result[f"total_{player}"] for player in range(len(names))]
    if result["reached_target"] is not None:
        yield f"{names[result['reached_target']]} reached the target."
    ending = "A draw" if result["winner"] is None else f"{names[result['winner']]} wins"
    limit = ", at the limit of hands" if result["capped"] else ""
    yield f"{ending}{limit}. Grand totals: {_each(names, totals)}."


def _each(names: list[str], numbers: list[int]) -> str:
    return ", ".join(f"{name} {number}" for name, number in zip(names, numbers, strict=True))


def _cards(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    return (" | " if isinstance(value[0], list) else " ").join(map(_cards, value))
