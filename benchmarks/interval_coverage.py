"""How often 95% intervals on choices hold the true value: `python -m benchmarks.interval_coverage`.

Prints a table for docs/methods.md, and exits with 1 if a cell is under the target.
"""

import itertools
import sys
from collections.abc import Iterator

from benchmarks import coverage
from benchmarks.populations import Population

RARE = (0.94, 0.03, 0.03)
# Label mixes and whether they are ordered; agreements; raters and their traits; items.
TUNED_ON = (
    (((0.5, 0.5), False), ((0.5, 0.3, 0.1, 0.1), False), (RARE, False), ((0.2,) * 5, True), (RARE, True)),
    (0.4, 0.6, 0.9),
    (
        *((2, traits) for traits in ("", "biased", "gaps")),
        *((3, "hard_items"), (3, "biased"), (4, "gaps biased"), (5, ""), (5, "gaps hard_items")),
    ),
    (30, 100, 400),
)
UNSEEN = (
    (((0.9, 0.1), False), ((0.6, 0.25, 0.1, 0.05), False), ((0.1, 0.2, 0.4, 0.3), True), ((0.85, 0.1, 0.05), True)),
    (0.5, 0.8),
    ((2, "hard_items"), (3, "gaps"), (4, "hard_items biased"), (7, "gaps")),
    (20, 60, 200),
)


def cells(*, unseen: bool = False) -> Iterator[tuple[Population, int]]:
    scales, targets, teams, sizes = UNSEEN if unseen else TUNED_ON
    for (mix, ordered), target, (raters, traits), items in itertools.product(scales, targets, teams, sizes):
        yield Population(mix, target, raters, ordered, **dict.fromkeys(traits.split(), True)), items


if __name__ == "__main__":
    sys.exit(coverage.main(__doc__, cells))
