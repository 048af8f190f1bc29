"""How often a steady team is said to have changed, and how often a decline is found and dated.

python -m benchmarks.weekly_drift [projects a cell] [seed]
"""

import sys

import numpy as np
import pandas as pd

from agreement import Finding, IntervalOptions
from agreement.review.analysis import Analysis
from agreement.review.findings.people import drift_findings
from benchmarks.weekly_teams import Decline, WeeklyTeam

# Above the blank line each person shares 150 items a week, and below it the whole team does.
TEAMS = {
    "3 on every item": WeeklyTeam(3, 3),
    "5 on every item": WeeklyTeam(5, 5),
    "5 on every item, ordered": WeeklyTeam(5, 5, mix=(0.1, 0.2, 0.4, 0.2, 0.1), ordered=True),
    "5 on every item, 85/15": WeeklyTeam(5, 5, mix=(0.85, 0.15)),
    "5 on every item, twice the unrest": WeeklyTeam(5, 5, unrest=2),
    "6 in threes": WeeklyTeam(6, 3, items=300),
    "12 in pairs": WeeklyTeam(12, 2, items=900),
    "3 on every item, 26 weeks": WeeklyTeam(3, 3, weeks=26),
    "5 in threes, 90 each": WeeklyTeam(5, 3),
    "5 in threes, calm": WeeklyTeam(5, 3, unrest=0, turnover=False),
    "6 in threes, calm": WeeklyTeam(6, 3, unrest=0, turnover=False),
    "4 in pairs, 75 each": WeeklyTeam(4, 2),
    "8 in threes, 56 each": WeeklyTeam(8, 3),
    "12 in pairs, 25 each": WeeklyTeam(12, 2),
    "12 in threes, 38 each, 52 weeks": WeeklyTeam(12, 3, weeks=52),
}


def _trials(team: WeeklyTeam, decline: Decline | None, projects: int, seed: int) -> pd.DataFrame:
    rng, rows = np.random.default_rng([seed, len(decline or ""), team.people, team.ratings_per_item]), []
    for _ in range(projects):
        study, onset = team.sample(rng, decline)
        findings = drift_findings(Analysis(study, IntervalOptions()))
        right = [one for one in findings if _is_planted(one, decline)]
        rows.append(
            {
                "any": bool(findings),
                "found": bool(right),
                "dated": any(one.since and abs((one.since - onset).days) <= 14 for one in right),
                "team": any(one.code == "team_drift" for one in findings),
                "accused": any(one.annotators and one not in right for one in findings),
            }
        )
    return pd.DataFrame(rows)


def _is_planted(finding: Finding, decline: Decline | None) -> bool:
    return "fell" in finding.evidence and finding.annotators == (() if decline == "team" else ("0",))


def false_alarms(team: WeeklyTeam, projects: int, seed: int) -> float:
    return float(_trials(team, None, projects, seed)["any"].mean())


def power(team: WeeklyTeam, decline: Decline, projects: int, seed: int) -> "pd.Series[float]":
    """The shares of projects in which it is found, is also dated to within two weeks, and someone is wrongly named."""
    return _trials(team, decline, projects, seed)[["found", "dated", "accused", "team"]].mean()


def main(projects: int = 300, seed: int = 1) -> None:
    declines: tuple[Decline, ...] = ("step", "gradual", "team")
    rows = {
        name: pd.concat(
            {"steady": pd.Series({"any": false_alarms(team, 2 * projects, seed)})}
            | {decline: power(team, decline, projects, seed) for decline in declines}
        )
        for name, team in TEAMS.items()
    }
    print((100 * pd.DataFrame(rows).T).round(1).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
