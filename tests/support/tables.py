"""Gin tables within the test's own process, with bundled or scripted players."""

from functools import cache

from ginsim.bots.loading import loader
from ginsim.bots.naming import finding
from ginsim.bots.naming.params import bind
from ginsim.bots.seating import seats
from ginsim.bots.strategy import Strategy
from ginsim.cards.notation import parse_sequence
from ginsim.cards.sets import DECK
from ginsim.games.gin.dealing import open_hand
from ginsim.games.gin.rules import GIN
from ginsim.games.gin.state import Ask
from ginsim.games.registry import engine_of, resolve


@cache
def bundled(name):
    return Strategy(name, loader.read(finding.bundled(GIN)[name])[0], engine_of(GIN))


def table(*players, rules="standard", seed=1, single_hand=False, **changes):
    """A player is a bundled bot's name, or a function of the view and the question."""
    engine = engine_of(GIN)(resolve(rules, changes)[1], 2, seed, single_hand)
    for position, player in enumerate(players):
        if isinstance(player, str):
            strategy = bundled(player)
            seats.seat(engine, position, strategy, bind(player, strategy.params, {}), True)
        else:
            view = engine.views[position]
            asked = [Ask.DRAW, Ask.DISCARD, Ask.KNOCK]
            seats.seat_callback(engine, position, lambda q, p=player, v=view: p(v, q), asked)
    return engine


def stack(engine, first, second, upcard, stock=""):
    """Deals these cards. The first player is the non-dealer, and `stock` is drawn in order."""
    top = parse_sequence(f"{stock} {upcard} {first} {second}")
    drawn = len(parse_sequence(stock))
    rest = [card for card in range(64) if DECK >> card & 1 and card not in top]
    engine.start_game(2)
    engine.table.pack[:] = rest + top[:drawn][::-1] + top[drawn:]
    engine.table.logging = True
    open_hand(engine.table)
    return engine


def sums(engine, deal_sets):
    """Plays deal sets, and gives each count's sum."""
    buffers, done = engine.new_buffers(), 0
    while done < deal_sets:
        done = engine.play(buffers, range(done, deal_sets)).deal_sets.stop
    return dict(zip(engine.count_names(), buffers.sums[0].tolist(), strict=True))
