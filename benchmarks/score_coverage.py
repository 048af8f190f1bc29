"""How often 95% intervals hold the truth on continuous scores: `python -m benchmarks.score_coverage`."""

import itertools
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import agreement
from agreement.core.ratings import Ratings
from agreement.kinds.scores import single_labels
from agreement.measures.estimates import Estimator
from benchmarks.simulated import study_around

SAMPLES = 1000
COEFFICIENTS = ("icc_2_1", "krippendorff_alpha_interval")
# The true value, the items and the raters.
CELLS = list(itertools.product((0.5, 0.8, 0.98), (30, 100, 400), (2, 4)))


def sample(truth: float, items: int, raters: int, rng: np.random.Generator) -> agreement.Study:
    """Each score is the item's own value plus normal noise, in shares that make both coefficients `truth`."""
    scores = rng.normal(size=(items, 1)) * truth**0.5 + rng.normal(size=(items, raters)) * (1 - truth) ** 0.5
    values, codes = np.unique(scores, return_inverse=True)
    item_codes, annotator_codes = np.indices(scores.shape).reshape(2, -1)
    ratings = Ratings(
        kind=single_labels("interval", tuple(map(str, values)), tuple(values)),
        n_items=items,
        annotators=tuple(map(str, range(raters))),
        item_codes=item_codes,
        annotator_codes=annotator_codes,
        label_codes=codes.ravel(),
    )
    return study_around(ratings)


def coverage(cell: tuple[float, int, int]) -> list[float]:
    rng, held = np.random.default_rng(CELLS.index(cell)), []
    for seed in range(SAMPLES):
        estimator = Estimator(sample(*cell, rng), agreement.IntervalOptions(seed=seed))
        held.append([one.low <= cell[0] <= one.high for one in map(estimator.estimate, COEFFICIENTS)])
    return list(np.mean(held, axis=0))


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        results = np.array(list(pool.map(coverage, CELLS)))
    for name, shares in zip(COEFFICIENTS, results.T, strict=True):
        print(f"{name}: worst {shares.min():.1%}, mean {shares.mean():.1%}")
