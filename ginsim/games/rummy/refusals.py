"""Says in words why the engine refused a strategy's answer."""

from ginsim.cards.notation import show_card, show_cards
from ginsim.cards.sets import is_card
from ginsim.engine.answers import why_not_discarded
from ginsim.games.rummy.layout import table_cards
from ginsim.games.rummy.legality import Flaw, flaw_in, turn_of
from ginsim.games.rummy.solver import DONE
from ginsim.games.rummy.state import Ask, Table

_FLAWS = {
    Flaw.LEAVES_OUT_CARD: "but {to_place} must go on the table at once",
    Flaw.NOT_HELD: "but it can't play {missing}, which it doesn't hold",
    Flaw.NOT_A_LAYOFF: "but a layoff is one whole meld of the table and one card of the hand",
    Flaw.NOT_A_MELD: "which is neither a run nor a set",
    Flaw.LEAVES_NO_DISCARD: "which leaves no card to discard, and must_discard is on",
    Flaw.SECOND_MELD: "but melds_per_turn is 1, and only going rummy allows a second meld",
    Flaw.MUST_GO_OUT: "but its second meld was allowed only for going rummy, so it must go out",
}


def explain(table: Table, hand: int, answer: int) -> str | None:
    """What was wrong with the last answer, unless it wasn't even of the kind wanted."""
    question = table.watch.question
    if question in (Ask.PLAY, Ask.PLACE):
        return _explain_play(table, hand, answer)
    if question == Ask.DISCARD:
        return why_not_discarded(hand, answer)
    if question == Ask.CALL or not is_card(answer):
        return None
    return f"returned {show_card(answer)}, which {_why_not_taken(table, answer)}"


def _why_not_taken(table: Table, card: int) -> str:
    if not table.public.pile_cards >> card & 1:
        return "is not in the pile"
    if not table.rules.deep_pick_ups:
        return "is not the top card of the pile"
    keeping = " and keep a discard" if table.rules.must_discard else ""
    return f"is under the top of the pile, and it can't put that card down at once{keeping}"


def _explain_play(table: Table, hand: int, play: int) -> str | None:
    turn = turn_of(table.public, table.rules, hand)
    flaw = flaw_in(turn, play)
    if flaw == Flaw.NOT_CARDS:
        return None
    missing = play & ~turn.hand & ~table_cards(turn.layout)
    reason = _FLAWS[flaw].format(to_place=show_cards(turn.to_place), missing=show_cards(missing))
    if is_card(play) and play != DONE:
        # The same int is both a card and a set of low clubs.
        reason += f". If it meant the card {show_card(play)}, it needs layoff(card, meld)"
    return f"returned {show_cards(play) or 'DONE'}, {reason}"
