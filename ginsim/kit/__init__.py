"""What strategy authors import. Each call works the same compiled and in plain Python.

A card is an int, and a set of cards is an int with one bit for each card.
"""

from ginsim.games.gin.playouts import Playout as Playout
from ginsim.games.gin.playouts import World as World
from ginsim.games.gin.rules import Layoffs as Layoffs
from ginsim.games.gin.rules import NextDealer as NextDealer
from ginsim.games.gin.rules import Outcome as _Outcome
from ginsim.games.gin.rules import Shutout as Shutout
from ginsim.games.gin.rules import Winner as Winner
from ginsim.games.gin.state import Action as _Action
from ginsim.games.gin.view import View as View
from ginsim.kit.basics import *  # noqa: F403
from ginsim.kit.hands import arrangements as arrangements
from ginsim.kit.hands import best_discard as best_discard
from ginsim.kit.hands import best_discards as best_discards
from ginsim.kit.hands import deadwood as deadwood
from ginsim.kit.hands import deadwood_after as deadwood_after
from ginsim.kit.hands import deadwood_with as deadwood_with
from ginsim.kit.hands import improves as improves
from ginsim.kit.hands import loose as loose
from ginsim.kit.hands import makes_meld as makes_meld
from ginsim.kit.hands import melds as melds
from ginsim.kit.hands import outs as outs
from ginsim.kit.playouts import play_out as play_out
from ginsim.kit.playouts import playout_table as playout_table
from ginsim.kit.playouts import sample as sample
from ginsim.kit.playouts import stock as stock

PASS, TAKE, DRAW, DISCARD = (int(action) for action in _Action if action <= _Action.DISCARD)
KNOCK, GIN, BIG_GIN, UNDERCUT, DEAD = (int(outcome) for outcome in _Outcome)
