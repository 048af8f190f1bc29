"""Tells ordered lists, such as rankings or a tag for each word, from sets of labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from agreement.ingest.clean.counted import Counted
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import spelling_key
from agreement.ingest.values.rankings import names_a_ranking, typed_places
from agreement.kinds.rankings import Rankings
from agreement.kinds.sets import LabelSets

# One label ticked twice is a slip. In this share of the different answers, it is how they are meant.
_SHARE_WITH_REPEATS = 0.2
# People may list the same few labels in different orders and mean nothing by it.
_FEWEST_MEMBERS_IN_ALL = 12
_READ_AS_RANKINGS = (
    "The answers were read as rankings, with the best first. If the order means nothing, set the scale to multilabel."
)
_READ_IN_ORDER = (
    "The answers look like ordered lists, so two match only if they have the same members in the same order. "
    "If the order means nothing, set the scale to multilabel."
)


def keep_order(counted: Counted) -> Counted:
    """Ordered lists in a table are rankings. Those that repeat members are rewritten, lest they be taken for sets."""
    export, scale, distinct = counted.merged.export, counted.options.scale, counted.coded("answer")[1]
    if scale in (LabelSets.scale, Rankings.scale) or counted.question in export.kinds or not export.mappings:
        return counted
    has_bars = distinct.str.contains(SET_SEPARATOR, regex=False).any()
    is_free = not (scale or counted.options.order or counted.options.depth)
    is_named = names_a_ranking(counted.question)
    if not has_bars and not (is_free and (is_named or distinct.str.contains("[>→≻]").any())):
        return counted
    lists = [[spelling_key(one) for _, one in typed_places(answer)] for answer in distinct if answer.strip()]
    has_repeats = sum(len(set(members)) < len(members) for members in lists) > _SHARE_WITH_REPEATS * len(lists)
    if not any(members[1:] for members in lists):
        return counted
    if not (is_named or (has_bars and has_repeats) or _are_reordered(lists, len(counted.answers))):
        return counted
    # A choice between two is measured as labels, which corrects for chance.
    if is_free and not has_repeats and any(members[2:] for members in lists):
        ranked = replace(counted, kind=Rankings)
        return ranked.noting(_READ_AS_RANKINGS) if is_named or not has_bars else ranked.warning(_READ_AS_RANKINGS)
    if not has_bars:
        return counted
    rewritten = counted.answers["answer"].map({answer: in_order(answer) for answer in distinct})
    return replace(counted.with_column("answer", rewritten), is_in_order=True).warning(_READ_IN_ORDER)


def _are_reordered(lists: Sequence[list[str]], answers: int) -> bool:
    """Each choice of members comes in several orders, and hardly anybody gives more or fewer."""
    orders, choices = set(map(tuple, lists)), set(map(frozenset, lists))
    ((length, number),) = Counter(map(len, lists)).most_common(1)
    is_one_length = (
        number >= (1 - _SHARE_WITH_REPEATS) * len(lists)
        if len(lists) > _FEWEST_MEMBERS_IN_ALL
        else number == len(lists)
    )
    whole = {choice for choice in choices if len(choice) == length}
    is_reordered = len(orders) > len(choices) and (len(whole) == 1 or _never_overlap(whole))
    return is_one_length and is_reordered and answers * length >= _FEWEST_MEMBERS_IN_ALL


def _never_overlap(choices: set[frozenset[str]]) -> bool:
    """As when each item has its own candidates to be ranked."""
    return len(choices) > 2 and sum(map(len, choices)) == len(frozenset().union(*choices))


def in_order(answer: str) -> str:
    return ", then ".join(member.strip() for member in answer.split(SET_SEPARATOR))
