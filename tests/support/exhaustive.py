"""Gin rummy's melding by brute force, on cards as text. It shares nothing with the engine."""

import csv
from itertools import combinations
from pathlib import Path

RANKS, SUITS = "A23456789TJQK", "cdhs"
PACK = [rank + suit for suit in SUITS for rank in RANKS]


def rows(name):
    with (Path(__file__).parents[1] / "data" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def value(cards):
    return sum(min(RANKS.index(card[0]) + 1, 10) for card in cards)


def is_meld(cards):
    ranks = sorted(RANKS.index(card[0]) for card in cards)
    in_sequence = ranks == list(range(ranks[0], ranks[0] + len(ranks)))
    is_run = in_sequence and len({card[1] for card in cards}) == 1
    return len(cards) >= 3 and (is_run or len(set(ranks)) == 1)


def arrangements(cards):
    """Every way to put down disjoint melds, as (melds, loose cards)."""
    cards = sorted(cards)
    melds = [
        frozenset(group)
        for key in (0, 1)
        for name in {card[key] for card in cards}
        for size in range(3, 12)
        for group in combinations([card for card in cards if card[key] == name], size)
        if is_meld(group)
    ]

    def extend(chosen, loose, rest):
        yield chosen, loose
        for index, meld in enumerate(rest):
            if meld <= loose:
                yield from extend([*chosen, meld], loose - meld, rest[index + 1 :])

    return extend([], frozenset(cards), melds)


def deadwood(cards):
    return min(value(loose) for _, loose in arrangements(cards))


def after_layoffs(loose, melds):
    """The least value left after laying cards off one at a time, in any order."""
    least = value(loose)
    for card in loose:
        for index, meld in enumerate(melds):
            if is_meld(meld | {card}):
                grown = [*melds[:index], meld | {card}, *melds[index + 1 :]]
                least = min(least, after_layoffs(loose - {card}, grown))
    return least


def defence(cards, knocker_melds):
    melds = [frozenset(meld) for meld in knocker_melds]
    return min(after_layoffs(loose, melds) for _, loose in arrangements(cards))
