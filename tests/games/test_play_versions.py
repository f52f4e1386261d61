"""Each game's play version stands for the stored rows. Run this file to store those it lacks."""

import hashlib
import json
from functools import cache
from pathlib import Path

import pytest

from ginsim.bots.loading import loader
from ginsim.bots.naming import finding
from ginsim.bots.naming.params import bind
from ginsim.bots.seating import seats
from ginsim.bots.strategy import Strategy
from ginsim.games.registry import GAMES, engine_of, resolve

DATA = Path(__file__).parents[1] / "data" / "play"
STORED = DATA / "rows.json"
STORE = "run `python tests/games/test_play_versions.py`"
SORTED = "with sorted melds"
DEAL_SETS = {"game": 3, "hand": 40}

# Each is: whole games or single hands, the preset, its players, and any changed rules.
MATCHES = [
    *(f"game {preset} simple greedy" for preset in GAMES["gin"].presets),
    "hand standard random eager",
    "hand standard search patient",
    "game standard champion marjj",
    "game oklahoma gin_probe simple",
    "game standard greedy patient next_dealer=winner undercut_on_tie=false",
    "game standard random greedy max_turns=12 max_hands=5",
    *(
        f"game {preset} {players}"
        for preset in GAMES["rummy"].presets
        for players in ("tactician greedy", "greedy random tactician", "rummy_probe greedy random")
    ),
    # Runs of the formats 1 and 2 are replayed and resumed with the order of melds that they had.
    *(f"game {preset} rummy_probe greedy random {SORTED}" for preset in GAMES["rummy"].presets),
    "hand rummy greedy tactician random greedy tactician greedy",
    "hand rum500 tactician greedy random greedy seat_order=shuffled",
    "game rummy greedy tactician random call_rummy=true melds_per_turn=1 must_discard=true",
    "game rummy random greedy reshuffle=false max_restocks=3 max_turns=90 max_hands=4",
]


@cache
def strategy(game, name):
    path = finding.bundled(GAMES[game]).get(name, DATA / f"{name}.py")
    return Strategy(name, loader.read(path)[0], engine_of(GAMES[game]))


def play(match):
    """The match's game, and its count of hands with a digest of all of its rows."""
    unit, preset, *words = match.removesuffix(SORTED).split()
    names = [word for word in words if "=" not in word]
    changes = {"seat_order": "as_named"} if preset in GAMES["rummy"].presets else {}
    game, rules = resolve(preset, changes | dict(word.split("=") for word in words if "=" in word))
    engine = engine_of(game)(rules, len(names), 1, unit == "hand")
    engine.table.public.melds_sorted = match.endswith(SORTED)
    for position, name in enumerate(names):
        bot, compiled = strategy(game.name, name), name in finding.bundled(game)
        seats.seat(engine, position, bot, bind(name, bot.params, {}), compiled)
    batch = engine.play(engine.new_buffers(), range(DEAL_SETS[unit]))
    game_columns = set(batch.games.dtype.names) - {"forfeited_by"}
    tables = (batch.hands, engine.hand_columns), (batch.games, game_columns)
    rows = [{name: values(table[name], len(names)) for name in keys} for table, keys in tables]
    digest = hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()
    return game, f"{len(batch.hands)} hands, {digest[:16]}"


def values(column, players):
    return (column if column.ndim == 1 else column[:, :players]).tolist()


def rows_of(stored, game):
    return stored.setdefault(game.name, {}).setdefault(str(game.play_version), {})


@pytest.mark.parametrize("match", MATCHES)
def test_play_changes_only_with_the_play_version(match):
    game, rows = play(match)
    stored = rows_of(json.loads(STORED.read_text()), game)
    assert match in stored, f"Play version {game.play_version} has no rows for this yet: {STORE}."
    assert rows == stored[match], (
        f"The same seed now gives other rows, so older runs of {game.title} must not be resumed. "
        f"If you meant that, raise play_version in {game.name}/rules.py and {STORE}. If you "
        f"changed only a bot's weights, delete its lines from {STORED.name} instead of raising."
    )


def test_every_game_and_preset_is_pinned():
    presets = {preset for game in GAMES.values() for preset in game.presets}
    assert {match.split()[1] for match in MATCHES} == presets


if __name__ == "__main__":
    stored = json.loads(STORED.read_text()) if STORED.exists() else {}
    for match in MATCHES:
        game, rows = play(match)
        rows_of(stored, game).setdefault(match, rows)
    STORED.write_text(json.dumps(stored, indent=2) + "\n", newline="\n")
