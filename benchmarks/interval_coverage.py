"""How often 95% intervals hold the true value: `python -m benchmarks.interval_coverage`.

Prints the table in docs/methods.md, and exits with 1 if the smoothed method misses its targets.
"""

import argparse
import itertools
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import track

from agreement.core.estimate import Estimate
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions, Method
from benchmarks.populations import Population

METHODS: tuple[Method, ...] = ("smoothed", "percentile")
ITEMS = (30, 100, 400)
AGREEMENTS = (0.4, 0.6, 0.9)
RARE = (0.94, 0.03, 0.03)
SCALES = (((0.5, 0.5), False), ((0.5, 0.3, 0.1, 0.1), False), (RARE, False), ((0.2,) * 5, True), (RARE, True))
TEAMS = (
    (2, ""),
    (2, "biased"),
    (2, "gaps"),
    (3, "hard_items"),
    (3, "biased"),
    (4, "gaps biased"),
    (5, ""),
    (5, "gaps hard_items"),
)


def cells() -> Iterator[tuple[Population, int]]:
    for (mix, ordered), target, (raters, traits), items in itertools.product(SCALES, AGREEMENTS, TEAMS, ITEMS):
        yield Population(mix, target, raters, ordered, **dict.fromkeys(traits.split(), True)), items


def measured(population: Population, estimator: Estimator) -> Iterator[tuple[str, int | None, Estimate]]:
    """The coefficients that a user would read on such data, overall (no label) and per class."""
    pair = population.raters == 2
    if population.ordered:
        for name in ("cohen_kappa_linear", "cohen_kappa_quadratic") if pair else ("krippendorff_alpha_ordinal",):
            yield name, None, estimator.estimate(name)
        return
    for name in ("cohen_kappa" if pair else "fleiss_kappa", "krippendorff_alpha_nominal"):
        yield name, None, estimator.estimate(name)
        for label, estimate in estimator.per_class(name).items():
            yield name, int(label), estimate


def simulate(numbered_cell: tuple[int, tuple[Population, int]], samples: int) -> list[dict[str, object]]:
    seed, (population, items) = numbered_cell
    rng, truth = np.random.default_rng(seed), cache(population.truth)
    misses = defaultdict(list)
    for sample in range(samples):
        study = population.sample(items, rng)
        for method in METHODS:
            estimator = Estimator(study, IntervalOptions(method=method, seed=sample))
            for name, label, estimate in measured(population, estimator):
                if not estimate.undefined:
                    true = truth(name, label)
                    misses[method, name, estimate.title, label].append((estimate.low > true, estimate.high < true))
    return [
        {
            **{trait: value for trait, value in vars(population).items() if not trait.startswith("_")},
            "items": items,
            "method": method,
            "coefficient": title,
            "scope": "overall" if label is None else "per class",
            "label": label,
            "defined": len(missed),
            "too_high": np.mean(missed, axis=0)[0],
            "coverage": 1 - np.mean(missed, axis=0).sum(),
        }
        for (method, _, title, label), missed in misses.items()
    ]


def table_row(title: str, results: pd.DataFrame) -> str:
    figures = [title, f"{len(results) // len(METHODS):,}"]
    for method in METHODS:
        own = results[results["method"] == method]
        figures += [f"{share:.1%}" for share in (own["coverage"].min(), own["coverage"].mean(), own["too_high"].max())]
    return f"| {' | '.join(figures)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=500, help="simulated batches per cell")
    parser.add_argument("--cells", type=Path, help="write every cell's result to this CSV file")
    arguments = parser.parse_args()
    grid = list(enumerate(cells()))
    with ProcessPoolExecutor() as pool:
        finished = pool.map(partial(simulate, samples=arguments.samples), grid)
        rows = track(finished, "Simulating", len(grid), console=Console(stderr=True))
        results = pd.DataFrame(list(itertools.chain.from_iterable(rows)))
    if arguments.cells:
        results.to_csv(arguments.cells, index=False)

    print("| Coefficient | Cells | Smoothed: worst | mean | too high | Percentile: worst | mean | too high |")
    print("|---" * 8 + "|")
    for (scope, title), group in results.groupby(["scope", "coefficient"]):
        print(table_row(f"{title}, {scope}", group))
    print(table_row("**All**", results))
    coverage = results.loc[results["method"] == "smoothed", "coverage"]
    sys.exit(0 if coverage.min() >= 0.9 and 0.94 <= coverage.mean() <= 0.96 else 1)


if __name__ == "__main__":
    main()
