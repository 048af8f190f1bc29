"""What the simulations of coverage share: drawing the batches, looking again at the lowest cells, and the table."""

import argparse
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import track

from agreement import Study
from agreement.core.estimate import Estimate
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions, Method

TARGET = 0.93
# Among hundreds of cells the lowest are mostly unlucky, so those under this are drawn afresh, many times more.
_DOUBTFUL, _TIMES_MORE = 0.935, 8
_FEWEST_DEFINED = 50


class Team(Protocol):
    def sample(self, items: int, rng: np.random.Generator) -> Study: ...

    def truth(self, name: str, label: str | None) -> float: ...

    def measured(self, estimator: Estimator) -> Iterable[tuple[str | None, Estimate]]:
        """The figures that a user would read, each overall or for a label."""


Cell = tuple[int, Team, int]


def simulate(cell: Cell, samples: int, method: Method, seed: int) -> list[dict[str, object]]:
    number, team, items = cell
    rng, truth = np.random.default_rng([seed, number, samples]), cache(team.truth)
    misses = defaultdict(list)
    for sample in range(samples):
        estimator = Estimator(team.sample(items, rng), IntervalOptions(method=method, resamples=1000, seed=sample))
        for label, estimate in team.measured(estimator):
            if not estimate.undefined:
                true = truth(estimate.name, label)
                misses[estimate.title, label].append((estimate.low > true + 1e-9, estimate.high < true - 1e-9))
    return [
        {
            "cell": number,
            "team": repr(team),
            "items": items,
            "coefficient": f"{title}, {'overall' if label is None else 'per class'}",
            "label": label,
            "batches": len(missed),
            "too_high": np.mean(missed, axis=0)[0],
            "coverage": 1 - np.mean(missed, axis=0).sum(),
        }
        for (title, label), missed in misses.items()
        if len(missed) >= min(_FEWEST_DEFINED, samples)
    ]


def _run(cells: Sequence[Cell], work: Callable[[Cell], list[dict[str, object]]], jobs: int | None) -> pd.DataFrame:
    with ProcessPoolExecutor(jobs) as pool:
        rows = track(pool.map(work, cells), "Simulating", len(cells), console=Console(stderr=True))
        return pd.DataFrame(list(itertools.chain.from_iterable(rows)))


def main(description: str | None, grid: Callable[..., Iterable[tuple[Team, int]]]) -> int:
    """`grid` gives the teams and their numbers of items: those that the method was tuned on, or else `unseen` ones."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--samples", type=int, default=400, help="simulated batches for each team")
    parser.add_argument("--unseen", action="store_true", help="the teams on which nothing was tuned")
    parser.add_argument("--method", default="smoothed", help="such as percentile, to compare with")
    parser.add_argument("--only", default="", help="the teams whose description holds this")
    parser.add_argument("--jobs", type=int, help="by default one for each core")
    parser.add_argument("--cells", type=Path, help="write every cell's result to this CSV file")
    given = parser.parse_args()
    cells = [(number, *cell) for number, cell in enumerate(grid(unseen=given.unseen)) if given.only in repr(cell)]
    work = partial(simulate, method=given.method, seed=int(given.unseen))
    results = _run(cells, partial(work, samples=given.samples), given.jobs)
    doubtful = set(results["cell"][results["coverage"] < _DOUBTFUL]) if given.method == "smoothed" else set()
    if doubtful:
        again = _run(
            [one for one in cells if one[0] in doubtful], partial(work, samples=given.samples * _TIMES_MORE), given.jobs
        )
        results = pd.concat([results[~results["cell"].isin(doubtful)], again])
    if given.cells:
        results.to_csv(given.cells, index=False)

    print("| Coefficient | Cells | Worst | Mean | Too high |\n|---|---|---|---|---|")
    for title, own in [*results.groupby("coefficient"), ("**All**", results)]:
        shares = (own["coverage"].min(), own["coverage"].mean(), own["too_high"].max())
        print(f"| {title} | {len(own):,} | {' | '.join(f'{share:.1%}' for share in shares)} |")
    return int(results["coverage"].min() < TARGET)
