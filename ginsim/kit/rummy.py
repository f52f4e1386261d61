"""What authors of strategies for basic Rummy and 500 Rum import, card basics included."""

from ginsim.engine.decisions import NOBODY as NOBODY
from ginsim.games.rummy.rules import MeldsPerTurn as MeldsPerTurn
from ginsim.games.rummy.rules import Outcome as _Outcome
from ginsim.games.rummy.rules import SeatOrder as SeatOrder
from ginsim.games.rummy.solver import DONE as DONE
from ginsim.games.rummy.state import STOCK as STOCK
from ginsim.games.rummy.state import Action as _Action
from ginsim.games.rummy.view import View as View
from ginsim.kit.basics import *  # noqa: F403
from ginsim.kit.rummy_hands import best_discard as best_discard
from ginsim.kit.rummy_hands import best_draw as best_draw
from ginsim.kit.rummy_hands import best_play as best_play
from ginsim.kit.rummy_hands import can_go_out as can_go_out
from ginsim.kit.rummy_hands import held_points as held_points
from ginsim.kit.rummy_hands import is_legal as is_legal
from ginsim.kit.rummy_hands import layoff as layoff
from ginsim.kit.rummy_hands import legal_plays as legal_plays
from ginsim.kit.rummy_hands import loose as loose
from ginsim.kit.rummy_hands import outs as outs
from ginsim.kit.rummy_hands import playable as playable
from ginsim.kit.rummy_hands import playable_points as playable_points

DRAW, TAKE, MELD, LAY_OFF, DISCARD, CALL, PENALTY, RESTOCK, PASS = map(int, _Action)
OUT_WITH_DISCARD, OUT_WITHOUT_DISCARD, WENT_RUMMY, STOCK_RAN_OUT, TURN_LIMIT, DEAD = map(
    int, _Outcome
)
