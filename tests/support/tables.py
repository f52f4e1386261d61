"""Gin tables within the test's own process, with bundled or scripted players."""

from functools import cache

from ginsim.cards import DECK
from ginsim.catalog import resolve
from ginsim.gin.games import open_hand
from ginsim.gin.rules import GIN
from ginsim.gin.state import Ask
from ginsim.notation import parse_sequence
from ginsim.plugins import finding, loading, seats
from ginsim.plugins.params import bind
from ginsim.plugins.strategy import Strategy


@cache
def bundled(name):
    return Strategy(name, loading.read(finding.bundled(GIN)[name])[0], GIN.engine)


def table(*players, rules="standard", seed=1, single_hand=False, **changes):
    """A player is a bundled bot's name, or a function of the view and the question."""
    engine = GIN.engine(resolve(rules, changes)[1], 2, seed, single_hand)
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
    engine.steps.start_game(engine.table, 1, 0)
    engine.table.pack[:] = rest + top[:drawn][::-1] + top[drawn:]
    engine.table.logging = True
    open_hand(engine.table)
    return engine


def sums(engine, deal_sets):
    """Plays deal sets, and gives each count's sum."""
    sheet, done = engine.new_sheet(), 0
    while done < deal_sets:
        done = engine.play(sheet, range(done, deal_sets)).deal_sets.stop
    return dict(zip(engine.count_names(), sheet.sums[0].tolist(), strict=True))
