"""Bradley-Terry ratings on the Elo scale, with intervals from a bootstrap of the shared deals."""

from collections.abc import Sequence
from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from ginsim.stats import BLOCKS
from ginsim.stats.blocks import Blocks, Floats
from ginsim.stats.comparisons import Edge, holm
from ginsim.stats.estimate import Estimate
from ginsim.stats.intervals import critical_value

ELO_PER_LOGIT = 400 / log(10)
PRIOR = 0.5
"""The wins, and the losses, added to each matchup so that a clean sweep has a finite rating."""

_BATCHES, _BATCH = 10, 100
_NEWTON_STEPS = 100


class Pairing(NamedTuple):
    """A two-player matchup, seen from its first player."""

    first: int
    second: int
    blocks: Blocks
    win_rate: Estimate
    weight: float | None = None
    """The games that it counts for, if not those that it played."""

    @property
    def games(self) -> float:
        """The games that it counts for."""
        return self.weight or self.blocks.games

    @property
    def wins(self) -> float:
        """The first player's share of those."""
        return (self.win_rate.value or 0) * self.games if self.weight else self.blocks.wins


class Ratings(NamedTuple):
    """Each player's rating, and the pairs whose ratings differ after Holm's adjustment."""

    each: list[Estimate]
    ahead: list[Edge]


def elo(win_rate: float) -> float | None:
    """The rating difference at which this win rate is expected; None where it is infinite."""
    return ELO_PER_LOGIT * log(win_rate / (1 - win_rate)) if 0 < win_rate < 1 else None


def elo_difference(win_rate: Estimate, games: float) -> Estimate:
    """How far a player is above its opponent. A clean sweep gets a one-sided bound."""
    difference = win_rate.map(elo)
    if win_rate.value is None or difference.value is not None:
        return difference
    return difference._replace(value=elo(_smoothed(win_rate.value * games, games)))


def rate_players(players: int, pairings: Sequence[Pairing]) -> Ratings:
    """Ratings that average 0, for players linked by pairings with games, one for each pair."""
    if players == 2 and len(pairings) == 1:
        return _head_to_head(pairings[0])
    model = _Model(players, pairings)
    fitted = model.fit(model.wins[None], PRIOR)[0]
    if any(pairing.win_rate.low is None for pairing in pairings):
        return Ratings([Estimate(ELO_PER_LOGIT * value) for value in fitted.tolist()], [])
    samples = _bootstrap(model, pairings, fitted)
    return Ratings(_intervals(model, fitted, samples), _separated(fitted, samples))


def linked(pairs: Sequence[tuple[int, int]]) -> list[int]:
    """The largest group of players that a chain of pairings connects."""
    groups: list[set[int]] = []
    for pair in pairs:
        joined = set(pair).union(*(group for group in groups if not group.isdisjoint(pair)))
        groups = [group for group in groups if group.isdisjoint(pair)] + [joined]
    return max(map(sorted, groups), key=len, default=[])


def _smoothed(wins: float, games: float) -> float:
    return (wins + PRIOR) / (games + 2 * PRIOR)


def _head_to_head(pairing: Pairing) -> Ratings:
    """Two players need no fit: each stands half of their difference from zero."""
    first, second = pairing[:2]
    half = elo_difference(pairing.win_rate, pairing.games).map(lambda gap: gap / 2)
    value, high, low = half.map(lambda gap: 0.0 - gap)
    by_player = {first: half, second: Estimate(value, low, high)}
    ahead = [(first, second)] * half.above(0) + [(second, first)] * half.below(0)
    return Ratings([by_player[0], by_player[1]], ahead)


