"""The command that trains the champion and writes its weights."""

import time
from pathlib import Path

import click
import numpy as np

from training.course import DECISIONS_A_ROUND, Plan, duel, train
from training.league import STRATEGIES, Rival

_CHECKPOINT_DIVISORS = (64, 16, 4, 1)


@click.command(context_settings={"show_default": True})
@click.option(
    "--seed", type=click.IntRange(0, 1 << 62), default=1, help="Fixes the whole training."
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    default=Plan().rounds,
    help=f"Rounds of play and study, of about {DECISIONS_A_ROUND:,} decisions each.",
)
@click.option(
    "--games", type=click.IntRange(1), default=10_000, help="Games in each match of a checkpoint."
)
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path("results", "training"),
    help="The folder for the weights along the way.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=STRATEGIES / "champion.npz",
    show_default="the bundled champion's",
    help="The file for the final weights.",
)
def main(seed: int, rounds: int, games: int, checkpoints: Path, out: Path) -> None:
    """Trains the champion from nothing. Each checkpoint plays marjj and the checkpoint before."""
    for folder in (checkpoints, out.parent):
        folder.mkdir(parents=True, exist_ok=True)
    stops, previous = {rounds // divisor for divisor in _CHECKPOINT_DIVISORS}, None
    click.echo(f"Training for {rounds:,} rounds from seed {seed}.")
    for done, nets in enumerate(train(Plan(rounds), seed), 1):
        if done not in stops:
            continue
        np.savez(checkpoints / f"round-{done}.npz", nets=nets)
        line = f"Round {done:,}, {time.process_time():,.0f} s of CPU: "
        line += f"{duel(nets, Rival('marjj'), games, seed + done):.1%} against marjj"
        if previous is not None:
            line += f", {duel(nets, previous, games, seed + done):.1%} against the last"
        click.echo(line)
        previous = nets
    np.savez(out, nets=nets)
    click.echo(f"Wrote {out}.")


if __name__ == "__main__":
    main()
