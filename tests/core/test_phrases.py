"""Names cut short for charts and buttons."""

import pytest

from agreement.core.phrases import shortened

SAME = "approximately the same meaning, and the second sentence is"


@pytest.mark.parametrize("width", [22, 28, 40])
def test_long_names_stay_apart(width):
    names = [f"{SAME} grammatical", f"{SAME} ungrammatical", "other", *(f"{SAME} {n} times as long" for n in range(12))]
    short = shortened(names, width)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= width
