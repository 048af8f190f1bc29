"""Words and phrases that mark the disputed items."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Floats, Mask
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.review.causes import terms
from agreement.review.causes.cause import CannotSearchError, Cause, random_items
from agreement.review.causes.disputes import FEWEST_ITEMS, FEWEST_WITH_A_FEATURE, Disputes, Marked, marking
from agreement.review.causes.ends import ends_of, lengths_of, texts_of

MOST_CHARACTERS = 10_000_000
# A phrase or a length must be clearer than a word by these factors to be named in its place.
_PHRASE_PREFERENCE, _LENGTH_PREFERENCE = 0.9, 0.75
_LENGTH_STRATA, _FEWEST_IN_A_STRATUM = 20, 25


def hard_words(study: Study, disputes: Disputes, confidence: float) -> tuple[Cause, ...]:
    if (texts := texts_of(study)) is None:
        raise CannotSearchError("This needs the items' text. Choose its column on the Data page, or give `texts`.")
    lengths = np.nan_to_num(lengths_of(texts))
    keep = (lengths > 0) & random_items(lengths, MOST_CHARACTERS)
    # A text that is repeated counts once, or else every word of one hard text would seem to be the cause.
    copies, distinct = pd.factorize(texts[keep])
    if len(distinct) < FEWEST_ITEMS:
        raise CannotSearchError(f"This needs {FEWEST_ITEMS} shared items with different texts, not {len(distinct)}.")
    found = terms.terms_in(pd.Series(distinct), FEWEST_WITH_A_FEATURE)
    marked = _beyond_length(disputes.taken(keep).pooled(copies), found, lengths_of(pd.Series(distinct)), confidence)
    return tuple(
        Cause(
            code="hard_words",
            subject=quote(terms.written(found.words(one.feature))),
            size=one.ratio,
            find=partial(_holding, found.words(one.feature)),
            facts={"term": terms.written(found.words(one.feature)), "beyond_labels": one.beyond_labels},
        )
        for one in marked
    )


def _beyond_length(disputes: Disputes, found: terms.Terms, lengths: Floats, confidence: float) -> list[Marked]:
    """A long text holds more of every word. So if length is the clearest mark, like is compared with like."""
    preference, (ends, by_length) = np.where(found.second < 0, 1, _PHRASE_PREFERENCE), ends_of(None, lengths)
    features = sparse.vstack([found.holders, by_length], format="csr")
    marked = marking(disputes, features, np.append(preference, np.full(len(ends), _LENGTH_PREFERENCE)), confidence)
    if not marked or marked[0].feature < len(preference):
        return [one for one in marked if one.feature < len(preference)]
    ranks = np.searchsorted(np.sort(lengths), lengths)
    strata = ranks * min(_LENGTH_STRATA, len(ranks) // _FEWEST_IN_A_STRATUM) // len(ranks)
    return marking(disputes.allowing_for(strata), found.holders, preference, confidence)


def _holding(words: tuple[str, ...], study: Study) -> Mask:
    assert study.content is not None
    return terms.holding(study.content, words)
