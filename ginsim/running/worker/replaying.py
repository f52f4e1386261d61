"""Plays chosen games again within a worker, and keeps every decision."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ginsim.cards.notation import show_card, show_cards
from ginsim.cards.sets import is_card
from ginsim.engine.base import Engine
from ginsim.engine.counters import GameResult
from ginsim.engine.decisions import NEW_GAME
from ginsim.running.forfeits import Forfeit
from ginsim.running.messages import KEYS, FaultError, Replayed, Setup
from ginsim.running.worker import columns, faults
from ginsim.running.worker.state import WorkerState

_CARD_NAMES = [show_card(card) for card in range(64) if is_card(card)]
_CARD_CODES = np.array([*(np.cumsum([is_card(card) for card in range(64)]) - 1), -1], np.int8)
"""Each card's place among the names. NO_CARD, being -1, gets the last entry."""


def replay_games(
    worker: WorkerState, setup: Setup, games: Sequence[int], forfeits: Sequence[Forfeit], tell: bool
) -> Replayed:
    """After a crash, play stops at the deal of its hand, whose moves the dead worker has logged."""
    fault = worker.crash and faults.from_crash(worker, setup, worker.crash)
    crashed = worker.crash and worker.empty_table(setup, worker.crash)
    engine = worker.table(setup)
    recorder, forfeited = _Recorder(engine, tell), {each.game: each for each in forfeits}
    room = None
    for forfeit in forfeits if tell and not worker.debug else ():
        worker.hold_to_limits(engine, setup)
        # The start of a game counts as a decision, but not for all machine code.
        late = forfeit.decision - engine.players
        engine.table.watch.timed_from = late if forfeit.cause == "timeout" else 1 << 62
        if setup.memory and forfeit.cause == "memory":
            room = setup.memory - worker.loaded_bytes[setup.entrants[forfeit.player].source]
    try:
        with faults.guard(worker, setup, engine), worker.status.allowing(room):
            for game in games:
                if fault and crashed and fault.game == game:
                    if crashed.table.watch.question != NEW_GAME:
                        recorder.play(game, last_deal=fault.hand)
                    recorder.break_off(crashed)
                    break
                recorder.play(game, forfeit=None if tell else forfeited.get(game))
    except FaultError as error:
        recorder.break_off(engine)
        fault = error.fault
    return Replayed({} if fault else recorder.tables(setup.matchup, games), recorder.told, fault)


class _Recorder:
    def __init__(self, engine: Engine, tell: bool) -> None:
        self._engine, self._tell = engine, tell
        self._logs: list[NDArray[Any]] = []
        self._hands, self._games = bytearray(), bytearray()
        self.told: list[dict[str, Any]] = []

    def play(self, game: int, last_deal: int | None = None, forfeit: Forfeit | None = None) -> None:
        """Plays a game up to any forfeit, or stops after dealing the hand `last_deal`."""
        engine = self._engine
        table, public = engine.table, engine.table.public
        table.logging = True
        if hands := forfeit.hand if forfeit else table.rules.max_hands:
            engine.start_game(game)
        while hands and not table.game_over and public.hands_played < hands:
            engine.step(one_move=True)
            if self._tell:
                dealt = [show_cards(table.seats[p].hand).split() for p in range(engine.players)]
                self.told.append({"hand": public.hands_played, "dealt": dealt})
            if public.hands_played == last_deal:
                return
            engine.step()
            self._logs.append(engine.log())
            self._hands += bytes(public.result)
            if self._tell:
                self.told[-1] |= {"moves": _told(engine), **engine.describe_ending()}
                self.told[-1]["scores"] = public.scores[: engine.players]
        if forfeit:
            engine.forfeit(game, forfeit.player, forfeit.hand)
        self._games += bytes(table.game)

    def break_off(self, engine: Engine) -> None:
        """Tells the moves of the hand that a fault ended."""
        if self.told:
            self.told[-1].setdefault("moves", _told(engine))

    def tables(self, matchup: int, numbers: Sequence[int]) -> dict[str, dict[str, Any]]:
        """Each table's columns. A column of names is a pair: codes, and the name of each code."""
        engine = self._engine
        hands = np.frombuffer(self._hands, np.dtype(engine.hand_type))
        games = np.frombuffer(self._games, np.dtype(GameResult))
        tables: dict[str, dict[str, Any]] = {}
        for table in ("hands", "games"):
            named = columns.of_games(table, engine, matchup, np.array(numbers), hands, games)
            empty = columns.nullable(table, engine)
            tables[table] = {n: np.where(v < 0, np.nan, v) if n in empty else v for n, v in named}
        tables["hands"]["outcome"] = tables["hands"]["outcome"], list(engine.game.outcomes)

        log = np.frombuffer(b"".join(log.tobytes() for log in self._logs), engine.log().dtype)
        lengths = np.array(list(map(len, self._logs)), int)
        moves: dict[str, Any] = {
            key: np.repeat(tables["hands"][key], lengths) for key in (*KEYS, "hand")
        }
        moves |= dict(columns.of_fields(log, log.dtype.names or (), engine.players))
        moves["action"] = moves["action"], list(map(str, engine.actions))
        moves |= {key: (_CARD_CODES[moves[key]], _CARD_NAMES) for key in engine.log_cards}
        return tables | {"moves": moves}


def _told(engine: Engine) -> list[dict[str, Any]]:
    log, moves = engine.log(), []
    for row in log.tolist():
        move = dict(zip(log.dtype.names or (), row, strict=True))
        move["action"] = str(engine.actions(move["action"]))
        move |= {key: show_card(move[key]) if move[key] >= 0 else None for key in engine.log_cards}
        move |= {key: show_cards(move[key]) for key in engine.log_sets}
        moves.append(move | {"text": engine.describe_move(move)})
    return moves
