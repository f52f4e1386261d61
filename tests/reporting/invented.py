"""Runs whose rows are drawn at random from known chances, with no engine behind them."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd

from ginsim.games.registry import GAMES
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.storage.run import Run
from ginsim.running.tally import Sums, Tally

GIN = GAMES["gin"]
OTHER_GAME = replace(
    GIN,
    name="other",
    title="Another rummy",
    outcomes={"went_out": "Went out", "went_rummy": "Went rummy", "dead": "Stock ran out"},
    activities={"melds": "Melds", "calls": "Calls"},
)


class InventedRun(Run):
    """A Run with no ledger. `tables` maps a matchup's names to their chances of winning."""

    game, finished = GIN, True

    def __init__(self, path, tables, sets=100, *, game=GIN, points=None, seed=0, **experiment):
        path.mkdir(parents=True, exist_ok=True)
        kind = "sweep" if points else "tournament" if len(tables) > 1 else "match"
        names = [names for names, _ in tables]
        super().__init__(_manifest(names, points or [{}] * len(tables), kind, experiment), path)
        self.game, self.seconds, self.cpu_seconds = game, 1.5, 2.5
        self.rows = [_played(game, chances, sets, seed) for _, chances in tables]
        for progress, players, rows in zip(self.matchups, names, self.rows, strict=True):
            progress.tally = _tally(game, len(players), *rows)

    def ledger_stamp(self):
        return 0, 0

    def shards(self, table, matchup=None):
        if self.manifest.experiment.record not in ("hands", table):
            return []
        paths = []
        for number in range(len(self.rows)) if matchup is None else [matchup]:
            rows = self.rows[number][table == "games"]
            path = self.path / f"{table}-{number}.parquet"
            if len(rows) and not path.exists():
                rows.assign(matchup=number).to_parquet(path)
            paths += [path] if len(rows) else []
        return paths


def round_robin(elos):
    """The tables of a tournament among bots of these ratings, by name."""
    return [
        ((a, b), (10 ** (elos[a] / 400), 10 ** (elos[b] / 400))) for a, b in combinations(elos, 2)
    ]


def sweep(path, chances, sets=100, **options):
    """A sweep in which the first bot has the given chance at each point."""
    tables = [(("mine", "rival"), (chance, 1 - chance)) for _, chance in chances]
    return InventedRun(path, tables, sets, points=[point for point, _ in chances], **options)


def _manifest(tables, points, kind, changes):
    source = SimpleNamespace(
        compiled=True,
        untried=False,
        repeatable=True,
        bundled=False,
        entry="b.py",
        files={"b.py": "0" * 64},
    )
    matchups = [
        SimpleNamespace(
            players=[SimpleNamespace(name=name, strategy="b", params={}) for name in names],
            point=point,
            rules={"target": 100, "big_gin": True},
        )
        for names, point in zip(tables, points, strict=True)
    ]
    return SimpleNamespace(
        experiment=Experiment.model_construct(kind=kind, **changes),
        matchups=matchups,
        strategies={"b": source},
        rules={"target": 100, "big_gin": True},
        seed=7,
        tuning=None,
        gauntlets=changes.get("gauntlet", []),
        left_out=[],
        versions={"ginsim": "0"},
    )


def _played(game, chances, sets, seed):
    """Rows of hands and of games. The same seed gives every matchup the same luck."""
    random, seats = np.random.default_rng(seed), len(chances)
    number = np.arange(sets * seats)
    winner = np.searchsorted(np.cumsum(chances) / sum(chances), random.random(len(number)))
    lengths = random.integers(2, 8, len(number))
    hands = _hands(game, np.repeat(number, lengths), seats, random)
    games = pd.DataFrame({"deal_set": number // seats, "hands": lengths, "winner": winner})
    for seat in range(seats):
        own = hands["points"].where(hands["winner"].eq(seat).fillna(False), 0)
        games[f"points_{seat}"] = np.bincount(hands["game"], own).astype(int)
        games[f"total_{seat}"] = games[f"points_{seat}"] + 100 * (winner == seat) * (game is GIN)
    return hands, games


def _hands(game, number, seats, random):
    def drawn(least, most):
        return random.integers(least, most, len(number))

    outcome = pd.Series(np.array(list(game.outcomes))[drawn(0, len(game.outcomes))], dtype=str)
    won = outcome.isin(game.winning_outcomes)
    hands = pd.DataFrame(
        {"deal_set": number // seats, "game": number, "outcome": pd.Categorical(outcome)}
    )
    hands["dealer"], hands["turns"] = drawn(0, seats), drawn(1, 30)
    hands["winner"] = pd.Series(drawn(0, seats), dtype="Int8").where(won)
    hands["points"] = drawn(1, 60) * won
    if game is GIN:
        hands["knocker"] = hands["winner"].mask(outcome == "undercut", 1 - hands["winner"])
        knocked = outcome.isin(["knock", "undercut"])
        hands["knocker_deadwood"] = pd.Series(drawn(1, 11) * knocked, dtype="Int8").where(won)
    return hands


def _tally(game, seats, hands, games):
    def by_set(rows, values):
        return np.bincount(rows["deal_set"], np.broadcast_to(values, len(rows))).astype(int)

    outcomes = {name: (hands["outcome"] == name).to_numpy() for name in game.outcomes}
    counts = {"hands": by_set(hands, 1), "games": by_set(games, 1)}
    counts["turns"] = by_set(hands, hands["turns"])
    counts |= {f"outcomes.{name}": by_set(hands, rows) for name, rows in outcomes.items()}
    mean_total = games.filter(like="total_").to_numpy().mean(axis=1)
    for seat in range(seats):
        own, won = f"players.{seat}", hands["winner"].to_numpy(int, na_value=-1) == seat
        counts[f"{own}.score"] = by_set(games, 2 * (games["winner"] == seat))
        counts[f"{own}.margin"] = by_set(games, 2 * (games[f"total_{seat}"] - mean_total))
        counts[f"{own}.net"] = by_set(games, seats * (games[f"total_{seat}"] - mean_total))
        counts[f"{own}.points"] = by_set(games, games[f"points_{seat}"])
        counts |= {f"{own}.won.{name}": by_set(hands, won & outcomes[name]) for name in outcomes}
        counts |= {f"{own}.{name}": by_set(hands, won) for name in game.activities}
    sizes, scores = counts["hands"], counts["players.0.score"]

    def looks(players):
        by_player = [counts[f"players.{player}.score"] for player in players]
        return {
            start + 20: [
                count
                for own in by_player
                for count in np.bincount(own[start : start + 20], minlength=2 * seats + 1).tolist()
            ]
            for start in range(0, len(scores), 20)
        }

    return Tally(
        deal_sets=len(sizes),
        counts={name: Sums(y.sum(), y @ y, y @ sizes) for name, y in counts.items()},
        blocks=np.bincount(np.arange(len(scores)) % 256, scores, 256 * bool(len(scores))).tolist(),
        looks=looks([0]),
        other_looks=looks(range(1, seats)) if seats > 2 else {},
    )
