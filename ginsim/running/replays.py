"""Plays games of a stored run again from its seed, and checks them against its rows."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from ginsim.errors import InputError, RunError
from ginsim.running import tasks
from ginsim.running.executors.execution import Execution
from ginsim.running.messages import Replayed
from ginsim.running.notices import Notices
from ginsim.running.scheduling.runner import setup_of
from ginsim.running.storage.manifest import label
from ginsim.running.storage.run import Run
from ginsim.running.storage.saved_sources import find_sources

MAX_MOVES = 100_000_000
_MOVES_A_TASK = 200_000


def transcript(
    run: Run, matchup: int | None, game: int, hand: int | None, use_saved: bool, debug: bool
) -> dict[str, Any]:
    """One game, or one hand of it, move by move."""
    if matchup is None and len(run.matchups) > 1:
        raise InputError(f"Say which matchup with --matchup:\n{_listing(run)}")
    matchup = _checked_matchup(run, matchup or 0)
    # Format 1 left out the deal set of a fault.
    if all(fault.game != game for fault in run.matchups[matchup].faults):
        _check_games(run, matchup, [game])
    execution = Execution(jobs=1, debug=debug)
    (replayed,) = _replay(run, {matchup: [[game]]}, True, use_saved, execution)
    hands, result = replayed.told, None
    if not replayed.fault:
        hands = [a | b for a, b in zip(_json_rows(replayed, "hands"), hands, strict=True)]
        result = None if run.manifest.experiment.hands else _json_rows(replayed, "games")[0]
    if hand is not None and hand not in range(len(hands)):
        raise InputError(f"Game {game} has hands 0 to {len(hands) - 1}, so no hand {hand}.")
    return {
        "matchup": matchup,
        "game": game,
        "players": [player.name for player in run.manifest.matchups[matchup].players],
        "hands": hands if hand is None else [hands[hand]],
        "result": result,
        "fault": replayed.fault and replayed.fault.model_dump(),
    }


def moves(
    run: Run,
    games: Iterable[int] | int | None,
    matchup: int | None,
    use_saved: bool,
    execution: Execution,
) -> pd.DataFrame:
    """A row for each decision in these games (or all) of this matchup (or each)."""
    if games is not None and not isinstance(games, range):
        games = sorted(set(map(int, games))) if isinstance(games, Iterable) else [int(games)]
    chosen = range(len(run.matchups)) if matchup is None else [_checked_matchup(run, matchup)]
    work, total = {}, 0.0
    for number in chosen:
        tally = run.matchups[number].tally
        numbers: Sequence[int] = range(tally["games"].y) if games is None else games
        if numbers:
            _check_games(run, number, numbers)
            each = 2 * tally["turns"].y / tally["games"].y + 1
            total += each * len(numbers)
            if total > MAX_MOVES:
                raise InputError(
                    f"That is over the limit of {MAX_MOVES:,} decisions at a time. "
                    "Ask for fewer, as in games=range(1000)."
                )
            size = max(int(_MOVES_A_TASK / each), 1)
            work[number] = [numbers[i : i + size] for i in range(0, len(numbers), size)]
    if not work:
        raise InputError("There are no games to replay.")
    frames = []
    for replayed in _replay(run, work, False, use_saved, execution):
        if replayed.fault:
            raise RunError(replayed.fault.message)
        frames.append(_frame(replayed.tables["moves"]))
    return pd.concat(frames, ignore_index=True)


def _replay(
    run: Run,
    work: Mapping[int, Sequence[Sequence[int]]],
    tell: bool,
    use_saved: bool,
    execution: Execution,
) -> Iterator[Replayed]:
    manifest = run.manifest
    if manifest.play_version != run.game.play_version and not manifest.experiment.tables:
        raise InputError(
            f"{run.path} was played by another engine (ginsim {manifest.versions['ginsim']}), "
            "and has no rows to check a replay against."
        )
    keys = {player.strategy for number in work for player in manifest.matchups[number].players}
    for key in keys:
        if not manifest.strategies[key].repeatable:
            raise InputError(f"{key} is not repeatable, so its games can't be played again.")
    # Where there are rows, they show whether anything that matters has changed.
    sources = find_sources(run, keys, use_saved, strict=not manifest.experiment.tables)
    with execution.local(manifest.experiment.timeout, Notices(execution.progress)) as executor:
        futures, forfeits = [], run.forfeits(work)
        for number, parts in work.items():
            setup = setup_of(manifest, sources, number, replay=True)
            needed = list(sources.values())
            known = {forfeit.game: forfeit for forfeit in forfeits[number]}
            for part in parts:
                own = [known[game] for game in part if game in known] if known else []
                futures.append(
                    (executor.submit(tasks.replay_games, needed, setup, part, own, tell), own)
                )
        while futures:
            future, own = futures.pop(0)
            replayed = future.result()
            if tell and own and not replayed.fault:
                name = manifest.matchups[next(iter(work))].players[own[0].player].name
                raise RunError(
                    f"{name} forfeited game {own[0].game} in hand {own[0].hand} ({own[0].cause}), "
                    "but that didn't happen again in the replay."
                )
            if not replayed.fault:
                _compare(run, replayed)
            yield replayed


def _compare(run: Run, replayed: Replayed) -> None:
    """Refuses a replay that is not the game which the run recorded."""
    if not run.manifest.experiment.tables:
        return
    table = run.manifest.experiment.tables[0]
    again = _frame(replayed.tables[table])
    if again.empty:
        return
    first, last = again.iloc[0], again.iloc[-1]
    paths = run.shards(
        table, int(first.matchup), range(int(first.deal_set), int(last.deal_set) + 1)
    )
    if not paths:
        return
    recorded = pd.read_parquet(paths, filters=[("game", "in", again.game.unique())])
    shared = recorded.columns.intersection(again.columns)
    # A column can't take the recorded type if only the replay lacks one of its values.
    if not recorded[shared].equals(again[shared].astype(recorded[shared].dtypes, errors="ignore")):
        cause = "a strategy is not repeatable, or something that it uses has changed"
        if run.manifest.begun_in_format == 1:
            cause += ", or the older ginsim that played it didn't keep Python's meaning"
        if run.manifest.play_version != run.game.play_version:
            cause = f"it was played by another engine (ginsim {run.manifest.versions['ginsim']})"
        raise RunError(f"The replay differs from the rows that the run recorded: {cause}.")


def _frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(*values) if isinstance(values, tuple) else values
            for name, values in columns.items()
        }
    )


def _json_rows(replayed: Replayed, table: str) -> list[dict[str, Any]]:
    frame = _frame(replayed.tables[table]).drop(columns=["matchup", "game"]).convert_dtypes()
    rows: list[dict[str, Any]] = json.loads(frame.to_json(orient="records"))
    return rows


def _checked_matchup(run: Run, matchup: int) -> int:
    if matchup not in range(len(run.matchups)):
        raise InputError(f"There is no matchup {matchup}. This run has:\n{_listing(run)}")
    return matchup


def _check_games(run: Run, matchup: int, games: Sequence[int]) -> None:
    played = run.matchups[matchup].tally["games"].y
    for game in (games[0], games[-1]):
        if not 0 <= game < played:
            has = f"games 0 to {played - 1}" if played else "no finished games"
            raise InputError(f"There is no game {game}: matchup {matchup} has {has}.")


def _listing(run: Run, most: int = 30) -> str:
    lines = [
        f"  {number}: {label([player.name for player in matchup.players], matchup.point)}"
        for number, matchup in enumerate(run.manifest.matchups[:most])
    ]
    rest = [f"  and so on, up to {len(run.matchups) - 1}"] if len(run.matchups) > most else []
    return "\n".join(lines + rest)
