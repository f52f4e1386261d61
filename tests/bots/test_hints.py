"""The usual mistakes in a strategy get advice."""

import re
from pathlib import Path

import numpy as np
import pytest
from support.runs import bot
from support.tables import stack, table

from ginsim import kit
from ginsim.bots import tracebacks
from ginsim.bots.loading import loader


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda view: list(view.hand), "kit.cards(s)"),
        (lambda view: view.upcard in view.hand, "kit.has(s, card)"),
        (lambda view: len(view.hand), "kit.count(s)"),
        (lambda view: kit.count([view]), "expected a card or its name"),
        (lambda view: np.zeros(52)[kit.parse_card("Js")], "kit.index(card)"),
        (lambda view: (counts := [0] * 52) and counts[kit.parse_card("Js")], "kit.index(card)"),
        (lambda view: kit.deadwood(view.hand - 51), "s & ~kit.mask(card)"),
        (lambda view: kit.deadwood(view), "needs an int as hand, not a View"),
        (lambda view: view.turns, "Did you mean turn?"),
    ],
)
def test_a_mixed_up_set_says_what_to_write(mistake, advice):
    hands = "As 2s 3s 4s 5s 6s 7s 8s 9s Kh", "Ad 2d 3d 4d 5d 6d 7d 8d 9d Kd"
    with pytest.raises((TypeError, ValueError, AttributeError, IndexError)) as raised:
        mistake(stack(table(), *hands, "Kc").views[0])
    assert advice in tracebacks.cause(raised.value)


@pytest.mark.parametrize("mistake", [lambda: np.zeros(10)[12], lambda: [1, 2][5]])
def test_another_index_error_gets_no_advice_on_cards(mistake):
    with pytest.raises(IndexError) as raised:
        mistake()
    assert "kit.index" not in tracebacks.cause(raised.value)


@pytest.mark.parametrize(
    "line", ["np.random.choice([])", "np.random.default_rng(1).integers(0)", "np.stack([])"]
)
def test_an_error_within_numpy_is_placed_at_the_bots_line(line):
    module = loader.read(Path(bot("mine.py", "import numpy as np", knock=line)).resolve())[0]
    with pytest.raises(ValueError) as raised:
        module.knock(None, None)
    assert re.search(rf"mine\.py, line \d+: {re.escape(line)}$", tracebacks.where(raised.value))
