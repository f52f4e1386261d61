"""Has a worker load bots and try out positions, so that a bot's hang or crash is survived."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ginsim.advice.messages import Position, Typed
from ginsim.bots.loading.objects import Origin
from ginsim.bots.loading.sources import Source
from ginsim.errors import RunError
from ginsim.games.gin.rules import GIN, GinRules
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Entrant, Fault, Setup
from ginsim.running.notices import Notices
from ginsim.running.planning.roster import Roster

_WATCHED_SEED = 20_270_103
"""The deals on which habits are learnt."""


class Bot(NamedTuple):
    """A strategy that is ready to be seated."""

    entrant: Entrant
    source: Source


class Pair(NamedTuple):
    """The bots on the two sides of a position."""

    mover: Bot
    opponent: Bot


class Adviser:
    """Works with one executor, under one set of rules."""

    def __init__(
        self, executor: Executor, rules: GinRules, notices: Notices, single_hand: bool = False
    ) -> None:
        self._executor, self._rules, self._notices = executor, rules, notices
        self._single_hand = single_hand

    def load(self, spec: str, objects: Mapping[str, Origin]) -> Bot:
        """The bot that a spec names, compiled if it can be."""
        roster = Roster(GIN, [spec], objects)
        roster.prepare(self._executor, self._rules, {})
        roster.announce(self._notices)
        (parsed,) = roster.specs
        player = roster.player(parsed, parsed.label)
        prepared = roster.prepared(parsed)
        entrant = Entrant(player.name, prepared.source.digest, player.params, prepared.compiled)
        return Bot(entrant, prepared.source)

    def read(self, typed: Typed) -> Position:
        """The position that a person has described, if it is possible."""
        task = "ginsim.advice.typed:read_position"
        position: Position = self._executor.submit(task, [], typed, dict(self._rules)).result()
        return position

    def weigh(
        self, position: Position, so_far: Pair, from_here: Pair, seed: int, samples: int | None
    ) -> dict[str, Any]:
        """The ranked moves. `so_far` are taken to have played up to the position."""
        from ginsim.advice.ranking import rank

        habits = None
        if position.guesswork:
            habits = self.run("ginsim.advice.habits:find_habits", so_far, _WATCHED_SEED)
        seated = from_here[::-1] if position.mover else from_here
        task = "ginsim.advice.playouts:try_moves"
        return rank(self.run(task, seated, 0, position, habits, seed, samples)) | {
            "policy": from_here.mover.entrant.name,
            "opponent": from_here.opponent.entrant.name,
            "holds_like": so_far.opponent.entrant.name,
        }

    def run(self, task: str, bots: Sequence[Bot], seed: int, *args: Any) -> Any:
        """The result of a `guarded` task with these bots seated."""
        entrants = tuple(bot.entrant for bot in bots)
        setup = Setup(0, GIN.name, dict(self._rules), seed, self._single_hand, entrants)
        result = self._executor.submit(task, [bot.source for bot in bots], setup, *args).result()
        if isinstance(result, Fault):
            raise RunError(
                f"{result.name}: {result.cause}\n  at {result.where}\n  in {result.position}"
            )
        return result
