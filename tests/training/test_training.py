"""The training program: that it learns, repeats itself, and trains the bot that is shipped."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from support.tables import sums, table

from ginsim import kit
from ginsim.gin.state import HandResult
from strategies._champion_beliefs import BELIEF_NET
from strategies._champion_stakes import ENDINGS
from strategies.champion import NETS
from training import league
from training.__main__ import main
from training.course import Plan, duel, train
from training.learning import belief_loss
from training.lessons import ending_shares
from training.network import Network
from training.optimizer import Soap


def test_the_command_learns_to_beat_simple():
    result = CliRunner().invoke(main, "--rounds 12 --games 20 --out new/nets.npz")
    assert result.exit_code == 0, result.output
    assert "against the last" in result.output
    assert {path.name for path in Path("results/training").iterdir()} == {
        "round-3.npz",
        "round-12.npz",
    }
    assert duel(np.load("new/nets.npz")["nets"], league.Rival("simple"), 400, seed=1) > 0.5


def test_a_seed_fixes_the_weights():
    first, again, other = (next(train(Plan(), seed)).tobytes() for seed in (5, 5, 6))
    assert first == again != other


def test_training_plays_as_the_shipped_bot_does():
    counts = sums(table("champion", "marjj", rules="eaai", seed=3), 100)
    won = counts["players.0.score"] / (2 * counts["games"])
    assert duel(NETS, league.Rival("marjj"), 200, seed=3) == won


def test_the_held_out_bots_are_never_met():
    tables = league.League(np.random.default_rng(1))
    assert {tables.pick()[1].name for _ in range(2000)} == {"", "simple", "marjj"}


@pytest.mark.parametrize("margin", [1, 3, 12, 59])
def test_the_shares_of_an_ending_keep_its_margin(margin):
    result = HandResult(outcome=kit.KNOCK, knocker_deadwood=4, defender_deadwood=4 + margin)
    for player, side in enumerate((1, -1)):
        shares = ending_shares(result, player)
        assert shares.sum() == pytest.approx(1)
        assert shares @ (ENDINGS["side"] * ENDINGS["margin"]) == pytest.approx(side * margin)
        assert set(ENDINGS["outcome"][shares > 0]) == {kit.KNOCK}


def test_gradients_agree_with_finite_differences():
    random = np.random.default_rng(1)
    network = Network(BELIEF_NET, random)
    inputs, truth = random.random((5, len(network.weights[0]))), random.random((5, 8))

    def loss():
        sums = network.forward(inputs)
        return (np.logaddexp(0, sums) - truth * sums).sum()

    gradients = network.gradients(belief_loss(network.forward(inputs), truth))
    for matrix, gradient in zip(network.parameters, gradients, strict=True):
        steepest, before = np.unravel_index(abs(gradient).argmax(), gradient.shape), loss()
        matrix[steepest] += 1e-4
        assert (loss() - before) / 1e-4 == pytest.approx(gradient[steepest], rel=0.02)


def test_the_optimizer_untangles_correlated_inputs():
    random = np.random.default_rng(1)
    inputs = random.normal(size=(200, 1)) + 0.05 * random.normal(size=(200, 6))
    truth, found = random.normal(size=(6, 2)), np.zeros((6, 2), np.float32)
    optimizer = Soap(found)
    for left in np.linspace(1, 0, 400):
        optimizer.step(inputs.T @ inputs @ (found - truth), 0.05 * left)
    assert found == pytest.approx(truth, abs=0.05)
