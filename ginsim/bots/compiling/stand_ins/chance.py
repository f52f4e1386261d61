"""`random`. Only its core is written here: the rest is Python's own source, translated."""

import random
from typing import Any

from ginsim.bots.compiling.stand_ins.primitives import One, buffer, rare, refuse, root, stands_for

_WORDS, _MIDDLE, _WORD = 624, 397, 0xFFFF_FFFF


def _before_seeding() -> tuple[int, ...]:
    words = [19650218]
    for at in range(1, _WORDS):
        words.append(1812433253 * (words[-1] ^ words[-1] >> 30) + at & _WORD)
    return tuple(words)


_START = _before_seeding()


@stands_for(random.Random)
class Random(random.Random):
    """The Mersenne Twister, which makes each word only when it is drawn."""

    def __init__(self, x: Any = None) -> None:
        self.words = buffer(_WORDS)
        self.seed(x)

    @rare
    def seed(self, a: One = None) -> None:  # type: ignore[override]
        """Random.seed"""
        if not isinstance(a, int):
            refuse("a random generator whose seed is no int")
        words, size = self.words, abs(a)
        key, length = (size & _WORD, (size >> 32) + 1), 1 + (size > _WORD)
        last = words[0] = _START[0]
        for step in range(_WORDS):
            at = step + 1 if step + 1 < _WORDS else 1
            before = _START[at] if step + 1 < _WORDS else words[at]
            added = key[1] if step & length - 1 else key[0]
            last = words[at] = (before ^ (last ^ last >> 30) * 1664525) + added & _WORD
        for step in range(2, _WORDS + 1):
            at = step if step < _WORDS else 1
            last = words[at] = (words[at] ^ (last ^ last >> 30) * 1566083941) - at & _WORD
        words[0], self.at, self.gauss_next = 1 << 31, 0, None

    def _word(self) -> Any:
        words, at = self.words, self.at
        after = self.at = at + 1 if at + 1 < _WORDS else 0
        joined = words[at] & 1 << 31 | words[after] & _WORD >> 1
        far = words[at + _MIDDLE if at + _MIDDLE < _WORDS else at + _MIDDLE - _WORDS]
        word = words[at] = far ^ joined >> 1 ^ (joined & 1) * 0x9908_B0DF
        word ^= word >> 11
        word ^= word << 7 & 0x9D2C_5680
        word ^= word << 15 & 0xEFC6_0000
        return word ^ word >> 18

    def random(self) -> Any:
        """Random.random"""
        return ((self._word() >> 5 << 26) + (self._word() >> 6)) / 9007199254740992.0

    def getrandbits(self, k: int, /) -> Any:
        """Random.getrandbits"""
        assert 0 < k < 64
        return self._word() >> 32 - k if k <= 32 else self._word() | self._word() >> 64 - k << 32


def seeded(offset: int) -> Random:
    """A generator as ginsim seeds it for a plain bot's game."""
    return Random((root().key & _WORD) + offset & _WORD)
