"""Plays games on the engine with nets that are still learning, and writes down their examples."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ginsim import kit
from ginsim.bots.dependencies import Dependencies
from ginsim.engine.game_loop import UNDECIDED
from ginsim.games.gin.dealing import start_game, step
from ginsim.games.gin.state import Phase, Table
from ginsim.games.gin.view import View
from ginsim.jit.kernels import jitable
from ginsim.strategies import _champion_choice as champion
from ginsim.strategies._champion_stakes import ENDING_COUNT, ENDINGS
from ginsim.strategies._champion_style import note_hand
from training.examples import RolloutBuffer, label_belief, label_knock, look_back, note_expected

# The bot's functions are plain Python, which ginsim compiles only for a bot that it loads.
for _function in Dependencies([champion, note_hand]).functions:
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
        first, recording = row, row + 2 * table.rules.max_turns + 2 <= len(buffer.steps)
        step(table, UNDECIDED, False)
        while public.phase != Phase.OVER:
            room = np.zeros(1, champion.THOUGHT)
            view, thought = View(public, table.seats[public.mover]), room[0]
            card, knocks = champion.obvious(view, public.phase <= Phase.DRAW), False
            if card == champion.UNCLEAR:
                _think(table, thought, nets[public.mover], behaviour.hasty and public.mover == 1)
                keenness = behaviour.keenness * public.mover
                chosen, knocks = champion.choose(view, thought, behaviour.noise, keenness)
                card = thought["options"][chosen]["discard"]
                if recording:
                    _record(table, thought, chosen, knocks, buffer, row)
                    row += 1
            _play_turn(table, card, knocks)
            assert len(room)  # A record doesn't keep its array alive.
        look_back(table, behaviour.trace, buffer, first, row)
        for player in range(2):
            if not table.seats[player].policy.questions:
                note_hand(View(public, table.seats[player]))
    return row


@jitable
def _play_turn(table: Table, discard: int, knocks: bool) -> None:
    """Makes the mover's choice, and plays on to the next choice that the nets have."""
    public = table.public
    if public.phase <= Phase.DRAW:
        step(table, int(discard != kit.NO_CARD), False)
    if public.phase == Phase.DISCARD and discard != kit.NO_CARD:
        step(table, discard, False)
        if public.phase == Phase.KNOCK:
            step(table, int(knocks), False)


@jitable
def _think(table: Table, thought: Any, nets: Any, hasty: bool) -> None:
    view = View(table.public, table.seats[table.public.mover])
    champion.recall_stakes(view, thought["stakes"], not view.single_hand)
    if hasty:
        for index in range(ENDING_COUNT):
            thought["stakes"][index] = ENDINGS[index]["side"]
    hand, legal = champion.in_play(view, table.public.phase <= Phase.DRAW)
    senses = champion.Senses(not view.single_hand, True, True)
    champion.think(
        view, thought, nets, senses, hand, champion.candidates(view, hand, legal), hand & ~legal
    )


@jitable
def _record(
    table: Table, thought: Any, chosen: int, knocks: bool, buffer: RolloutBuffer, row: int
) -> None:
    view = View(table.public, table.seats[table.public.mover])
    option, example, note = thought["options"][chosen], buffer.values[row], buffer.steps[row]
    example["inputs"]["table"] = thought["reading"]["table"]
    example["inputs"]["outlook"] = thought["outlook"]
    example["inputs"]["kept"] = option["kept"]
    for index in range(ENDING_COUNT):
        example["stakes"][index] = thought["stakes"][index]
    if option["knocking"] > -np.inf:
        hand, _ = champion.in_play(view, table.public.phase <= Phase.DRAW)
        label_knock(example, table, hand & ~kit.mask(option["discard"]))
    card = kit.random_card(view, champion.believed(view))
    label_belief(buffer.beliefs[row], thought["reading"], table, card)
    note["player"], note["knocked"] = table.public.mover, knocks
    note_expected(option, knocks, note["chosen"])
    best, best_knocks = champion.choose(view, thought, 0.0, 0.0)
    note_expected(thought["options"][best], best_knocks, note["best"])
