"""Draws that are kept for the next question must be those that it would have drawn."""

import numpy as np
import pytest

from agreement.measures.weights import last_tiny_gamma_weights, tiny_gamma_weights


@pytest.mark.parametrize(("seed", "resamples", "mass"), [(0, 100, 0.1), (1, 100, 0.1), (0, 200, 0.1), (0, 100, 0.2)])
def test_kept_draws_equal_fresh_ones(seed: int, resamples: int, mass: float) -> None:
    sides = np.full((2, 3), mass)
    last_tiny_gamma_weights(np.full((2, 3), 0.1), 100, np.random.default_rng(0))
    rng = np.random.default_rng(seed)
    fresh = [tiny_gamma_weights(side, resamples, rng) for side in sides]
    np.testing.assert_array_equal(last_tiny_gamma_weights(sides, resamples, np.random.default_rng(seed)), fresh)
