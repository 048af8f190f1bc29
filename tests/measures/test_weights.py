"""The quick Gamma draws, against SciPy's distribution."""

import numpy as np
import pytest
from scipy import stats

from agreement.measures.weights import gamma_weights, tiny_gamma_weights


@pytest.mark.parametrize(
    ("draw", "shapes"),
    [
        (gamma_weights, [1, 1]),
        (gamma_weights, [1, 3, 500]),
        (gamma_weights, [100, 5000]),
        (tiny_gamma_weights, [0.01, 0.2, 0.75]),
    ],
)
def test_the_draws_follow_gamma(draw, shapes):
    weights = draw(np.array(shapes, dtype=float), 100_001, np.random.default_rng(0))
    assert weights.shape == (100_001, len(shapes))
    for column, shape in zip(weights.T, shapes, strict=True):
        points = stats.gamma.ppf([0.025, 0.25, 0.5, 0.75, 0.975], shape).clip(0.02)
        assert (column[:, None] <= points).mean(axis=0) == pytest.approx(stats.gamma.cdf(points, shape), abs=0.005)
    assert abs(np.corrcoef(weights.T)[0, 1]) < 0.02
