"""Tells ordered lists, such as rankings or a tag for each word, from sets of labels."""

from collections.abc import Sequence
from dataclasses import replace

from agreement.ingest.clean.counted import Counted
from agreement.ingest.values import headers
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import spelling_key
from agreement.kinds.sets import LabelSets

_ORDER_WORDS = frozenset({"rank", "ranks", "ranked", "ranking", "rankings", "ordering"})
# One label ticked twice is a slip. In this share of the different answers, it is how they are meant.
_SHARE_WITH_REPEATS = 0.2
# People may list the same few labels in different orders and mean nothing by it.
_FEWEST_MEMBERS_IN_ALL = 12
_READ_IN_ORDER = (
    "The answers look like ordered lists, so two match only if they have the same members in the same order. "
    "If the order means nothing, set the scale to multilabel."
)


def keep_order(counted: Counted) -> Counted:
    """Ordered lists in a table are rewritten, so that nothing later takes them for sets."""
    export, distinct = counted.merged.export, counted.coded("answer")[1]
    if counted.options.scale == LabelSets.scale or counted.question in export.kinds or not export.mappings:
        return counted
    if not distinct.str.contains(SET_SEPARATOR, regex=False).any():
        return counted
    if not _are_in_order(counted.question, list(distinct), len(counted.answers)):
        return counted
    rewritten = counted.answers["answer"].map({answer: in_order(answer) for answer in distinct})
    return replace(counted.with_column("answer", rewritten), is_in_order=True).warning(_READ_IN_ORDER)


def _are_in_order(question: str, distinct: Sequence[str], answers: int) -> bool:
    lists = [list(map(spelling_key, answer.split(SET_SEPARATOR))) for answer in distinct if answer.strip()]
    if not any(members[1:] for members in lists):
        return False
    if not _ORDER_WORDS.isdisjoint(headers.words(question)):
        return True
    if sum(len(set(members)) < len(members) for members in lists) > _SHARE_WITH_REPEATS * len(lists):
        return True
    # Each choice of members comes in several orders, and nobody ever gives more or fewer.
    orders, choices = set(map(tuple, lists)), set(map(frozenset, lists))
    is_one_length = len(set(map(len, lists))) == 1
    is_reordered = len(orders) > len(choices) and (len(choices) == 1 or _never_overlap(choices))
    return is_one_length and is_reordered and answers * len(lists[0]) >= _FEWEST_MEMBERS_IN_ALL


def _never_overlap(choices: set[frozenset[str]]) -> bool:
    """As when each item has its own candidates to be ranked."""
    return len(choices) > 2 and sum(map(len, choices)) == len(frozenset().union(*choices))


def in_order(answer: str) -> str:
    return ", then ".join(member.strip() for member in answer.split(SET_SEPARATOR))
