"""What each coefficient needs of a study. A requirement gives the reason when it is not met."""

from collections.abc import Callable

import numpy as np

from agreement.core.phrases import count, quote
from agreement.core.ratings import NOBODY_IS_NAMED
from agreement.core.study import Study
from agreement.measures.confusion import shared_item_counts

Requirement = Callable[[Study], str | None]

_MOST_RANKED_SCORES = 1000
_MOST_MIX_CELLS = 100_000
_MOST_PAIR_CELLS = 30_000
_MOST_RATING_PAIRS = 20_000_000


def named_annotators(study: Study) -> str | None:
    return NOBODY_IS_NAMED if study.ratings.is_anonymous else None


def two_annotators(study: Study) -> str | None:
    if len(study.annotators) != 2:
        return f"It compares exactly two annotators; this question has {len(study.annotators):,}."
    return None


def two_labels(study: Study) -> str | None:
    if len(study.labels) != 2:
        return f"It is defined for exactly two labels; this question has {len(study.labels):,}."
    return None


def known_label_count(study: Study) -> str | None:
    if len(study.labels) < 2:
        return "Its chance level depends on how many labels were on offer, and only one is known."
    return None


def classes(study: Study) -> str | None:
    if not study.kind.has_classes:
        return "It treats each value as a class, and these scores are continuous."
    return None


def ordered(study: Study) -> str | None:
    return None if study.kind.is_ordered else "It needs an ordered scale, and these labels are read as unordered."


def few_distinct_scores(study: Study) -> str | None:
    if len(study.labels) > _MOST_RANKED_SCORES:
        return f"It is computed for at most {_MOST_RANKED_SCORES:,} distinct scores."
    return None


def true_zero(study: Study) -> str | None:
    if study.kind.values is None or min(study.kind.values) < 0:
        return "It needs labels that are numbers, none of them below zero."
    return None


def complete(study: Study) -> str | None:
    return None if study.ratings.is_complete else "It needs every annotator to have rated every item."


def balanced(study: Study) -> str | None:
    return None if study.ratings.is_balanced else "It needs the same number of ratings on every item."


def several_items(study: Study) -> str | None:
    return None if study.n_items >= 2 else "It needs at least two items."


def few_label_mixes(study: Study) -> str | None:
    if len(study.annotators) * len(study.labels) > _MOST_MIX_CELLS:
        return "With this many annotators and labels, each one's own label mix is too large to resample."
    return None


def every_pair_overlaps(study: Study) -> str | None:
    people = len(study.annotators)
    if people < 3:
        return "It averages over pairs of annotators, so it needs three or more."
    pairs, sizes = people * (people - 1) // 2, study.ratings.per_item
    if pairs * len(study.labels) > _MOST_PAIR_CELLS or sizes @ (sizes - 1) // 2 > _MOST_RATING_PAIRS:
        return f"With {count(pairs, 'pair')} of annotators, this batch is too large to resample pair by pair."
    if len(apart := np.argwhere(shared_item_counts(study.ratings).toarray() == 0)):
        first, second = (quote(study.annotators[code]) for code in apart[0])
        return f"It needs every pair of annotators to share items; {first} and {second} share none."
    return None


def texts(study: Study) -> str | None:
    if study.content is None:
        return "It needs the texts, to split them into tokens. Give them as a table of item and text."
    if lacking := int((study.content.eq("") & (study.ratings.per_item > 1)).sum()):
        return f"It needs every text, and {count(lacking, 'shared item')} lack theirs."
    return None
