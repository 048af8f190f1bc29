"""How often each cause is reported where there is none, how often a planted one is found, and its interval's coverage.

python -m benchmarks.causes [batches a cell] [seed]
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from agreement import IntervalOptions, Study
from agreement.review.analysis import Analysis
from agreement.review.causes import TITLES, Causes
from benchmarks.cause_teams import HARD_SOURCE, HARD_WORD, CauseTeam

_EVEN, _SKEWED, _RARE, _STARS = (0.25,) * 4, (0.7, 0.2, 0.1), (0.9, 0.1), (0.05, 0.1, 0.15, 0.3, 0.4)
TEAMS = {
    "2 people, skewed": CauseTeam(2, 2, _SKEWED),
    "2 people, skewed, blind": CauseTeam(2, 2, _SKEWED, blind_guesses=True),
    "4 on every item, 300 items": CauseTeam(4, 4, _EVEN, 300),
    "6 on every item, rare label": CauseTeam(6, 6, _RARE),
    "6 on every item, rare label, blind": CauseTeam(6, 6, _RARE, blind_guesses=True),
    "6 in threes, skewed, skill 0.65": CauseTeam(6, 3, _SKEWED, skill=0.65),
    "12 in pairs": CauseTeam(12, 2, _EVEN, 2000),
    "12 in pairs, skewed, blind": CauseTeam(12, 2, _SKEWED, 2000, blind_guesses=True),
    "8 in threes, ordered, blind": CauseTeam(8, 3, _STARS, ordered=True, blind_guesses=True),
    "6 in threes, each text five times": CauseTeam(6, 3, _EVEN, copies=5),
    "60 in fives, skewed": CauseTeam(60, 5, _SKEWED, 2000),
}


def causes_of(study: Study) -> Causes:
    return Analysis(study, IntervalOptions(resamples=100)).causes


def is_found(causes: Causes, planted: str) -> bool:
    """It must name what was planted."""
    match planted:
        case "camps":
            sides = [{int(name) % 2 for name in group} for group in causes.camps.groups] if causes.camps else []
            return sorted(map(sorted, sides)) == [[0], [1]]
        case "strictness":
            named = [one.facts["annotator"] for one in causes.strictness.causes] if causes.strictness else []
            return "0" in named or (named == ["1"] and len(set(causes.strictness.leans["annotator"])) == 2)  # type: ignore[union-attr]
        case "hard_words":
            return any(one.facts["term"] == HARD_WORD for one in causes.words)
        case "hard_slice":
            return any(HARD_SOURCE in one.subject for one in causes.slices)
        case "merge_would_help":
            return any(one.cause.code == planted and one.labels == ("a", "b") for one in causes.better_schemes)
    return any(one.cause.code == planted and list(one.labels) == sorted(one.labels) for one in causes.better_schemes)


def false_alarms(team: CauseTeam, batches: int, seed: int) -> dict[str, float]:
    rng, found = np.random.default_rng(seed), Counter[str]()
    for _ in range(batches):
        codes = {one.code for one in causes_of(team.sample(rng)).found}
        found.update([*codes, *(["any"] if codes else [])])
    return {code: found[code] / batches for code in (*TITLES, "any")}


def detections(team: CauseTeam, batches: int, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    return {
        code: sum(is_found(causes_of(team.sample(rng, code)), code) for _ in range(batches)) / batches
        for code in TITLES
        if team.can_hold(code)
    }


def coverage(code: str, batches: int, seed: int) -> float:
    """One team labels a great many items, which gives the cause's true size. Batches are drawn from those."""
    rng = np.random.default_rng(seed)
    whole = CauseTeam(6, 3, _EVEN, 100_000).sample(rng, code)
    truth = next(one for one in causes_of(whole).found if one.code == code)
    covered = []
    for _ in range(batches):
        batch = whole.keep_ratings((rng.random(whole.n_items) < 0.006)[whole.ratings.item_codes])
        alike = [one.size for one in causes_of(batch).found if one.subject == truth.subject]
        covered += [size.low <= truth.size.value <= size.high for size in alike]
    return float(np.mean(covered))


if __name__ == "__main__":
    batches, seed = (int(sys.argv[place]) if sys.argv[place:] else usual for place, usual in ((1, 400), (2, 0)))
    with ProcessPoolExecutor() as pool:
        for rates, number in ((false_alarms, batches), (detections, batches // 2)):
            rows = pool.map(partial(rates, batches=number, seed=seed), TEAMS.values())
            print(rates.__name__, (100 * pd.DataFrame(rows, list(TEAMS))).round(1).to_string(), sep="\n", flush=True)
        shares = pool.map(partial(coverage, batches=batches, seed=seed), TITLES)
        print("coverage", (100 * pd.Series(list(shares), list(TITLES))).round(1).to_string(), sep="\n")
