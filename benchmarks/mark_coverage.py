"""How often 95% intervals on sets, marks and rankings hold the true value: `python -m benchmarks.mark_coverage`.

Prints a table for docs/methods.md, and exits with 1 if a cell is under the target.
"""

import itertools
import sys
from collections.abc import Iterator

from benchmarks import coverage
from benchmarks.marked_teams import KINDS, MarkingTeam

# Shares of slips; raters and label mixes; items.
TUNED_ON = ((0.05, 0.25), ((2, (0.5, 0.5)), (3, (0.7, 0.22, 0.05, 0.03))), (15, 80))
UNSEEN = ((0.12,), ((2, (0.6, 0.2, 0.1, 0.06, 0.04)), (4, (0.9, 0.06, 0.04))), (25, 150))


def cells(*, unseen: bool = False) -> Iterator[tuple[MarkingTeam, int]]:
    shares, teams, sizes = UNSEEN if unseen else TUNED_ON
    for kind, slips, (raters, mix), clustered, items in itertools.product(KINDS, shares, teams, (False, True), sizes):
        yield MarkingTeam(kind, slips, raters, mix, clustered), items


if __name__ == "__main__":
    sys.exit(coverage.main(__doc__, cells))
