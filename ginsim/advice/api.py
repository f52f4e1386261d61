"""`ginsim.advise`, and the same advice as plain data for the command."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ginsim.advice import tasks
from ginsim.advice.adviser import Adviser, Bot, Pair
from ginsim.advice.query import Query
from ginsim.bots.loading.objects import Origin
from ginsim.errors import InputError, RunError
from ginsim.games.gin.rules import GinRules
from ginsim.games.registry import gin_rules
from ginsim.reporting.text import Json
from ginsim.running.executors.execution import Execution
from ginsim.running.notices import Notices
from ginsim.stats.estimate import flattened

if TYPE_CHECKING:
    import pandas as pd


def advise(subject: Any = None, /, **options: Any) -> "pd.DataFrame":
    """A row for each legal move, best first. `subject` is your cards, or a run or its folder.

    The options are those of the command. For cards: `upcard`, `pile`, `opponent_has`, `taken`,
    `first_upcard`, `score`, `dealer`, `rules` and `set`. For a run: `game`, `hand`, `turn`,
    `matchup` and `use_saved_sources`. For both: `policy`, `opponent`, `samples`, `seed`,
    `timeout` and `debug`. The frame's `attrs` hold the seed and the positions.
    """
    import pandas as pd

    from ginsim.bots.loading.objects import Objects

    objects = Objects()
    for key in ("policy", "opponent"):
        if options.get(key) is not None:
            options[key] = objects.spec(options[key])
    found = analyse(Query.of(getattr(subject, "path", subject), options), objects.sources)
    frame = pd.DataFrame(
        [_row(position, move) for position in found["positions"] for move in position.pop("moves")]
    )
    frame.attrs = found
    return frame.astype({"deadwood": "Int64"})


def analyse(query: Query, objects: Mapping[str, Origin]) -> Json:
    """The seed, and each position of the query with its ranked moves."""
    positions = (_recorded if query.folder else _typed)(query, objects)
    return {"seed": query.seed, "positions": positions}


def _typed(query: Query, objects: Mapping[str, Origin]) -> list[Json]:
    rules, notices = gin_rules(query.rules, query.set), Notices()
    with Execution(jobs=1, debug=query.debug).local(
        query.timeout, notices, 1, objects.values()
    ) as executor:
        import_module("ginsim.advice.ranking")  # While the worker starts.
        adviser = Adviser(executor, rules, notices)
        position = adviser.read(query.typed)
        bots = _playing_on(adviser, query, objects)
        return [adviser.weigh(position, bots, bots, query.seed, query.samples)]


def _recorded(query: Query, objects: Mapping[str, Origin]) -> list[Json]:
    from ginsim.running.scheduling.runner import setup_of
    from ginsim.running.storage.run import Run
    from ginsim.running.storage.saved_sources import find_sources

    run, notices = Run.open(str(query.folder)), Notices()
    gin_rules(run.manifest.experiment.rules, {})
    number = _checked_turn(run, query)
    players = run.manifest.matchups[number].players
    keys = {player.strategy for player in players}
    sources = find_sources(run, keys, query.use_saved_sources, strict=False)
    setup = setup_of(run.manifest, sources, number, replay=True)
    bots = [Bot(e, sources[p.strategy]) for e, p in zip(setup.entrants, players, strict=True)]
    with Execution(jobs=1, debug=query.debug).local(
        query.timeout, notices, 0, objects.values()
    ) as executor:
        rules = GinRules.checked(setup.rules, "rule")
        adviser = Adviser(executor, rules, notices, setup.single_hand)
        assert query.game is not None and query.turn is not None
        where = query.game, query.hand_number, query.turn
        needed = list(sources.values())
        positions = executor.submit(tasks.find_positions, needed, setup, *where).result()
        from_here, found = _playing_on(adviser, query, objects), []
        for position in positions:
            so_far = Pair(bots[position.mover], bots[1 - position.mover])
            advice = adviser.weigh(position, so_far, from_here, query.seed, query.samples)
            found.append({"player": so_far.mover.entrant.name} | advice)
        return found


def _checked_turn(run: Any, query: Query) -> int:
    """The matchup's number, once a replay has matched the run's rows and shown the turn."""
    from ginsim.running.replays import transcript

    assert query.game is not None
    told = transcript(
        run, query.matchup, query.game, query.hand_number, query.use_saved_sources, query.debug
    )
    turns = max((move["turn"] for move in told["hands"][0].get("moves", [])), default=0)
    if query.turn not in range(1, turns + 1):
        if told["fault"] and told["fault"]["hand"] == query.hand_number:
            raise RunError(told["fault"]["message"])
        raise InputError(
            f"Hand {query.hand_number} of game {query.game} has turns 1 to {turns}, "
            f"so no turn {query.turn}."
        )
    return int(told["matchup"])


def _playing_on(adviser: Adviser, query: Query, objects: Mapping[str, Origin]) -> Pair:
    policy = adviser.load(query.policy, objects)
    return Pair(policy, adviser.load(query.opponent, objects) if query.opponent else policy)


def _row(position: Json, move: Json) -> Json:
    row: Json = {key: position[key] for key in ("player", "decision") if key in position}
    for key, value in move.items():
        if key != "played" or "player" in position:
            row[key] = value
    return flattened(row) | {"samples": position["samples"]}
