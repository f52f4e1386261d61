"""The one loop that moves a table on, for runs, replays, advice, play and training alike.

A game supplies its rules as four functions. `step` then deals, asks the strategies for their
decisions, makes the moves and scores the hand. It hands back to its caller when the hand is over,
or at a decision of a seat that has no strategy, whose answer the next `step` brings.
"""

from collections.abc import Callable
from typing import Any

from ginsim.engine.decisions import HAND_STARTED, NOBODY, ask, tell_others
from ginsim.engine.state import HAND_OVER
from ginsim.jit.kernels import inlined, jitable, long_kernel

UNDECIDED = -2
"""In place of an answer: the mover's strategy decides."""

Step = Callable[[Any, int, bool], int]
"""Takes a table, an answer to the waiting decision, and whether to stop after one move.

It returns the answer that made the last move, or UNDECIDED if it made none.
"""


@inlined
def _strategy_moves(table: Any) -> bool:
    """Whether the hand waits for a seat that has a strategy."""
    public = table.public
    return bool(public.phase != HAND_OVER and table.seats[public.mover].policy.questions)


def hand_loop(
    game: str, question: Callable[[Any], int], make_move: Callable[[Any, int, int], None]
) -> Step:
    """Makes a game's `play_hand`, which plays a dealt hand on and leaves it unscored.

    A turn is made of the questions 1, 2 and 3.
    """

    def play_hand(table: Any, answer: int, one_move: bool) -> int:
        public, made = table.public, UNDECIDED
        if answer != UNDECIDED and public.phase != HAND_OVER:
            # Noted as a strategy's would be, so that a refusal can be explained.
            table.watch.question = question(public)
            made = table.watch.answer = answer
            make_move(table, question(public), made)
        elif one_move and _strategy_moves(table):
            made = ask(table, public.mover, question(public))
            make_move(table, question(public), made)
        # A turn is written out, since the processor then guesses what comes next far better.
        while not one_move and _strategy_moves(table):
            if question(public) == 1:
                made = ask(table, public.mover, 1)
                make_move(table, 1, made)
            if question(public) == 2 and _strategy_moves(table):
                made = ask(table, public.mover, 2)
                make_move(table, 2, made)
            if question(public) == 3 and _strategy_moves(table):
                made = ask(table, public.mover, 3)
                make_move(table, 3, made)
        return made

    play_hand.__qualname__ = f"play_{game}_hand"  # Machine code is known by its function's name.
    return jitable(play_hand)


def game_loop(
    game: str, deal: Callable[[Any], None], play_hand: Step, close_hand: Callable[[Any], None]
) -> Step:
    """Makes a game's `step`. Between hands, the deal counts as its one move."""

    def step(table: Any, answer: int, one_move: bool) -> int:
        if table.public.phase == HAND_OVER:
            if table.game_over:
                raise RuntimeError("the game is over, so the table has no next step")
            deal(table)
            table.deal_untold = table.listening
            if one_move:
                return UNDECIDED
        # This is no part of the deal, so that a replay can show the cards on which it failed.
        if table.deal_untold:
            table.deal_untold = False
            tell_others(table, NOBODY, HAND_STARTED)
        made = play_hand(table, answer, one_move)
        if table.public.phase == HAND_OVER:
            close_hand(table)
        return made

    step.__qualname__ = f"step_{game}"
    return long_kernel(step)
