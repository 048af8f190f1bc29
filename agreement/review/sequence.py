"""Which of two batches is the earlier."""

import re

import numpy as np

from agreement.core.study import Study

_NUMBER = re.compile(r"[0-9]+")
# As in week_9, 2025-w09 or 2025-03-04. In 04-03-2025 the day may come first.
_YEAR = re.compile(r"(19|20)[0-9]{2}")
NOTHING_DATES_THEM = "only because it was added first: nothing dates the two"


def in_sequence(first: tuple[Study, str], second: tuple[Study, str]) -> tuple[bool, str]:
    """For two studies with their names, in the order of upload: whether the work came in that order, and why."""
    (first_study, first_name), (second_study, second_name) = first, second
    if first_study.ratings.times is not None and second_study.ratings.times is not None:
        first_time, second_time = np.nanmean(first_study.ratings.times), np.nanmean(second_study.ratings.times)
        if first_time != second_time:
            return bool(first_time < second_time), "by the dates of the ratings"
    if _NUMBER.sub("", first_name).casefold() == _NUMBER.sub("", second_name).casefold():
        before, after = (_NUMBER.findall(name) for name in (first_name, second_name))
        differing = [(int(one), int(other)) for one, other in zip(before, after, strict=False) if one != other]
        years = [(one, other) for one, other in differing if _YEAR.fullmatch(str(one)) and _YEAR.fullmatch(str(other))]
        if years or len(differing) == 1 or (differing and _YEAR.fullmatch(before[0])):
            one, other = (years or differing)[0]
            return one < other, "by the numbers in their names"
    return True, NOTHING_DATES_THEM
