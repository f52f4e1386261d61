import numpy as np
import pytest

from ginsim.kit import nets


@pytest.mark.parametrize(
    ("name", "activation"),
    [("rectified", lambda sums: np.maximum(sums, 0)), ("sigmoid", lambda s: 1 / (1 + np.exp(-s)))],
)
def test_a_layer_agrees_with_numpy(name, activation):
    random = np.random.default_rng(1)
    layer = np.zeros(1, nets.layer_type(70, 16))[0]
    layer["weights"], layer["bias"] = random.normal(0, 0.3, (70, 16)), random.normal(size=16)
    inputs, out = np.maximum(random.normal(size=70), -0.5).round(), np.zeros(16)
    getattr(nets, name)(layer, inputs, layer["bias"], out)
    assert out == pytest.approx(activation(inputs @ layer["weights"] + layer["bias"]), rel=1e-3)


def test_an_array_that_is_too_short_is_an_error():
    layer = np.zeros(1, nets.layer_type(70, 16))[0]
    with pytest.raises(IndexError):
        nets.rectified(layer, np.zeros(70), layer["bias"], np.zeros(15))
