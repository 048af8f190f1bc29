"""How often the 95% interval of an annotator's kappa holds the true value.

python -m benchmarks.annotator_coverage
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from agreement import per_annotator
from benchmarks.people_findings import TEAMS

_INTERVALS, _MANY_ITEMS = 2400, 200_000


def main() -> None:
    rng, held = np.random.default_rng(0), {}
    for name, team in TEAMS.items():
        truth = per_annotator(replace(team, people=team.ratings_per_item, shared=_MANY_ITEMS).sample(rng))[
            "value"
        ].mean()
        for shared in (15, 50, 150):
            batches = (replace(team, shared=shared).sample(rng) for _ in range(_INTERVALS // team.people))
            table = pd.concat(map(per_annotator, batches)).dropna(subset="value")
            held[name, shared] = ((table["low"] <= truth) & (truth <= table["high"])).mean()
    coverage = 100 * pd.Series(held)
    print(coverage.round(1).to_string(), f"mean {coverage.mean():.1f}, worst {coverage.min():.1f}", sep="\n")


if __name__ == "__main__":
    main()
