"""The worker's task that plays a recorded game again, up to the decisions of one turn."""

from ginsim.advice.guard import guarded
from ginsim.advice.messages import Position
from ginsim.advice.positions import position_at
from ginsim.engine.base import Engine
from ginsim.games.gin.state import Phase
from ginsim.games.gin.turns import play_move


@guarded
def find_positions(engine: Engine, game: int, hand: int, turn: int) -> list[Position]:
    """The turn's draws, passes included, and its discard. A knock counts as part of that."""
    table, steps = engine.table, engine.steps
    steps.start_game(table, *divmod(game, engine.players))
    for _ in range(hand):
        for step in (steps.deal, steps.play_hand, steps.close_hand):
            step(table)
    steps.deal(table)
    public, found = table.public, []
    while public.phase != Phase.OVER and public.turn <= turn:
        if public.turn < turn:
            play_move(table)
            continue
        position, played = position_at(table), [play_move(table)]
        if public.phase == Phase.KNOCK:
            played.append(play_move(table))
        found.append(position._replace(played=tuple(played)))
    return found
