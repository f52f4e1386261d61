"""Takes in what workers find out about a run's strategies as they play, and tells the user."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Future

from ginsim.bots.loading.sources import Source
from ginsim.running.messages import Cause, Played
from ginsim.running.storage.inputs import Inputs
from ginsim.running.storage.manifest import Manifest, StrategyRecord

_NAMED = 3
_NOTICED_SHARE = 0.01
"""Of a table's decisions. Plain Python takes about a hundred times as long for each."""
_COST = "typically 5 to 30 times slower"

UNREPEATABLE = (
    "the same game came out differently when it was played again. Its games count, but can't be "
    "replayed. Take randomness from view.random(), and don't read the clock or the system."
)


def plain_notices(why_plain: Mapping[str, str]) -> Iterator[str]:
    """Says which strategies don't compile and, if they are few, why."""
    if len(why_plain) > _NAMED:
        names = ", ".join(why_plain)
        yield f"These run as plain Python, {_COST}: {names}. `ginsim check` says why."
    else:
        yield from (f"{key} runs as plain Python, {_COST}: {why}" for key, why in why_plain.items())


class Findings:
    """What is known of the strategies with these records and sources, by their keys."""

    def __init__(
        self, records: Mapping[str, StrategyRecord], sources: Mapping[str, Source], began: float
    ) -> None:
        """`began` is the time before any of them was loaded."""
        self.records, self.sources = records, sources
        self.inputs = {key: Inputs(key, records[key], sources[key], began) for key in sources}
        self.changed: dict[str, list[str]] = {}
        """The globals that each changes during play."""
        self.miscompiled: set[str] = set()
        self._tripped_at: dict[str, str] = {}
        self.compiling: dict[str, Future[str | None]] = {}
        """The untried ones that a worker is compiling."""
        self.why_plain: dict[str, str] = {}
        """For each that was found not to compile once play had begun."""
        self._handed_over: Counter[str] = Counter()
        self._decisions: Counter[str] = Counter()

    def take_in(self, manifest: Manifest, matchup: int, played: Played) -> tuple[bool, set[int]]:
        """Whether a record has changed, and the matchups whose results no longer count."""
        revised, spoilt = False, set()
        for player, seen in zip(manifest.matchups[matchup].players, played.seen, strict=True):
            key = player.strategy
            revised |= self.inputs[key].add(seen.uses)
            if seen.changed:
                self.changed.setdefault(key, seen.changed)
            self._handed_over[key] += seen.handed_over
            if seen.tripped_at:
                self._tripped_at[key] = f"\n  at {seen.tripped_at}"
            self._decisions[key] += played.decisions
            if seen.cause and self._mend(key, seen.cause):
                revised = True
                if seen.cause != "unrepeatable":
                    spoilt.add(key)
        numbered = enumerate(manifest.matchups if spoilt else [])
        return revised, {n for n, m in numbered if any(p.strategy in spoilt for p in m.players)}

    def _mend(self, key: str, cause: Cause) -> bool:
        """Takes the cause away, unless that has been done."""
        record = self.records[key]
        before = record.compiled, record.reloaded, record.repeatable
        if cause == "compiled":
            record.compiled = False
            self.miscompiled.add(key)
        elif cause == "state":
            record.reloaded = True
        else:
            record.repeatable = False
        return before != (record.compiled, record.reloaded, record.repeatable)

    def notices(self, ended: bool) -> Iterator[str]:
        """What the user should know. Until the run has `ended`, only what can't change again."""
        plain = list(self.why_plain.items())
        yield from plain_notices(dict(plain[:_NAMED]))
        yield from plain_notices(dict(plain[_NAMED:])) if ended else ()
        for key, record in self.records.items():
            if not record.repeatable:
                yield f"{key} is not repeatable: {UNREPEATABLE}"
            if (ended or not record.reloaded) and (state := self.state(key)):
                yield f"{key} {state}"
            if ended and (slow := self.compiled(key)):
                yield f"{key} {slow}"

    def state(self, key: str) -> str | None:
        """How a strategy is kept from carrying play over, as words to follow its name."""
        if self.records[key].reloaded and self.records[key].repeatable:
            return (
                "carries play over from game to game, through a cache or a library's object, so it "
                "is loaded afresh for each game. That is slow: keep a game's state on self."
            )
        if names := self.changed.get(key):
            listed = ", ".join(names[:_NAMED]) + (" and more" if len(names) > _NAMED else "")
            return (
                f"changes {listed} during play. No game may depend on another, so its memory is "
                "reset for each game. To load or work out something once, use functools.cache."
            )
        return None

    def compiled(self, key: str) -> str | None:
        """Why a strategy that compiles is slow all the same, as words to follow its name."""
        if key in self.miscompiled:
            return (
                "played differently when compiled, so its games were played again as plain Python. "
                "Unless it uses @njit, this is a fault in ginsim: please report it."
            )
        if self._handed_over[key] > _NOTICED_SHARE * self._decisions[key]:
            return (
                f"made {self._handed_over[key]:,} decisions as plain Python, which is slower. "
                "Some printed, caught an error, needed an int beyond 64 bits, or the like."
                + self._tripped_at.get(key, "")
            )
        return None
