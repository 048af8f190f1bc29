"""What reviewers answered in their workbooks, held against the decisions and against one another.

An opinion is stored beside the decisions and never overrules one. A decision settles the opinions before it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from agreement.ingest.values.labels import spelling_key
from agreement.review.decisions import Decision

_BETWEEN_NAMES, _BETWEEN_REASONS = ", ", "; "


def by_item(opinions: Iterable[Decision]) -> dict[str, list[Decision]]:
    """Of each reviewer's opinions on an item, the last."""
    latest = {(one.item, spelling_key(one.decided_by)): one for one in opinions}
    grouped = defaultdict(list)
    for one in latest.values():
        grouped[one.item].append(one)
    return dict(grouped)


def conflicts(decisions: Mapping[str, Decision], opinions: Iterable[Decision]) -> dict[str, list[Decision]]:
    """For each item that has been given different labels, who gave which. A decision that stands comes first."""
    found = {}
    for item, given in by_item(opinions).items():
        if standing := decisions.get(item):
            sides = [standing, *(one for one in given if one.number > standing.number and one.label != standing.label)]
        else:
            sides = given
        if len({one.label for one in sides}) > 1:
            found[item] = sides
    return found


def conflict_table(found: Mapping[str, list[Decision]], decisions: Mapping[str, Decision]) -> pd.DataFrame:
    """A row for each side of each conflict."""
    rows = [
        (item, one.decided_by, one.label, one.reason, "yes" if one == decisions.get(item) else "")
        for item, sides in found.items()
        for one in sides
    ]
    return pd.DataFrame(rows, columns=["item", "reviewer", "label", "reason", "stands"], dtype=str)


def seconded(decisions: Mapping[str, Decision], opinions: Iterable[Decision]) -> dict[str, Decision]:
    """Each decision with the names and reasons of the reviewers who have since given the same label."""
    joined = dict(decisions)
    for item, given in by_item(opinions).items():
        if standing := decisions.get(item):
            alike = [standing, *(one for one in given if one.number > standing.number and one.label == standing.label)]
            joined[item] = replace(
                standing,
                decided_by=_BETWEEN_NAMES.join(_distinct(one.decided_by for one in alike)),
                reason=_BETWEEN_REASONS.join(_distinct(one.reason for one in alike)),
            )
    return joined


def _distinct(texts: Iterable[str]) -> Iterable[str]:
    first: dict[str, str] = {}
    for text in filter(None, texts):
        first.setdefault(spelling_key(text), text)
    return first.values()
