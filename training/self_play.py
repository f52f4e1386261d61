"""Plays games on the engine with nets that are still learning, and writes down their examples."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ginsim import kit
from ginsim.bots.dependencies import Dependencies
from ginsim.games.gin import turns
from ginsim.games.gin.dealing import close_hand, deal, start_game
from ginsim.games.gin.state import Phase, Table
from ginsim.games.gin.view import View
from ginsim.jit.kernels import jitable
from ginsim.strategies._champion_choice import (
    THOUGHT,
    Senses,
    believed,
    candidates,
    gin_discard,
    recall_stakes,
    survey,
    tempted,
    weigh_all,
)
from ginsim.strategies._champion_stakes import (
    ENDING_COUNT,
    ENDINGS,
)
from ginsim.strategies._champion_style import note_hand
from training.examples import RolloutBuffer, label_belief, label_knock, look_back, note_expected

# The bot's functions are plain Python, which ginsim compiles only for a bot that it loads.
for _function in Dependencies(
    [believed, candidates, gin_discard, note_hand, recall_stakes, survey, tempted, weigh_all]
).functions:
    jitable(_function)


class Behaviour(NamedTuple):
    """How the nets play a game."""

    noise: float = 0.0
    """The scale of the Gumbel noise on each move's worth."""
    trace: float = 0.0
    """The lambda of TD(lambda)."""
    hasty: bool = False
    """Whether the second player cares only about winning each hand, and not by how much."""
    keenness: float = 0.0
    """What the second player adds to the worth of a knock."""


@njit  # type: ignore[untyped-decorator]
def play_game(
    table: Table, number: int, nets: Any, behaviour: Behaviour, buffer: RolloutBuffer, row: int
) -> int:
    """Plays a game with `nets` in each seat that has no strategy, and returns the next free row.

    Hands that might not fit in the buffer go unrecorded.
    """
    public = table.public
    start_game(table, number // 2, number % 2)
    while not table.game_over:
        deal(table)
        first, recording = row, row + 2 * table.rules.max_turns + 2 <= len(buffer.steps)
        while public.phase != Phase.OVER:
            room = np.zeros(1, THOUGHT)
            if not _move_without_thought(table):
                _think(table, room[0], nets[public.mover], behaviour.hasty and public.mover == 1)
                keenness = behaviour.keenness * public.mover
                chosen, knocks = _choose(table, room[0], behaviour.noise, keenness)
                if recording:
                    _record(table, room[0], chosen, knocks, buffer, row)
                    row += 1
                _make_move(table, room[0]["options"][chosen]["discard"], knocks)
            assert len(room)  # A record doesn't keep its array alive.
        look_back(table, behaviour.trace, buffer, first, row)
        close_hand(table)
        for player in range(2):
            if not table.seats[player].policy.code:
                note_hand(View(public, table.seats[player]))
    return row


@jitable
def _move_without_thought(table: Table) -> bool:
    """Makes the move if a strategy is to move, or if the nets have no say in it."""
    public, mover = table.public, table.public.mover
    view = View(public, table.seats[mover])
    if table.seats[mover].policy.code:
        turns.play_move(table)
        return True
    hand, legal, _ = _in_play(table)
    card = gin_discard(hand, legal)
    if card != kit.NO_CARD or (public.phase <= Phase.DRAW and not tempted(view)):
        _make_move(table, card, False)
        return True
    return False


@jitable
def _in_play(table: Table) -> tuple[int, int, int]:
    """The mover's eleven cards, with the upcard if it has to draw; the legal discards; the rest."""
    public = table.public
    hand = table.seats[public.mover].hand
    taken = 1 << public.upcard if public.phase <= Phase.DRAW else public.just_taken
    return hand | taken, hand & ~taken, taken


@jitable
def _make_move(table: Table, discard: int, knocks: bool) -> None:
    if table.public.phase <= Phase.DRAW:
        turns.make_move(table, int(discard != kit.NO_CARD))
    if table.public.phase == Phase.DISCARD and discard != kit.NO_CARD:
        turns.make_move(table, discard)
    if table.public.phase == Phase.KNOCK:
        turns.make_move(table, int(knocks))


@jitable
def _think(table: Table, thought: Any, nets: Any, hasty: bool) -> None:
    view = View(table.public, table.seats[table.public.mover])
    recall_stakes(view, thought["stakes"], not view.single_hand)
    if hasty:
        for index in range(ENDING_COUNT):
            thought["stakes"][index] = ENDINGS[index]["side"]
    survey(view, thought, nets, Senses(not view.single_hand, True, True))
    hand, legal, taken = _in_play(table)
    weigh_all(view, thought, nets["value"], hand, candidates(view, hand, legal), taken)


@jitable
def _choose(table: Table, thought: Any, noise: float, keenness: float) -> tuple[int, bool]:
    """The option that is worth most once noise is added, and whether to knock with it."""
    view = View(table.public, table.seats[table.public.mover])
    best, most = (0, False), -np.inf
    for index in range(thought["count"]):
        option = thought["options"][index]
        for knocks, worth in ((False, option["playing_on"]), (True, option["knocking"] + keenness)):
            if noise > 0 and worth > -np.inf:
                worth -= noise * math.log(1e-12 - math.log(view.random() + 1e-18))
            if worth > most:
                best, most = (index, knocks), worth
    return best


@jitable
def _record(
    table: Table, thought: Any, chosen: int, knocks: bool, buffer: RolloutBuffer, row: int
) -> None:
    view = View(table.public, table.seats[table.public.mover])
    option, example, step = thought["options"][chosen], buffer.values[row], buffer.steps[row]
    example["inputs"]["table"] = thought["reading"]["table"]
    example["inputs"]["outlook"] = thought["outlook"]
    example["inputs"]["kept"] = option["kept"]
    for index in range(ENDING_COUNT):
        example["stakes"][index] = thought["stakes"][index]
    if option["knocking"] > -np.inf:
        label_knock(example, table, _in_play(table)[0] & ~kit.mask(option["discard"]))
    card = kit.random_card(view, believed(view))
    label_belief(buffer.beliefs[row], thought["reading"], table, card)
    step["player"], step["knocked"] = table.public.mover, knocks
    note_expected(option, knocks, step["chosen"])
    best, best_knocks = _choose(table, thought, 0.0, 0.0)
    note_expected(thought["options"][best], best_knocks, step["best"])
