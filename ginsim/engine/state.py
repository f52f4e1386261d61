"""The fields that every game's records start with, and the steps that work on just those.

A player is a number: its place in the matchup, from 0.
"""

from typing import Annotated, Any

from ginsim.cards.sets import NO_CARD
from ginsim.engine.counters import MAX_PLAYERS, Counts, GameResult
from ginsim.engine.decisions import NOBODY, Memory, Policy, Watch, forget, seat_players
from ginsim.jit.bits import count_bits
from ginsim.jit.kernels import inlined
from ginsim.jit.memory import array_at
from ginsim.jit.records import Int8, Int32, Record, record

HAND_OVER = 9
"""The phase of every game between its hands."""


class BaseMove(Record):
    """A move as the table saw it. A card from the stock is NO_CARD."""

    player: Int8
    action: Int8
    card: Int8


class BaseDecision(Record):
    """A move with what only its player saw, for replays. A game adds `held`, the hand before it."""

    turn: Int32
    player: Int32
    action: Int32
    card: Int32
    upcard: Int32
    stock_size: Int32


class BaseHandResult(Record):
    """How a hand ended."""

    dealer: Int32
    outcome: Int32
    winner: Int32
    """Who alone scored most, or NOBODY."""
    points: Int32
    """The highest score."""
    turns: Int32
    capped: bool


class BaseTrail(Record):
    """What a player has done with the pile in this hand, as sets of cards."""

    known: int
    taken: int
    discarded: int
    declined: int


class BasePublic(Record):
    """What every player knows. A game adds `scores`, `trails`, `moves` and the hand's `result`."""

    players: int
    single_hand: bool
    melds_sorted: bool
    """Whether Rummy's view sorts the melds, as it did for runs of the formats 1 and 2."""
    hands_played: int
    history_at: int
    """The address of the results of those hands."""
    dealer: int
    turn: int
    mover: int
    phase: int
    move_count: int
    stock_size: int
    just_taken: int
    """The card that the mover took from the pile in this turn, as a set."""
    upcard: int
    pile_cards: int
    pile_size: int
    pile: Annotated[list[Int8], 52]


class BaseSeat(Record):
    """What one player alone knows. A game adds `rules`, as a copy that can't change the game."""

    player: int
    hand: int
    drawn: int
    policy: Policy
    memory: Memory


@record
class Ruling(Record):
    """What is known of a game from an earlier try at it."""

    forfeited: bool
    player: int
    hands: int
    """Who forfeits it, and after how many hands."""
    timed_from: int


class BaseTable(Record):
    """A whole game, which adds its `rules`, `seats`, `public` and the log's latest `entry`."""

    watch: Watch
    seed: int
    pack: Annotated[list[Int8], 52]
    """The stock with its top card last, and then the cards that each seat was dealt."""
    game_over: bool
    listening: bool
    """Whether any strategy has `hand_started` or `opponent_moved`."""
    deal_untold: bool
    """Whether they have yet to hear of this hand's deal."""
    game: GameResult
    counts: Counts
    rulings: Annotated[list[Ruling], MAX_PLAYERS]
    """For the game of each rotation."""
    rows: int
    """The hands in the batch, up to its last whole deal set."""
    logging: bool
    log_at: int
    log_size: int


@inlined
def history_of(public: Any) -> Any:
    """The results of the game's finished hands."""
    return array_at(public.history_at, public.hands_played, public.result)


@inlined
def log_of(table: Any) -> Any:
    """The decisions of the current hand, if the table is `logging`."""
    return array_at(table.log_at, table.log_size, table.entry)


@inlined
def add_to_history(public: Any) -> None:
    """Counts the hand whose result is complete as played."""
    public.hands_played += 1
    history_of(public)[public.hands_played - 1] = public.result


@inlined
def open_game(table: Any, deal_set: int, rotation: int, dealer: int) -> None:
    """Clears the score sheet, and gives each strategy a fresh start."""
    public = table.public
    public.dealer = dealer
    public.hands_played = 0
    public.phase = HAND_OVER
    table.game_over = False
    table.game.forfeited_by = NOBODY
    for player in range(public.players):
        public.scores[player] = 0
    seat_players(table, deal_set, rotation)


@inlined
def deal_cards(table: Any, player: int, first: int, count: int) -> None:
    """Starts a player's hand with `count` cards of the pack, from number `first` on."""
    seat, trail = table.seats[player], table.public.trails[player]
    hand = 0
    for index in range(count):
        hand |= 1 << table.pack[first + index]
    seat.hand, seat.drawn = hand, NO_CARD
    forget(seat.memory.hand_memory)
    trail.known = trail.taken = trail.discarded = trail.declined = 0


@inlined
def add_to_pile(public: BasePublic, card: int) -> None:
    """Makes a card the upcard."""
    public.pile[public.pile_size] = public.upcard = card
    public.pile_cards |= 1 << card
    public.pile_size += 1


@inlined
def remove_from_pile(public: BasePublic, cards: int) -> None:
    """Takes these cards off the top of the pile."""
    public.pile_cards &= ~cards
    public.pile_size -= count_bits(cards)
    public.upcard = public.pile[public.pile_size - 1] if public.pile_size else NO_CARD


@inlined
def announce(public: Any, player: int, action: int, card: int) -> None:
    """Adds a move to the public history."""
    move = public.moves[public.move_count]
    move.player = player
    move.action = action
    move.card = card
    public.move_count += 1


@inlined
def log_decision(table: Any, player: int, action: int, card: int) -> None:
    """Adds a decision to the log, if one is kept, before its move is made."""
    if table.logging:
        public, entry = table.public, table.entry
        entry.turn = public.turn
        entry.player = player
        entry.action = action
        entry.card = card
        entry.upcard = public.upcard
        entry.stock_size = public.stock_size
        entry.held = table.seats[player].hand
        table.log_size += 1
        log_of(table)[table.log_size - 1] = entry
