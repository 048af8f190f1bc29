"""Which of two batches is the earlier."""

import re

import numpy as np

from agreement.core.study import Study

_NUMBER = re.compile(r"[0-9]+")
# As in week_9, 2025-w09 or 2025-03-04. In 04-03-2025 the day may come first.
_LEADING_YEAR = re.compile(r"(19|20)[0-9]{2}")


def in_sequence(first: tuple[Study, str], second: tuple[Study, str]) -> tuple[bool, str]:
    """For two studies with their names, in the order of upload: whether the work came in that order, and why."""
    (first_study, first_name), (second_study, second_name) = first, second
    if first_study.times is not None and second_study.times is not None:
        one, other = np.nanmean(first_study.times), np.nanmean(second_study.times)
        if one != other:
            return bool(one < other), "by the dates of the ratings"
    if _NUMBER.sub("", first_name).casefold() == _NUMBER.sub("", second_name).casefold():
        before, after = (_NUMBER.findall(name) for name in (first_name, second_name))
        differing = [(int(one), int(other)) for one, other in zip(before, after, strict=False) if one != other]
        if len(differing) == 1 or (differing and _LEADING_YEAR.fullmatch(before[0])):
            return differing[0][0] < differing[0][1], "by the numbers in their names"
    return True, "only because it was added first: nothing dates the two"
