"""Plays a game of gin rummy hand by hand: the deal, the score sheet and the next dealer."""

from ginsim.cards import NO_CARD
from ginsim.gin.scoring import knock_limit, total_up
from ginsim.gin.state import HAND_SIZE, STOCK_SIZE, Ask, NextDealer, Outcome, Phase, Table
from ginsim.native.jit import jitable, kernel, long_kernel
from ginsim.seating import NOBODY, answers, ask, forget, seat_players
from ginsim.streams import shuffle_pack


@long_kernel
def start_game(table: Table, deal_set: int, rotation: int) -> int:
    """Sets up one game of a deal set. Position p sits in seat (p + rotation) % 2."""
    public = table.public
    public.dealer = (deal_set + rotation) % 2
    public.hands_played = 0
    table.game_over = False
    for player in range(2):
        public.scores[player] = public.boxes[player] = 0
    seat_players(table, deal_set, rotation)
    return 0


@kernel
def deal(table: Table) -> int:
    """Shuffles and deals the game's next hand."""
    watch = table.watch
    watch.hand = table.public.hands_played
    shuffle_pack(table.pack, table.seed, watch.deal_set, watch.hand)
    open_hand(table)
    return 0


@kernel
def open_hand(table: Table) -> None:
    """Deals from `table.pack`, which holds the stock, the upcard and then each seat's cards."""
    public = table.public
    for player in range(2):
        seat, trail = table.seats[player], public.trails[player]
        first = STOCK_SIZE + 1 + HAND_SIZE * ((player + table.watch.rotation) & 1)
        hand = 0
        for index in range(HAND_SIZE):
            hand |= 1 << table.pack[first + index]
        seat.hand = hand
        seat.drawn = NO_CARD
        forget(seat.mind.hand_memory)
        trail.known = trail.taken = trail.discarded = trail.declined = trail.passed = 0
    upcard = table.pack[STOCK_SIZE]
    public.first_upcard = public.upcard = public.pile[0] = upcard
    public.pile_cards = 1 << upcard
    public.pile_size = public.turn = 1
    public.stock_size = STOCK_SIZE
    public.just_taken = public.move_count = table.log_size = 0
    public.knock_limit = knock_limit(table.rules, upcard)
    public.mover = 1 - public.dealer
    public.phase = Phase.OFFER.value


@long_kernel
def close_hand(table: Table) -> int:
    """Scores a finished hand, tells the players, and ends the game if it is over."""
    rules, public = table.rules, table.public
    result = public.results[public.hands_played]
    result.dealer = public.dealer
    result.turns = public.turn
    public.hands_played += 1
    if result.winner != NOBODY:
        public.scores[result.winner] += result.points
        if result.points > 0 or result.outcome != Outcome.KNOCK:
            public.boxes[result.winner] += 1
    for player in range(2):
        if answers(table.seats[player].policy, Ask.HAND_ENDED.value):
            ask(table, player, Ask.HAND_ENDED.value)

    reached = max(public.scores[0], public.scores[1]) >= rules.target
    if reached or public.single_hand or public.hands_played >= rules.max_hands:
        total_up(table)
        table.game_over = True
    elif result.winner != NOBODY:
        public.dealer = _next_dealer(rules.next_dealer, public.dealer, result.winner)
    return 0


@jitable
def _next_dealer(rule: int, dealer: int, winner: int) -> int:
    if rule == NextDealer.ALTERNATE:
        return 1 - dealer
    return winner if rule == NextDealer.WINNER else 1 - winner
