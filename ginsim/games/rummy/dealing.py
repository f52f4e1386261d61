"""Plays a game of Rummy hand by hand: the deal, the score sheet and the next dealer."""

from ginsim.cards.sets import NO_CARD
from ginsim.engine.decisions import tell_all
from ginsim.engine.game_loop import game_loop
from ginsim.engine.rng import shuffle_pack
from ginsim.engine.state import add_to_history, deal_cards, open_game
from ginsim.games.rummy.apply import start_pile
from ginsim.games.rummy.scoring import total_up
from ginsim.games.rummy.seat_order import after, form_circle
from ginsim.games.rummy.state import Ask, Public, Rules, Table
from ginsim.games.rummy.turns import play_hand, start_turn
from ginsim.jit.kernels import jitable, long_kernel


@long_kernel
def start_game(table: Table, deal_set: int, rotation: int) -> int:
    """Sets up one game of a deal set. Place p of the circle is seat (p + rotation) % players."""
    public = table.public
    form_circle(table, deal_set)
    open_game(table, deal_set, rotation, public.circle[(deal_set - rotation) % public.players])
    return 0


@jitable
def hand_size(rules: Rules, players: int) -> int:
    """How many cards each player is dealt."""
    if players == 2:
        return int(rules.two_player_deal)
    return 7 if players <= 4 else 6


@jitable
def deal(table: Table) -> None:
    """Shuffles and deals the next hand."""
    public, watch = table.public, table.watch
    watch.hand = public.hands_played
    table.deal_key = shuffle_pack(table.pack, table.seed, watch.deal_set, watch.hand)
    table.log_size = 0
    _clear_table(public)
    size = hand_size(table.rules, public.players)
    stock_size = 52 - size * public.players
    for player in range(public.players):
        seat = (public.places[player] + watch.rotation) % public.players
        deal_cards(table, player, stock_size + size * seat, size)
        table.seats[player].legal_takes = 0
        public.trails[player].hand_size = size
    start_pile(table, stock_size)
    start_turn(table, after(public, public.dealer, 1))


@jitable
def _clear_table(public: Public) -> None:
    public.runs = public.starts = public.sets = public.meld_count = public.fits = 0
    public.turn = public.move_count = public.restocks = public.restocked = 0
    public.to_place = NO_CARD
    for player in range(public.players):
        trail = public.trails[player]
        trail.put_down = trail.points_down = 0
    result = public.result
    result.melds = result.layoffs = result.calls = 0
    result.pick_ups = result.cards_picked_up = result.deepest_pick_up = 0


@jitable
def close_hand(table: Table) -> None:
    """Adds a finished hand to the scores, tells the players, and ends the game if it is over."""
    public = table.public
    for player in range(public.players):
        public.scores[player] += public.result.score[player]
    add_to_history(public)
    tell_all(table, Ask.HAND_ENDED.value)
    table.game_over = total_up(table)
    if not table.game_over:
        public.dealer = after(public, public.dealer, 1)


step = game_loop("rummy", deal, play_hand, close_hand)
