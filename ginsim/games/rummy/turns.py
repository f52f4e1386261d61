"""The moves of a hand of Rummy, each of which is checked before it is made."""

from ginsim.cards.sets import NO_CARD, is_card
from ginsim.engine.decisions import answers, ask, refuse, tell_of_move
from ginsim.engine.game_loop import hand_loop
from ginsim.games.rummy import apply
from ginsim.games.rummy.layout import meldable
from ginsim.games.rummy.legality import Flaw, best_placing, flaw_in, pick_up_of, turn_of
from ginsim.games.rummy.rules import Outcome
from ginsim.games.rummy.scoring import settle
from ginsim.games.rummy.seat_order import after
from ginsim.games.rummy.solver import DONE
from ginsim.games.rummy.state import STOCK, Action, Ask, Phase, Public, Table
from ginsim.jit.bits import count_bits, each_bit
from ginsim.jit.kernels import inlined, jitable, kernel


@inlined
def question(public: Public) -> int:
    """What the mover is to be asked."""
    if public.phase == Phase.DRAW:
        return Ask.DRAW.value
    return Ask.PLAY.value if public.phase == Phase.PLAY else Ask.DISCARD.value


@inlined
def make_move(table: Table, asked: int, answer: int) -> None:
    """Makes the move that this answer to the waiting decision stands for, and all that follows."""
    public = table.public
    if asked == Ask.DRAW:
        draw(table, answer)
    elif asked == Ask.PLAY:
        play(table, answer)
    else:
        discard(table, answer)
    if public.phase == Phase.PLAY and not _has_a_play(table):
        public.phase = Phase.DISCARD.value


play_hand = hand_loop("rummy", question, make_move)


@kernel
def start_turn(table: Table, player: int) -> None:
    """Makes it this player's turn to draw."""
    public = table.public
    public.turn += 1
    public.mover = player
    public.phase = Phase.DRAW.value
    public.turn_melds = public.just_taken = 0
    public.may_go_rummy = table.rules.going_rummy and not public.trails[player].put_down
    table.seats[player].legal_takes = _legal_takes(table, table.seats[player].hand)


@jitable
def _legal_takes(table: Table, hand: int) -> int:
    """The upcard, and each deeper card that could go on the table at once."""
    rules, public = table.rules, table.public
    takes = 1 << public.upcard if public.pile_size else 0
    if rules.deep_pick_ups:
        takes |= public.pile_cards & public.fits
        for card in each_bit(
            public.pile_cards & meldable(hand | public.pile_cards, rules.aces_high)
        ):
            held = hand | pick_up_of(public, card)
            if count_bits(held) > 3 or not rules.must_discard:
                takes |= meldable(held, rules.aces_high) & 1 << card
    return takes


@jitable
def draw(table: Table, card: int) -> None:
    """Draws from the STOCK, or takes a card of the pile. A deeper card goes down at once."""
    public = table.public
    seat = table.seats[public.mover]
    if card != STOCK and not (is_card(card) and seat.legal_takes >> card & 1):
        refuse(table.watch, public.mover)
    placing = DONE if card in (STOCK, public.upcard) else _ask_placing(table, public.mover, card)
    seat.legal_takes = 0
    public.phase = Phase.PLAY.value
    if card != STOCK:
        apply.pick_up(table, card)
        if placing != DONE:
            _put_down(table, placing)
        return
    if public.pile_size:
        public.trails[public.mover].declined |= 1 << public.upcard
    if not apply.draw_from_stock(table, Action.DRAW.value):
        apply.note(table, public.mover, Action.PASS.value, NO_CARD, 0)
        tell_of_move(table, public.mover)
        settle(table, Outcome.STOCK_RAN_OUT.value)


@kernel
def _ask_placing(table: Table, player: int, card: int) -> int:
    """The play that will put a card of the pile on the table, which stays as it is for now."""
    public, seat = table.public, table.seats[player]
    public.to_place = card
    turn = turn_of(public, table.rules, seat.hand)
    if answers(seat.policy, Ask.PLACE.value):
        placing = ask(table, player, Ask.PLACE.value)
        if flaw_in(turn, placing) != Flaw.NONE:
            refuse(table.watch, player)
    else:
        placing = best_placing(turn)
    public.to_place = NO_CARD
    return placing


@jitable
def _has_a_play(table: Table) -> bool:
    hand = table.seats[table.public.mover].hand
    return hand & table.public.fits | meldable(hand, table.rules.aces_high) != 0


@jitable
def play(table: Table, meld: int) -> None:
    """Makes a new meld or a layoff, or is DONE with them for this turn."""
    public = table.public
    if flaw_in(turn_of(public, table.rules, table.seats[public.mover].hand), meld) != Flaw.NONE:
        refuse(table.watch, public.mover)
    if meld == DONE:
        public.phase = Phase.DISCARD.value
    else:
        _put_down(table, meld)


@jitable
def _put_down(table: Table, meld: int) -> None:
    apply.put_down(table, meld)
    if not table.seats[table.public.mover].hand:
        settle(table, Outcome.OUT_WITHOUT_DISCARD.value)


@jitable
def legal_discards(public: Public, hand: int) -> int:
    """Any card but the one just taken, unless that is the only one left."""
    return hand & ~public.just_taken or hand


@jitable
def discard(table: Table, card: int) -> None:
    """Discards a card. Unless it goes out, one that fits a meld may then be called."""
    public = table.public
    seat = table.seats[public.mover]
    if not (is_card(card) and legal_discards(public, seat.hand) >> card & 1):
        refuse(table.watch, public.mover)
    apply.throw(table, card)
    if not seat.hand:
        settle(table, Outcome.OUT_WITH_DISCARD.value)
    elif table.rules.call_rummy and public.fits >> card & 1:
        public.phase = Phase.CALL.value
        offer_call(table)
    else:
        _end_turn(table)


@jitable
def offer_call(table: Table) -> None:
    """Offers the discard to the others in turn order. The first to call it lays it off."""
    public = table.public
    for step in range(1, public.players):
        player = after(public, public.mover, step)
        if _calls(table, player):
            apply.lay_off_called(table, player, _ask_placing(table, player, public.upcard))
            _pay_penalty(table)
            break
    if public.phase != Phase.OVER:
        _end_turn(table)


@jitable
def _calls(table: Table, player: int) -> bool:
    if not answers(table.seats[player].policy, Ask.CALL.value):
        return True
    answer = ask(table, player, Ask.CALL.value)
    if answer != 0 and answer != 1:
        refuse(table.watch, player)
    return answer == 1


@jitable
def _pay_penalty(table: Table) -> None:
    """A stock that fails kills the hand, but in 500 Rum play goes on from the pile."""
    for _ in range(table.rules.call_penalty):
        if not apply.draw_from_stock(table, Action.PENALTY.value):
            if not table.rules.score_melds:
                settle(table, Outcome.STOCK_RAN_OUT.value)
            return


@kernel
def _end_turn(table: Table) -> None:
    public = table.public
    if public.turn >= table.rules.max_turns:
        settle(table, Outcome.TURN_LIMIT.value)
    else:
        start_turn(table, after(public, public.mover, 1))
