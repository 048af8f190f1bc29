"""How often a delivery at the floor is accepted or rejected: `python -m benchmarks.acceptance_risk`.

Prints the first table of risks in docs/acceptance.md, from the bounds that a verdict uses.
"""

import argparse
import itertools
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import track

import agreement
from agreement.acceptance.agreement_clauses import bound_options
from agreement.measures.estimates import Estimator
from benchmarks.populations import Population
from benchmarks.score_coverage import sample as scores

ITEMS = (50, 200, 1000)
FLOORS = (0.6, 0.8)
RARE = (0.9, 0.06, 0.04)
SCALES = {"Two balanced labels": ((0.5, 0.5), False), "90/6/4": (RARE, False), "90/6/4, ordered": (RARE, True)}
TEAMS = ((2, ""), (2, "biased"), (3, "hard_items"), (5, "gaps hard_items"))
Cell = tuple[str, float, int, tuple[int, str]]


def simulate(numbered: tuple[int, Cell], samples: int) -> list[dict[str, object]]:
    """The floor is put a hair above each figure's true value, where accepting is wrong and likeliest."""
    number, (scale, target, items, (raters, traits)) = numbered
    rng, outcomes = np.random.default_rng(number), defaultdict(list)
    options = bound_options(agreement.Terms(), 0)
    mix, ordered = SCALES.get(scale, (RARE, False))
    team = Population(mix, target, raters, ordered, **dict.fromkeys(traits.split(), True))
    truth_of = cache(team.truth)
    for seed in range(samples):
        study = team.sample(items, rng) if scale in SCALES else scores(target, items, raters, rng)
        estimator, headline = Estimator(study, replace(options, seed=seed)), study.headline_choice
        overall = estimator.estimate(headline.name)
        found = {scale: (overall, truth_of(headline.name) if scale in SCALES else target)}
        if scale == "90/6/4":
            rarest = estimator.per_class(headline.class_family).get(
                "2", replace(overall, low=np.nan, high=np.nan, value=np.nan)
            )
            found["The 4% class of 90/6/4"] = rarest, truth_of(headline.class_family, 2)
        for name, (estimate, truth) in found.items():
            floor = truth + 1e-9
            outcomes[name].append((estimate.low >= floor, estimate.value >= floor, estimate.high < floor))
    rates = {name: np.mean(decided, axis=0) for name, decided in outcomes.items()}
    return [
        {"clause": name, "items": items, "by_bound": bound, "by_estimate": point, "rejected": rejected}
        for name, (bound, point, rejected) in rates.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=2000, help="simulated deliveries per cell")
    samples = parser.parse_args().samples
    cells = [
        *itertools.product(SCALES, FLOORS, ITEMS, TEAMS),
        *itertools.product(["Continuous scores"], FLOORS, ITEMS[:2], [(2, ""), (4, "")]),
    ]
    with ProcessPoolExecutor() as pool:
        finished = pool.map(partial(simulate, samples=samples), enumerate(cells))
        rows = track(finished, "Simulating", len(cells), console=Console(stderr=True))
        results = pd.DataFrame(list(itertools.chain.from_iterable(rows)))
    print("| Clause | Items | Accepted by bound: worst | mean | By point estimate: worst | mean | Rejected: worst |")
    print("|---" * 7 + "|")
    groups = [*results.groupby(["clause", "items"], sort=False), (("**All**", ""), results)]
    for (clause, items), group in groups:
        bound, point = group["by_bound"], group["by_estimate"]
        shares = (bound.max(), bound.mean(), point.max(), point.mean(), group["rejected"].max())
        print(f"| {clause} | {items} | {' | '.join(f'{share:.1%}' for share in shares)} |")


if __name__ == "__main__":
    main()
