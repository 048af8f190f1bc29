import pytest
from helpers import study_of

from agreement.review.sequence import NOTHING_DATES_THEM, in_sequence

STUDY = study_of({"x": "ab", "y": "ab"})


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("week_9", "week_10"), ("2024-12-30", "2025-01-02"), ("export_30-12-2024", "export_2-1-2025")],
)
def test_names_settle_the_order_whichever_was_added_first(earlier, later):
    assert in_sequence((STUDY, earlier), (STUDY, later))[0]
    assert not in_sequence((STUDY, later), (STUDY, earlier))[0]


def test_a_day_and_a_month_that_could_be_either_settle_nothing():
    assert in_sequence((STUDY, "3-4-2025"), (STUDY, "4-3-2025")) == (True, NOTHING_DATES_THEM)
