"""Dates that matter to a team."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Marker:
    """Something that took effect on a day, such as a new guideline."""

    date: datetime.date
    name: str
