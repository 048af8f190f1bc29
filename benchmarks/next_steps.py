"""Times for the searches on a million ratings with text, and for dealing 100,000 items among 200 people.

python -m benchmarks.next_steps
"""

import numpy as np

import agreement
from agreement.core.machine import multiply_on_one_core
from agreement.project.view import Selection, View
from benchmarks.cause_teams import CauseTeam
from benchmarks.projects import show, timed

_RUNS = 3


def searches(people: int) -> None:
    times = []
    for seed in range(_RUNS):
        study = CauseTeam(people, 3, (0.5, 0.3, 0.1, 0.1), 333_334).sample(np.random.default_rng(seed), "hard_words")
        view = View(study, Selection(study.name))
        causes = view.causes
        camps, overview = timed(lambda: causes.camps), timed(view.overview)  # noqa: B023
        times.append((overview + camps, camps, timed(lambda: causes.found)))  # noqa: B023
    for title, column in zip(
        ("Overview", "of which camps", "Causes, after that"), zip(*times, strict=True), strict=True
    ):
        show(f"A million ratings by {people} people. {title}", list(column))


def dealing() -> None:
    capacity = {f"person {number}": 600 + 5 * number for number in range(200)}
    gold = {f"gold {number}": "x" for number in range(500)}
    times = [timed(lambda: agreement.assign(range(100_000), capacity, overlap=0.3, gold=gold)) for _ in range(_RUNS)]
    show("Dealing 100,000 items among 200 people, with gold", times)


if __name__ == "__main__":
    multiply_on_one_core()
    dealing()
    searches(10)
    searches(200)
