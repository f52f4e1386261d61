"""The command that trains the champion and writes its weights."""

from pathlib import Path

import click

from ginsim.bots.naming.paths import BUNDLED
from training.checkpoints import train_and_save
from training.loop import DECISIONS_A_ROUND, Plan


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
    default=BUNDLED / "champion.npz",
    show_default="the bundled champion's",
    help="The file for the final weights.",
)
def main(seed: int, rounds: int, games: int, checkpoints: Path, out: Path) -> None:
    """Trains the champion from nothing. Each checkpoint plays marjj and the checkpoint before."""
    train_and_save(seed, rounds, games, checkpoints, out)


if __name__ == "__main__":
    main()
