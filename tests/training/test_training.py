"""The training program: that it learns, repeats itself, and trains the bot that is shipped."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from click.testing import CliRunner
from support.tables import sums, table

from ginsim import kit
from ginsim.games.gin.state import HandResult
from ginsim.strategies._champion_beliefs import BELIEF_NET
from ginsim.strategies._champion_stakes import ENDINGS
from ginsim.strategies.champion import NETS
from training import league
from training.__main__ import main
from training.checkpoints import train_and_save
from training.examples import ending_shares
from training.loop import duel
from training.network import Network
from training.optimizer import Soap
from training.trainer import belief_loss

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def apart():
    """Calls functions in a fresh process, whose NumPy keeps to one thread as training's does."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield lambda *call: pool.submit(*call).result()


def test_a_short_training_beats_simple(apart, tmp_path):
    out = tmp_path / "new" / "nets.npz"
    apart(train_and_save, 1, 12, 20, tmp_path / "kept", out)
    assert {path.name for path in (tmp_path / "kept").iterdir()} == {"round-3.npz", "round-12.npz"}
    assert apart(duel, np.load(out)["nets"], league.Opponent("simple"), 400, 1) > 0.5


def test_a_seed_fixes_the_weights(apart, tmp_path):
    weights = []
    for seed in (5, 5, 6):
        apart(train_and_save, seed, 1, 1, tmp_path, tmp_path / "nets.npz")
        weights.append(np.load(tmp_path / "nets.npz")["nets"].tobytes())
    assert weights[0] == weights[1] != weights[2]


def test_training_plays_as_the_shipped_bot_does(apart):
    counts = sums(table("champion", "marjj", rules="eaai", seed=3), 100)
    won = counts["players.0.score"] / (2 * counts["games"])
    assert apart(duel, NETS, league.Opponent("marjj"), 200, 3) == won


def test_the_command_refuses_no_rounds():
    result = CliRunner().invoke(main, "--rounds 0")
    assert result.exit_code == 2
    assert "--rounds" in result.output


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
