"""How often a steady team is said to have changed, and how often a decline is found and dated.

python -m benchmarks.weekly_drift [projects a cell] [seed]
"""

import sys

import numpy as np
import pandas as pd

from agreement import Finding, IntervalOptions
from agreement.review.analysis import Analysis
from agreement.review.findings.people import drift_findings
from benchmarks.weekly_teams import FIRST_MONDAY, Decline, WeeklyTeam

TEAMS = {
    # The whole team shares 150 items a week.
    "3 in threes": WeeklyTeam(3, 3),
    "4 in threes": WeeklyTeam(4, 3),
    "5 in threes": WeeklyTeam(5, 3),
    "6 in threes": WeeklyTeam(6, 3),
    "8 in threes": WeeklyTeam(8, 3),
    "3 in pairs": WeeklyTeam(3, 2),
    "5 in pairs": WeeklyTeam(5, 2),
    "8 in pairs": WeeklyTeam(8, 2),
    # Each person does.
    "5 in threes, 150 each": WeeklyTeam(5, 3, items=250),
    "8 in threes, 150 each": WeeklyTeam(8, 3, items=400),
    "5 in pairs, 150 each": WeeklyTeam(5, 2, items=375),
    "8 in pairs, 150 each": WeeklyTeam(8, 2, items=600),
    # One thing differs from "5 in threes".
    "weeks alike, no turnover": WeeklyTeam(5, 3, unrest=0, turnover=False),
    "weeks twice as uneven": WeeklyTeam(5, 3, unrest=2),
    "two labels, 85/15": WeeklyTeam(5, 3, mix=(0.85, 0.15)),
    "five ordered labels": WeeklyTeam(5, 3, mix=(0.1, 0.2, 0.4, 0.2, 0.1), ordered=True),
}


def trials(team: WeeklyTeam, decline: Decline | None, projects: int, seed: int) -> pd.DataFrame:
    """A row for each project. `found` needs the right person, or the team, and a date within two weeks."""
    rng = np.random.default_rng([seed, len(decline or ""), team.people, team.ratings_per_item])
    rows = []
    for _ in range(projects):
        study, onset = team.sample(rng, decline)
        findings = drift_findings(Analysis(study, IntervalOptions()))
        right = [one for one in findings if _is_planted(one, decline)]
        rows.append(
            {
                "week": (onset - FIRST_MONDAY).days // 7 + 1,
                "any": bool(findings),
                "found": any(one.since and abs((one.since - onset).days) <= 14 for one in right),
                "wrong person": any(one.annotators and one not in right for one in findings),
                "team": any(one.code == "team_drift" for one in findings),
            }
        )
    return pd.DataFrame(rows)


def _is_planted(finding: Finding, decline: Decline | None) -> bool:
    return " fell " in finding.evidence and finding.annotators == (() if decline == "team" else ("0",))


def rates(team: WeeklyTeam, projects: int, seed: int) -> dict[str, float]:
    steady, step = trials(team, None, 2 * projects, seed), trials(team, "step", 2 * projects, seed)
    gradual, everyone = trials(team, "gradual", projects, seed), trials(team, "team", projects, seed)
    one_person, is_midway = pd.concat([step, gradual]), step["week"].between(4, 6)
    return {
        "steady": steady["any"].mean(),
        "abrupt, weeks 4-6": step["found"][is_midway].mean(),
        "abrupt, week 3 or 7": step["found"][~is_midway].mean(),
        "gradual": gradual["found"].mean(),
        "wrong person": one_person["wrong person"].mean(),
        "called the team's": one_person["team"].mean(),
        "team's decline": everyone["found"].mean(),
        "put on a person": everyone["wrong person"].mean(),
    }


def main(projects: int = 200, seed: int = 2) -> None:
    table = pd.DataFrame({name: rates(team, projects, seed) for name, team in TEAMS.items()}).T
    print((100 * table).round(1).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
