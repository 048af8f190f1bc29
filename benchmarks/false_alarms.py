"""How often uneven but honest and steady teams are suspected of copying, drift or a slip.

python -m benchmarks.false_alarms [batches a cell] [seed]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from agreement import IntervalOptions
from agreement.review.analysis import Analysis
from agreement.review.findings.people import about_people
from benchmarks.teams import Team

_MIXES = {"even": (0.25,) * 4, "70/20/10": (0.7, 0.2, 0.1), "95/5": (0.95, 0.05)}
_DESIGNS = {
    "3 on every item": partial(Team, 3, 3, shared=1000),
    "5 on every item": partial(Team, 5, 5, shared=600),
    "12 in pairs": partial(Team, 12, 2, shared=300),
    "12 in rotating pairs": partial(Team, 12, 2, shared=300, rotating=True),
    "12 in rotating threes": partial(Team, 12, 3, shared=300, rotating=True),
    "40 in fives": partial(Team, 40, 5),
}
# The usual chance of knowing an item, and how far people differ. Among careful people, one or two are careless.
_SKILLS = {"low": (0.5, 1.0), "high": (0.9, 1.0), "careful": (0.99, 2.0)}
TEAMS = {
    (design, mix, level): team(shares, skill, skill_spread=spread, difficulty_spread=1.5, blind_guesses=True)
    for design, team in _DESIGNS.items()
    for mix, shares in _MIXES.items()
    for level, (skill, spread) in _SKILLS.items()
}
# People here do differ in skill, so to call one weak is no false alarm.
_FALSE = {
    "copying": {"copied_answers"},
    "drift": {"annotator_drift", "team_drift"},
    "other": {"swapped_labels", "one_label_annotator", "implausible_speed"},
}


def rates(team: Team, batches: int, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    raised = [{one.code for one in about_people(Analysis(team.sample(rng), IntervalOptions()))} for _ in range(batches)]
    groups = _FALSE | {"any": set().union(*_FALSE.values())}
    return {name: float(np.mean([bool(found & codes) for found in raised])) for name, codes in groups.items()}


def main(batches: int = 500, seed: int = 0) -> None:
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(partial(rates, batches=batches, seed=seed), TEAMS.values()))
    table = 100 * pd.DataFrame(rows, pd.MultiIndex.from_tuples(TEAMS, names=["team", "labels", "skill"]))
    print(table.round(1).to_string())
    print(table.groupby("team", sort=False).agg(["mean", "max"]).round(1).to_string())
    print(table.agg(["mean", "max"]).round(1).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