class _Model:
    """The binomial likelihood of a set of pairings."""

    def __init__(self, players: int, pairings: Sequence[Pairing]) -> None:
        self.players = players
        self.first = np.array([pairing.first for pairing in pairings])
        self.second = np.array([pairing.second for pairing in pairings])
        self.wins = np.array([pairing.wins for pairing in pairings])
        self.games = np.array([pairing.games for pairing in pairings])
        self.signs = np.eye(players)[self.first] - np.eye(players)[self.second]

    def fit(self, wins: Floats, prior: float, start: Floats | float = 0.0) -> Floats:
        """The strengths, in logits, for each row of wins, by Newton's method."""
        strengths = np.zeros((len(wins), self.players)) + start
        games = self.games + 2 * prior
        for _ in range(_NEWTON_STEPS):
            expected = expit(strengths @ self.signs.T)
            slope = (wins + prior - games * expected) @ self.signs
            curvature = self._curvature(games * expected * (1 - expected))
            step = np.linalg.solve(curvature, slope[..., None])[..., 0]
            longest = np.abs(step).max(axis=1, keepdims=True)
            strengths += step / np.maximum(longest, 1)  # A full step can overshoot.
            if longest.max() < 1e-8:
                break
        centred: Floats = strengths - strengths.mean(axis=1, keepdims=True)
        return centred

    def _curvature(self, weights: Floats) -> Floats:
        links = np.zeros((len(weights), self.players, self.players))
        links[:, self.first, self.second] = weights
        links += links.transpose(0, 2, 1)
        # Only differences are identified; the constant holds the mean where it is.
        return np.asarray(links.sum(axis=2)[..., None] * np.eye(self.players) - links + 1)

    def chains(self) -> NDArray[np.bool_]:
        """Whether a chain of games won or drawn leads from one player down to another."""
        leads = np.eye(self.players, dtype=bool)
        leads[self.first, self.second] = self.wins > 0
        leads[self.second, self.first] = self.wins < self.games
        return np.linalg.matrix_power(leads, self.players)


def _bootstrap(model: _Model, pairings: Sequence[Pairing], fitted: Floats) -> Floats:
    """Strengths refitted to resampled blocks.

    Resampling says how the matchups' errors move together. How far each one moves is taken from
    its own interval, which also allows for rare wins, few deals and early stopping.
    """
    errors = np.array([pairing.blocks.errors() for pairing in pairings])
    sizes = np.linalg.norm(errors, axis=1)
    directions = errors / np.where(sizes > 0, sizes, 1)[:, None]
    centres = logit([_smoothed(each.wins, each.games) for each in pairings])
    spreads = np.array(list(map(_spread, pairings)))
    random = np.random.default_rng(0)
    fits = []
    for _ in range(_BATCHES):
        picks = random.multinomial(BLOCKS, np.full(BLOCKS, 1 / BLOCKS), _BATCH)
        unseen = random.standard_normal((_BATCH, len(pairings)))
        shifts = np.where(sizes > 0, picks @ directions.T, unseen)
        wins = expit(centres + spreads * shifts) * (model.games + 2 * PRIOR) - PRIOR
        fits.append(model.fit(wins, PRIOR, fitted))
    return np.concatenate(fits)


def _spread(pairing: Pairing) -> float:
    """The standard error, in logits, that a win rate's interval amounts to."""
    win_rate, games = pairing.win_rate, pairing.blocks.games
    centre = logit(_smoothed((win_rate.value or 0) * games, games))
    arms = [abs(logit(end) - centre) for end in win_rate[1:] if end is not None and 0 < end < 1]
    return float(np.mean(arms)) / critical_value() if arms else 2.0


def _intervals(model: _Model, fitted: Floats, samples: Floats) -> list[Estimate]:
    chains = model.chains()
    core = _core(chains)
    errors = (samples - samples[:, core].mean(axis=1, keepdims=True)).std(axis=0, ddof=1)
    reach = critical_value() * errors
    # Added to many matchups, the prior outweighs the wins of a very weak player. The interval
    # therefore also reaches round the fit in which each player has about one prior in all.
    unshrunk = model.fit(model.wins[None], PRIOR / (model.players - 1), fitted)[0]
    unshrunk += (fitted - unshrunk)[core].mean()
    ends = [fitted, np.minimum(fitted, unshrunk) - reach, np.maximum(fitted, unshrunk) + reach]
    np.fill_diagonal(chains, False)
    has_low, has_high = chains @ core, core @ chains
    return [
        Estimate(value, low if has_low[player] else None, high if has_high[player] else None)
        for player, (value, low, high) in enumerate((ELO_PER_LOGIT * np.array(ends).T).tolist())
    ]


def _core(chains: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The players that errors are measured from: the largest group with finite gaps within it.

    That is everyone, unless some players won or lost every game against the rest. Their distance
    from the rest is unknown, and would blur every interval if it counted in the zero point.
    """
    groups = chains & chains.T
    largest: NDArray[np.bool_] = max(groups, key=np.count_nonzero)
    return largest if largest.sum() > 1 else np.ones_like(largest)


def _separated(fitted: Floats, samples: Floats) -> list[Edge]:
    covariance = np.cov(samples, rowvar=False)

    def differs(pair: Edge, alpha: float) -> bool:
        a, b = pair
        variance = max(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b], 1e-12)
        return bool(fitted[a] - fitted[b] > critical_value(alpha=alpha) * variance**0.5)

    return holm(combinations(np.argsort(-fitted).tolist(), 2), differs)
