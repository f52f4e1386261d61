"""Has a worker load bots and try out positions, so that a bot's hang or crash is survived."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ginsim.advice import tasks
from ginsim.advice.messages import Position, Sampling, Typed
from ginsim.bots.loading.objects import Origin
from ginsim.bots.loading.sources import Source
from ginsim.games.gin.rules import GIN, GinRules
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Entrant, Setup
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
        self.executor, self.rules, self._notices = executor, rules, notices
        self._single_hand = single_hand

    def load(self, spec: str, objects: Mapping[str, Origin]) -> Bot:
        """The bot that a spec names, compiled if it can be."""
        roster = Roster(GIN, [spec], objects)
        roster.prepare(self.executor, self.rules, {})
        roster.announce(self._notices)
        (parsed,) = roster.specs
        player = roster.player(parsed, parsed.label)
        prepared = roster.prepared(parsed)
        entrant = Entrant(player.name, prepared.source.digest, player.params, prepared.compiled)
        return Bot(entrant, prepared.source)

    def read(self, typed: Typed) -> Position:
        """The position that a person has described, if it is possible."""
        return self.executor.submit(tasks.read_position, [], typed, self.rules).result()

    def weigh(
        self, position: Position, so_far: Pair, from_here: Pair, seed: int, samples: int | None
    ) -> dict[str, Any]:
        """The ranked moves. `so_far` are taken to have played up to the position."""
        from ginsim.advice.ranking import rank

        habits, submit = None, self.executor.submit
        if position.guesswork:
            habits = submit(tasks.find_habits, *self.seated(so_far, _WATCHED_SEED)).result()
        seated = self.seated(from_here[::-1] if position.mover else from_here, 0)
        tried = submit(tasks.try_moves, *seated, position, Sampling(habits, seed, samples)).result()
        return rank(tried) | {
            "policy": from_here.mover.entrant.name,
            "opponent": from_here.opponent.entrant.name,
            "holds_like": so_far.opponent.entrant.name,
        }

    def seated(self, bots: Sequence[Bot], seed: int) -> tuple[Sequence[Source], Setup]:
        """What a task needs to play with these bots."""
        entrants, sources = zip(*bots, strict=True)
        return sources, Setup(0, GIN.name, dict(self.rules), seed, self._single_hand, entrants)
