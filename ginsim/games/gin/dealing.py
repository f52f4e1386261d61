"""Plays a game of gin rummy hand by hand: the deal, the score sheet and the next dealer."""

from ginsim.engine.decisions import NOBODY, tell_all
from ginsim.engine.game_loop import game_loop
from ginsim.engine.rng import shuffle_pack
from ginsim.engine.state import add_to_history, add_to_pile, deal_cards, open_game
from ginsim.games.gin.rules import NextDealer, Outcome
from ginsim.games.gin.scoring import knock_limit, total_up
from ginsim.games.gin.state import HAND_SIZE, STOCK_SIZE, Ask, Phase, Table
from ginsim.games.gin.turns import play_hand
from ginsim.jit.kernels import jitable, kernel, long_kernel


@long_kernel
def start_game(table: Table, deal_set: int, rotation: int) -> int:
    """Sets up one game of a deal set. Player p sits in seat (p + rotation) % 2."""
    table.public.boxes[0] = table.public.boxes[1] = 0
    open_game(table, deal_set, rotation, (deal_set + rotation) % 2)
    return 0


@jitable
def deal(table: Table) -> None:
    """Shuffles and deals the game's next hand."""
    watch = table.watch
    watch.hand = table.public.hands_played
    shuffle_pack(table.pack, table.seed, watch.deal_set, watch.hand)
    open_hand(table)


@kernel
def open_hand(table: Table) -> None:
    """Deals from `table.pack`, which holds the stock, the upcard and then each seat's cards."""
    public = table.public
    for player in range(2):
        first = STOCK_SIZE + 1 + HAND_SIZE * ((player + table.watch.rotation) & 1)
        deal_cards(table, player, first, HAND_SIZE)
        public.trails[player].passed = 0
    public.first_upcard = upcard = table.pack[STOCK_SIZE]
    public.pile_cards = public.pile_size = 0
    add_to_pile(public, upcard)
    public.turn = 1
    public.stock_size = STOCK_SIZE
    public.just_taken = public.move_count = table.log_size = 0
    public.knock_limit = knock_limit(table.rules, upcard)
    public.mover = 1 - public.dealer
    public.phase = Phase.OFFER.value


@jitable
def close_hand(table: Table) -> None:
    """Scores a finished hand, tells the players, and ends the game if it is over."""
    rules, public = table.rules, table.public
    result = public.result
    result.dealer = public.dealer
    result.turns = public.turn
    add_to_history(public)
    if result.winner != NOBODY:
        public.scores[result.winner] += result.points
        if result.points > 0 or result.outcome != Outcome.KNOCK:
            public.boxes[result.winner] += 1
    tell_all(table, Ask.HAND_ENDED.value)

    reached = max(public.scores[0], public.scores[1]) >= rules.target
    if reached or public.single_hand or public.hands_played >= rules.max_hands:
        total_up(table)
        table.game_over = True
    elif result.winner != NOBODY:
        public.dealer = _next_dealer(rules.next_dealer, public.dealer, result.winner)


@jitable
def _next_dealer(rule: int, dealer: int, winner: int) -> int:
    if rule == NextDealer.ALTERNATE:
        return 1 - dealer
    return winner if rule == NextDealer.WINNER else 1 - winner


step = game_loop("gin", deal, play_hand, close_hand)
