"""The moves of a hand of gin rummy, each of which is checked before it is made."""

from ginsim.cards.melds import (
    Melds,
    deadwood,
    deadwood_floor,
    is_run,
    is_set,
    safest_melds,
    unmelded,
)
from ginsim.cards.sets import DECK, NO_CARD, is_card, points
from ginsim.engine.decisions import answers, ask, refuse, tell_of_move
from ginsim.engine.game_loop import hand_loop
from ginsim.engine.state import add_to_pile, announce, log_decision, remove_from_pile
from ginsim.games.gin.scoring import declare_dead, settle
from ginsim.games.gin.state import DEAD_STOCK, MAX_MELDS, Action, Ask, Phase, Public, Table
from ginsim.jit.kernels import inlined, jitable, kernel


@inlined
def question(public: Public) -> int:
    """What the mover is to be asked."""
    if public.phase <= Phase.DRAW:
        return Ask.DRAW.value
    return Ask.DISCARD.value if public.phase == Phase.DISCARD else Ask.KNOCK.value


@inlined
def make_move(table: Table, asked: int, answer: int) -> None:
    """Makes the move that this answer to the waiting decision stands for."""
    if asked == Ask.DRAW:
        draw(table, answer)
    elif asked == Ask.DISCARD:
        discard(table, answer)
    else:
        knock(table, answer)


play_hand = hand_loop("gin", question, make_move)


@jitable
def draw(table: Table, take: int) -> None:
    """Takes the upcard (1) or declines it (0), at the opening offer or on an ordinary turn."""
    public = table.public
    if take != 0 and take != 1:
        refuse(table.watch, public.mover)
    upcard = 1 << public.upcard
    trail = public.trails[public.mover]
    if take:
        card = public.upcard
        _note(table, Action.TAKE.value, card)
        trail.known |= upcard
        trail.taken |= upcard
        public.just_taken = upcard
        remove_from_pile(public, upcard)
    else:
        trail.declined |= upcard
        if public.phase == Phase.OFFER:
            _note(table, Action.PASS.value, public.upcard)
            trail.passed = upcard
            tell_of_move(table, public.mover)
            public.mover = 1 - public.mover
            if public.mover == public.dealer:
                return
        card = table.pack[public.stock_size - 1]
        _note(table, Action.DRAW.value, card)
        public.just_taken = 0
        public.stock_size -= 1
    seat = table.seats[public.mover]
    seat.hand |= 1 << card
    seat.drawn = card
    public.phase = Phase.DISCARD.value
    tell_of_move(table, public.mover)
    declare_big_gin(table)


@inlined
def declare_big_gin(table: Table) -> None:
    """Ends the hand if the mover's eleven cards all meld, and the rules have big gin."""
    hand = table.seats[table.public.mover].hand
    if table.rules.big_gin and deadwood_floor(hand) == 0 and deadwood(hand) == 0:
        _show_down(table, False)


@jitable
def discard(table: Table, card: int) -> None:
    """Discards a card. Gin follows at once; a hand within the limit may then knock."""
    public = table.public
    seat = table.seats[public.mover]
    if not (is_card(card) and (seat.hand & ~public.just_taken) >> card & 1):
        refuse(table.watch, public.mover)
    throw(table, card)

    left = deadwood_floor(seat.hand)
    if left <= public.knock_limit:
        left = deadwood(seat.hand)
    if left == 0:
        _show_down(table, False)
    elif left <= public.knock_limit:
        public.phase = Phase.KNOCK.value
    else:
        _end_turn(table)


@inlined
def throw(table: Table, card: int) -> None:
    """Moves a card from the mover's hand to the pile."""
    public = table.public
    trail = public.trails[public.mover]
    _note(table, Action.DISCARD.value, card)
    table.seats[public.mover].hand &= ~(1 << card)
    trail.known &= ~(1 << card)
    trail.discarded |= 1 << card
    add_to_pile(public, card)
    tell_of_move(table, public.mover)


@jitable
def knock(table: Table, knocks: int) -> None:
    """Knocks (1) or plays on (0)."""
    mover = table.public.mover
    if knocks != 0 and knocks != 1:
        refuse(table.watch, mover)
    if knocks:
        _show_down(table, answers(table.seats[mover].policy, Ask.MELDS.value))
        log_decision(table, mover, Action.KNOCK.value, NO_CARD)
    else:
        log_decision(table, mover, Action.PLAY_ON.value, NO_CARD)
        _end_turn(table)


@jitable
def _end_turn(table: Table) -> None:
    public = table.public
    if public.stock_size <= DEAD_STOCK or public.turn >= table.rules.max_turns:
        declare_dead(public.result, public.stock_size > DEAD_STOCK)
        public.phase = Phase.OVER.value
    else:
        public.turn += 1
        public.mover = 1 - public.mover
        public.phase = Phase.DRAW.value


@kernel
def _show_down(table: Table, own_melds: bool) -> None:
    public = table.public
    knocker = public.mover
    hand = table.seats[knocker].hand
    if own_melds:
        melds = _declared_melds(table)
    else:
        melds = safest_melds(hand, DECK & ~hand & ~public.pile_cards)
    result = public.result
    result.shown[knocker].runs, result.shown[knocker].sets = melds
    for player in range(2):
        result.shown[player].cards = table.seats[player].hand
    settle(result, table.rules, knocker, public.first_upcard)
    public.phase = Phase.OVER.value


@jitable
def _declared_melds(table: Table) -> Melds:
    knocker = table.public.mover
    seat = table.seats[knocker]
    count = ask(table, knocker, Ask.MELDS.value)
    runs = sets = 0
    legal = count <= MAX_MELDS
    for index in range(min(count, MAX_MELDS)):
        meld = seat.declared[index]
        if meld & ~(seat.hand & ~runs & ~sets):
            legal = False
        elif is_run(meld):
            runs |= meld
        elif is_set(meld):
            sets |= meld
        else:
            legal = False
    if not legal or points(unmelded(seat.hand, Melds(runs, sets))) > table.public.knock_limit:
        refuse(table.watch, knocker)
    return Melds(runs, sets)


@kernel
def _note(table: Table, action: int, card: int) -> None:
    """Writes down a move of the mover's, before it is made."""
    public = table.public
    announce(public, public.mover, action, NO_CARD if action == Action.DRAW else card)
    log_decision(table, public.mover, action, card)
