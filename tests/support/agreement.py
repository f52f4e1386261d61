"""Runs a bot's draw() compiled and as plain Python, on inputs that it finds in its game memory."""

import random
import textwrap
import warnings
from pathlib import Path

import numpy as np

from ginsim.bots.compiling import compiler
from ginsim.bots.compiling.stand_ins.primitives import One
from ginsim.bots.compiling.translation.definitions import written
from ginsim.bots.loading import loader
from ginsim.bots.seating import seats
from ginsim.bots.seating.copies import Copy
from ginsim.engine.decisions import NEW_GAME
from ginsim.games.gin.rules import GIN
from ginsim.games.gin.state import Ask
from ginsim.games.registry import engine_of, resolve
from ginsim.jit.exact.kinds import NUMBERS, TripError

_CLASSES = (*sorted(NUMBERS, key=repr), list, tuple, set, frozenset, dict, np.ndarray)
_SCOPE = {"One": One, "np": np, "CLASSES": _CLASSES, "math": __import__("math")}
digest = _SCOPE["digest"] = written(
    """def digest(value: One):
    found = CLASSES.index(type(value)) + 1 if type(value) in CLASSES else 0
    if value is None or isinstance(value, str):
        return -1 if value is None else len(value) * 1000 + sum(ord(each) for each in value)
    if isinstance(value, float | np.floating):
        if math.isnan(value) or not value:
            return found + 32 * (7 if value else 8 if math.copysign(1, value) < 0 else 9)
        return found + hash(float(value)) % 1_000_000_000_039 * 32
    if isinstance(value, int | np.generic):
        return found + int(value) % 1_000_000_000_039 * 32
    for item in value.items() if isinstance(value, dict) else value:
        found = (found * 1009 + digest(item)) % 1_000_000_000_039
    return found
""",
    _SCOPE,
)
"""An int that depends on a value's items, their order, their classes and all of their bits."""

REST = "def discard(view): return 0\ndef knock(view): return True\n"


class Pair:
    """One bot, seated both ways."""

    def __init__(self, path, text):
        Path(path).write_text(text + REST)
        module = loader.read(Path(path).resolve())[0]
        module.digest = digest
        self.copy = Copy("bot", engine_of(GIN), module, None)
        self.strategy = self.copy.strategy
        # Its key can't see into `digest`.
        self.strategy.dependencies.complete = False
        self.refusal = compiler.why_not_compiled(self.strategy)
        if not self.refusal:
            self._tables = [self._table(compiled) for compiled in (True, False)]

    def _table(self, compiled):
        engine = engine_of(GIN)(resolve("standard", {})[1], 2, 1, False)
        seats.seat(engine, 0, self.strategy, {}, compiled, seats.Isolation(self.copy.restored))
        return engine

    def outcomes(self, given):
        """What each way leaves in the memory, or its error, and whether machine code tripped."""
        ours, pythons = self._tables
        seat, adapter = ours.table.seats[0], compiler.adapter(self.strategy)
        before = seat.policy.handed_over
        self.copy.state.look()
        found = [
            self._outcome(ours, given, lambda code: adapter(ours.table.public, seat, code)),
            self._outcome(pythons, given, pythons.callbacks[0]),
        ]
        if found[0] == repr(TripError()):
            return found[1], found[1], True
        return *found, seat.policy.handed_over > before

    def _outcome(self, engine, given, ask):
        memory = engine.table.seats[0].memory
        memory.hand_memory[:] = memory.game_memory[:] = (given * 64)[:64]
        memory.stream.used, memory.stream.key = 0, hash(tuple(given))
        try:
            with warnings.catch_warnings(action="ignore"):
                if compiler.keeps_state(self.strategy):
                    ask(NEW_GAME)
                ask(int(Ask.DRAW))
        except Exception as error:
            return repr(error)
        return memory.hand_memory[:], memory.game_memory[:], memory.stream.used


_INPUTS = """
    given = view.game_memory
    a, b, c = given[0] % 13, given[1] % 13 + 1, given[2] % 61
    xs = [given[at] % 61 for at in range(4, 5 + given[3] % 30)]
    ys = [given[at] % 61 for at in range(40, 40 + given[35] % 20)]
    x, fs = given[36] % 1000 / 7 - 50, [each / 7 - 3.3 for each in xs]
"""


def pair_for(lines, top=""):
    """A bot that stores the digest of each line's value, but runs those that start with `> `.

    They can use the ints a, b and c, a float x, lists of ints xs and ys, and one of floats, fs.
    """
    places = iter(range(64))
    body = [
        line[2:] if line[:2] == "> " else f"view.hand_memory[{next(places)}] = digest(({line}))"
        for line in textwrap.dedent(lines).strip().splitlines()
    ]
    text = f"{textwrap.dedent(top)}\ndef draw(view):{_INPUTS}"
    return Pair("bot.py", text + textwrap.indent("\n".join([*body, "return True\n"]), "    "))


def disagreements(lines, top="", tries=60):
    """The lines whose values differ on some inputs, and whatever else keeps them from agreeing."""
    pair = pair_for(lines, top)
    shown = [line for line in textwrap.dedent(lines).strip().splitlines() if line[:2] != "> "]
    if pair.refusal:
        return {pair.refusal}
    chance, found = random.Random(1), set()
    for _ in range(tries):
        ours, pythons, tripped = pair.outcomes([chance.randrange(1 << 20) for _ in range(64)])
        if isinstance(pythons, str):
            return {pythons}
        found |= {"a trip"} if tripped else set()
        found |= {line for line, a, b in zip(shown, ours[0], pythons[0], strict=False) if a != b}
    return found
