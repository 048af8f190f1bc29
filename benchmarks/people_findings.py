"""How often equal annotators are flagged, and how often a planted fault is found.

python -m benchmarks.people_findings [batches a cell]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from agreement import IntervalOptions
from agreement.review.analysis import Analysis
from agreement.review.findings.people import about_people
from benchmarks.teams import FAULTS, Team

_EVEN, _SKEWED, _TWO = (0.25,) * 4, (0.7, 0.2, 0.1), (0.5, 0.5)
TEAMS = {
    "12 in pairs": Team(12, 2, _EVEN),
    "12 in pairs, two labels": Team(12, 2, _TWO),
    "12 in pairs, skewed": Team(12, 2, _SKEWED),
    "12 in threes, hard items": Team(12, 3, _EVEN, hard_items=True),
    "12 in threes, ordered": Team(12, 3, (0.2,) * 5, ordered=True),
    "4 on every item": Team(4, 4, _EVEN),
    "12 on every item, skill 0.65": Team(12, 12, _EVEN, skill=0.65),
    "200 in fives": Team(200, 5, _EVEN),
}


def rates(team: Team, batches: int) -> dict[str, float]:
    rng, found = np.random.default_rng(0), {}
    for fault in (None, *FAULTS):
        hits = bystanders = 0
        for _ in range(batches):
            findings = list(about_people(Analysis(team.sample(rng, fault), IntervalOptions())))
            guilty = {"0", "1"} if fault == "copied_answers" else {"0"} if fault else set()
            hits += any(one.code == fault and "0" in one.annotators for one in findings)
            bystanders += any(set(one.annotators) - guilty for one in findings)
        found[fault or "equal team flagged"] = (hits if fault else bystanders) / batches
        if fault:
            found["bystander, worst"] = max(found.pop("bystander, worst", 0), bystanders / batches)
    return found


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        rows = pool.map(partial(rates, batches=int(sys.argv[1]) if sys.argv[1:] else 500), TEAMS.values())
        print((100 * pd.DataFrame(rows, list(TEAMS))).round(1).to_string())
