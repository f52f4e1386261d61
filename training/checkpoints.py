"""Runs a training, and saves and tests its weights along the way."""

import time
from pathlib import Path

import numpy as np

from training.league import Opponent
from training.loop import Plan, duel, train

_CHECKPOINT_DIVISORS = (64, 16, 4, 1)


def train_and_save(seed: int, rounds: int, games: int, checkpoints: Path, out: Path) -> None:
    """Writes the checkpoints, with a line on each, and then the final weights."""
    for folder in (checkpoints, out.parent):
        folder.mkdir(parents=True, exist_ok=True)
    stops, previous = {rounds // divisor for divisor in _CHECKPOINT_DIVISORS}, None
    print(f"Training for {rounds:,} rounds from seed {seed}.", flush=True)
    for done, nets in enumerate(train(Plan(rounds), seed), 1):
        if done not in stops:
            continue
        np.savez(checkpoints / f"round-{done}.npz", nets=nets)
        line = f"Round {done:,}, {time.process_time():,.0f} s of CPU: "
        line += f"{duel(nets, Opponent('marjj'), games, seed + done):.1%} against marjj"
        if previous is not None:
            line += f", {duel(nets, previous, games, seed + done):.1%} against the last"
        print(line, flush=True)
        previous = nets
    np.savez(out, nets=nets)
    print(f"Wrote {out}.")
