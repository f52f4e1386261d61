"""Moves cards between stock, pile, hands and table, and makes each move known. Checks nothing."""

from ginsim.cards.sets import NO_CARD
from ginsim.engine.decisions import tell_of_move
from ginsim.engine.rng import shuffle, subkey
from ginsim.engine.state import add_to_pile, announce, log_decision, remove_from_pile
from ginsim.games.rummy.layout import fitting, value_in, with_meld
from ginsim.games.rummy.legality import layout_of, pick_up_of
from ginsim.games.rummy.rules import Activity
from ginsim.games.rummy.state import Action, Public, Table
from ginsim.jit.bits import count_bits, lowest_bit
from ginsim.jit.kernels import kernel


@kernel
def note(table: Table, player: int, action: int, card: int, cards: int) -> None:
    """Adds a move to the public history and the log, before it is made."""
    public = table.public
    public.moves[public.move_count].cards = table.entry.cards = cards
    hidden = action == Action.DRAW or action == Action.PENALTY
    announce(public, player, action, NO_CARD if hidden else card)
    log_decision(table, player, action, card)


@kernel
def lay_on_pile(public: Public, card: int) -> None:
    """Makes a card the upcard, and notes what lies under it."""
    public.under[card] = public.pile_cards
    add_to_pile(public, card)


@kernel
def start_pile(table: Table, stock_size: int) -> None:
    """Turns up the top card of a new stock, as the whole pile."""
    public = table.public
    public.pile_cards = public.pile_size = 0
    public.stock_size = stock_size - 1
    lay_on_pile(public, table.pack[stock_size - 1])


@kernel
def draw_from_stock(table: Table, action: int) -> bool:
    """Gives the mover a card, from a new stock if need be. False if there is none to be had."""
    public = table.public
    if public.stock_size == 0:
        if public.restocks >= table.rules.max_restocks or public.pile_size < 2:
            return False
        _restock(table)
    card = table.pack[public.stock_size - 1]
    note(table, public.mover, action, card, 0)
    public.stock_size -= 1
    public.trails[public.mover].hand_size += 1
    seat = table.seats[public.mover]
    seat.hand |= 1 << card
    seat.drawn = card
    tell_of_move(table, public.mover)
    return True


@kernel
def _restock(table: Table) -> None:
    public = table.public
    size = public.pile_size
    for index in range(size):
        table.pack[index] = public.pile[size - 1 - index]
    if table.rules.reshuffle:
        # The deal itself used the first 52 numbers of its key.
        shuffle(table.pack, size, subkey(table.deal_key, 52 + public.restocks))
    note(table, public.mover, Action.RESTOCK.value, table.pack[size - 1], 0)
    public.restocks += 1
    public.restocked = public.pile_cards
    start_pile(table, size)
    tell_of_move(table, public.mover)


@kernel
def pick_up(table: Table, card: int) -> None:
    """Gives the mover a card of the pile and all above it."""
    public = table.public
    seat, trail = table.seats[public.mover], public.trails[public.mover]
    cards = pick_up_of(public, card)
    depth = count_bits(cards)
    note(table, public.mover, Action.TAKE.value, card, cards)
    remove_from_pile(public, cards)
    public.just_taken = 1 << card
    seat.hand |= cards
    seat.drawn = card
    trail.hand_size += depth
    trail.known |= cards
    trail.taken |= cards

    result = public.result
    result.pick_ups += 1
    result.cards_picked_up += depth
    result.deepest_pick_up = max(result.deepest_pick_up, depth)
    activities = table.counts.players[public.mover].activities
    activities[Activity.PICK_UPS.value] += 1
    activities[Activity.CARDS_PICKED_UP.value] += depth
    tell_of_move(table, public.mover)


@kernel
def put_down(table: Table, play: int) -> None:
    """Makes a new meld or a layoff from the mover's hand."""
    public = table.public
    cards = play & table.seats[public.mover].hand
    result = public.result
    activities = table.counts.players[public.mover].activities
    if cards == play:
        note(table, public.mover, Action.MELD.value, NO_CARD, play)
        public.turn_melds += 1
        result.melds += 1
        activities[Activity.MELDS.value] += 1
    else:
        note(table, public.mover, Action.LAY_OFF.value, lowest_bit(cards), play & ~cards)
        result.layoffs += 1
        activities[Activity.LAYOFFS.value] += 1
    _remove_from_hand(table, cards)
    _add_to_table(table, public.mover, cards, play)
    tell_of_move(table, public.mover)


@kernel
def lay_off_called(table: Table, caller: int, play: int) -> None:
    """Moves the upcard to the table, for the player who called it."""
    public = table.public
    cards = 1 << public.upcard
    note(table, caller, Action.CALL.value, public.upcard, play & ~cards)
    public.result.calls += 1
    table.counts.players[caller].activities[Activity.CALLS.value] += 1
    remove_from_pile(public, cards)
    _add_to_table(table, caller, cards, play)
    tell_of_move(table, caller)


@kernel
def throw(table: Table, card: int) -> None:
    """Moves a card from the mover's hand to the pile."""
    public = table.public
    note(table, public.mover, Action.DISCARD.value, card, 0)
    _remove_from_hand(table, 1 << card)
    public.trails[public.mover].discarded |= 1 << card
    lay_on_pile(public, card)
    tell_of_move(table, public.mover)


@kernel
def _remove_from_hand(table: Table, cards: int) -> None:
    mover = table.public.mover
    table.seats[mover].hand &= ~cards
    trail = table.public.trails[mover]
    trail.hand_size -= count_bits(cards)
    trail.known &= ~cards


@kernel
def _add_to_table(table: Table, player: int, cards: int, meld: int) -> None:
    public = table.public
    layout = with_meld(layout_of(public, table.rules), meld)
    public.runs, public.starts, public.sets = layout.runs, layout.starts, layout.sets
    public.fits = fitting(layout)
    if cards == meld:
        public.meld_cards[public.meld_count] = lowest_bit(meld)
        public.meld_count += 1
    trail = public.trails[player]
    trail.put_down |= cards
    trail.points_down += value_in(cards, meld, layout.aces_high)
