"""Counter-based random numbers (SplitMix64), so that any deal can be made from its key alone."""

from typing import Any

import numpy as np

from ginsim.cards.sets import DECK
from ginsim.jit.kernels import jitable, kernel
from ginsim.jit.records import Record, record

DEALS, PLAYERS, SEATS = range(3)
"""What a key is for, so that cards, strategies and seats never share a stream."""

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_PACK = np.array([card for card in range(64) if DECK >> card & 1], np.int8)
_LOW = (1 << 31) - 1


@record
class Stream(Record):
    """A sequence of random numbers, and how many have been used."""

    key: int
    used: int


@kernel
def subkey(key: int, index: int) -> int:
    """64 random bits: number `index` of the stream `key`, fit to be the key of another."""
    bits: Any = np.uint64(key) + np.uint64(index + 1) * _GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return int(np.int64(bits ^ bits >> np.uint64(31)))


@kernel
def below(key: int, index: int, limit: int) -> int:
    """Number `index` of the stream as an unbiased int from 0 to limit - 1, for limit < 2**31."""
    bits = subkey(key, index)
    # Lemire's method: a product whose low part is in the uneven remainder is drawn again.
    product = (bits & _LOW) * limit
    while product & _LOW < limit and product & _LOW < (_LOW + 1) % limit:
        bits = subkey(bits, 0)
        product = (bits & _LOW) * limit
    return product >> 31


@kernel
def shuffle(cards: Any, count: int, key: int) -> None:
    """Puts the first `count` cards of an array in a uniformly random order."""
    for last in range(1, count):
        other = below(key, last, last + 1)
        cards[last], cards[other] = cards[other], cards[last]


@kernel
def shuffle_pack(pack: Any, seed: int, deal_set: int, hand: int) -> int:
    """Fills `pack` with the 52 cards of this deal, and returns the deal's key."""
    for index in range(52):
        pack[index] = _PACK[index]
    key = subkey(subkey(subkey(seed, DEALS), deal_set), hand)
    shuffle(pack, 52, key)
    return key


@kernel
def player_key(seed: int, deal_set: int, rotation: int, player: int) -> int:
    """The key of one strategy's private stream in one game."""
    return subkey(subkey(subkey(subkey(seed, PLAYERS), deal_set), rotation), player)


@jitable
def random_fraction(stream: Stream) -> float:
    """The stream's next number, from 0 up to but not including 1."""
    stream.used += 1
    return (subkey(stream.key, stream.used) & (1 << 53) - 1) / (1 << 53)


@jitable
def random_below(stream: Stream, limit: int) -> int:
    """The stream's next number, from 0 to limit - 1."""
    if not 0 < limit < 1 << 31:
        raise ValueError("random_below() needs a limit from 1 to 2**31 - 1")
    stream.used += 1
    return below(stream.key, stream.used, limit)
