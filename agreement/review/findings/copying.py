"""Pairs who match each other more than two people of their skill can, working apart."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from agreement.core.arrays import Floats, Ints, entry_rows, looked_up, ratio, sums
from agreement.core.phrases import count, listing, quoted
from agreement.core.ratings import Ratings
from agreement.measures.confusion import pair_counts
from agreement.review.causes.camps import Camps
from agreement.review.findings.finding import PER_CHECK_RISK, Finding

_FEWEST_ITEMS, _MOST_CANDIDATES, _MOST_RATING_PAIRS = 20, 100, 400_000_000
# A pair must differ at most this share of what their skill allows, and at most at this rate.
_SHARE_OF_EXPECTED, _HIGHEST_RATE = 0.5, 0.15
# Two careful people explain any rate below this one, so there their skill proves nothing.
_RATE_OF_THE_CAREFUL = 0.04
# Where their skill is only roughly known, the likely rate must be this high, and theirs this share of it and this low.
_LIKELY_RATE, _UNSURE_SHARE, _UNSURE_RATE = 0.085, 1 / 3, 0.04
# Where it is not known at all, as in a team of three, others must differ from them far more often than that.
_LARGE_RATE, _UNKNOWN_SHARE = 0.25, 1 / 15
# Or else the pair never differs, where others would on this many items.
_MANY_DIFFERENCES = 30
_SHARE_OF_OTHER_CAMPS = 0.2


@dataclass(frozen=True)
class Copy:
    names: tuple[str, str]
    items: int
    differing: int
    expected: float
    # False where too few others overlap to tell copying from skill.
    is_sure: bool


def copies_in(ratings: Ratings) -> list[Copy]:
    """The clearest case first."""
    ratings, sizes = ratings.coarse, ratings.per_item
    if ratings.is_anonymous:
        return []
    if len(ratings.annotators) < 3 or not ratings.n_shared_items or sizes @ sizes > _MOST_RATING_PAIRS:
        return []
    pairs = _Pairs(ratings)
    tested = np.flatnonzero(pairs.items >= _FEWEST_ITEMS)
    items, differing, most = pairs.items[tested], pairs.differing[tested], pairs.most_expected[tested]
    p_value, risk = bdtr(differing, items, most), PER_CHECK_RISK / max(len(tested), 1)
    possible = np.flatnonzero((p_value < risk) & (differing <= _SHARE_OF_EXPECTED * most * items))
    candidates = tested[possible[np.argsort(p_value[possible], kind="stable")[:_MOST_CANDIDATES]]]
    return [copy for pair in candidates if (copy := _judged(pairs, pair, risk))]


def beyond_camps(copies: list[Copy], ratings: Ratings, camps: Camps | None) -> list[Copy]:
    """Two members of a camp share what looks like mistakes to the rest, so they are held to their own camp."""
    if camps is None:
        return copies
    suspicious = set()
    for place, group in enumerate(camps.groups):
        within = copies_in(ratings.kept(np.isin(ratings.annotators, group)[ratings.annotator_codes]))
        suspicious |= {one.names for one in within}
        # A camp of two has no such yardstick, so there the other camps serve.
        noise = [1 - camps.kappas[other, other].value for other in range(len(camps.groups))]
        if len(group) == 2 and noise.pop(place) < _SHARE_OF_OTHER_CAMPS * min(noise):
            suspicious.add((group[0], group[1]))
    return [one for one in copies if one.names in suspicious or one.names[1] not in camps.camp_of(one.names[0])]


def _judged(pairs: "_Pairs", pair: int, risk: float) -> Copy | None:
    items, differing = int(pairs.items[pair]), int(pairs.differing[pair])
    at_least, likely = pairs.expected(pair)
    if at_least is None:
        is_far_apart = likely >= _LARGE_RATE and differing <= _UNKNOWN_SHARE * likely * items
    elif (
        differing <= min(_SHARE_OF_EXPECTED * at_least, _HIGHEST_RATE) * items
        and bdtr(differing, items, at_least) < risk
    ):
        return Copy(pairs.names(pair), items, differing, at_least, is_sure=True)
    else:
        is_far_apart = likely >= _LIKELY_RATE and differing <= min(_UNSURE_SHARE * likely, _UNSURE_RATE) * items
    is_identical = not differing and likely * items >= _MANY_DIFFERENCES
    if (is_far_apart or is_identical) and bdtr(differing, items, likely) < risk:
        return Copy(pairs.names(pair), items, differing, likely, is_sure=False)
    return None


class _Pairs:
    """Arrays have an entry for each pair that shares an item. Those with two rows have one for each member."""

    def __init__(self, ratings: Ratings) -> None:
        shared, differing = pair_counts(ratings)
        self._study, self._members = ratings, np.array([entry_rows(shared), shared.indices])
        self.items, self.differing = shared.data.astype(np.int64), looked_up(differing, *self._members).astype(np.int64)
        # Of each member with everyone outside the pair, and of the outsiders among themselves.
        (self._outside, self._among), (missed, missed_among) = map(self._around, (self.items, self.differing))
        self._rate, self._rate_among = ratio(missed, self._outside), ratio(missed_among, self._among)
        known = np.where(self._outside >= _FEWEST_ITEMS, self._rate, np.nan)
        fallback = np.where(self._among >= _FEWEST_ITEMS, self._rate_among, 0)
        self.most_expected = np.where(np.isnan(known).all(axis=0), fallback, np.fmin(*known))

    def _around(self, amounts: Ints) -> tuple[Ints, Ints]:
        own = np.bincount(self._members.ravel(), np.tile(amounts, 2)).astype(np.int64)[self._members] - amounts
        return own, amounts.sum() - own.sum(axis=0) - amounts

    def _rate_of_partners(self, pair: int) -> Floats:
        """How often each member's other partners differ from the outsiders: poor ones hide a member's skill."""
        ends, people = self._members.ravel(), len(self._study.annotators)
        outside = np.tile(~np.isin(self._members, self._members[:, pair]).any(axis=0), 2)
        items, differing = (np.tile(amounts, 2) for amounts in (self.items, self.differing))
        usual, far_ends = self._rate_among[pair], self._members[::-1].ravel()
        # One imaginary item at the usual rate speaks for a partner who meets no outsider.
        rates = (sums(ends, differing * outside, people) + usual) / (sums(ends, items * outside, people) + 1)
        items = items * ~np.isin(far_ends, self._members[:, pair])
        return ratio(sums(ends, items * rates[far_ends]) + usual, sums(ends, items) + 1).take(self._members[:, pair])

    def names(self, pair: int) -> tuple[str, str]:
        first, second = (self._study.annotators[code] for code in self._members[:, pair])
        return first, second

    def expected(self, pair: int) -> tuple[float | None, float]:
        """How often the two would differ if they worked apart: at the least, and most likely.

        The first is None where too few others overlap to show the pair's skill.
        """
        ratings, members, rate = self._study, self._members[:, pair], self._rate[:, pair]
        own = [ratings.annotator_codes == code for code in members]
        together = (ratings.items_holding(own[0]) & ratings.items_holding(own[1]))[ratings.item_codes]
        mixes = [np.bincount(ratings.label_codes[one & together], minlength=len(ratings.labels)) for one in own]
        pair_chance = 1 - mixes[0] @ mixes[1] / self.items[pair] ** 2
        usual = ratings.label_counts[members].toarray()
        rest = ratio(ratings.per_label - usual.sum(axis=0), ratings.n_ratings - usual.sum())
        skill_of_rest = float(1 - ratio(self._rate_among[pair], 1 - rest @ rest))
        outside = self._outside[:, pair]
        most = min(self.most_expected[pair], pair_chance)
        if min(self._among[pair], outside.max()) < _FEWEST_ITEMS or skill_of_rest < 0.1:
            return None, float(most)
        # If errors are independent, a pair's kappa is the product of its members' skills.
        error = np.sqrt(ratio(rate * (1 - rate), np.minimum(outside, usual.sum(axis=1))))
        with_rest = 1 - ratio([rate - error, rate], 1 - ratio(usual @ rest, usual.sum(axis=1)))
        with_rest = np.where(outside >= _FEWEST_ITEMS, with_rest, with_rest[:, [outside.argmax()]]).clip(0, 1)
        partners = 1 - ratio(self._rate_of_partners(pair), 1 - rest @ rest)
        skills = with_rest * np.sqrt(skill_of_rest) / partners.clip(0.05)
        at_least, likely = (pair_chance * (1 - skills.prod(axis=1))).clip(0, most)
        return float(at_least) if at_least > _RATE_OF_THE_CAREFUL else 0.0, float(likely)


def copied_answers(copies: list[Copy]) -> Finding:
    first = copies[0]
    others = listing((quoted(one.names, joiner="with") for one in copies[1:]), 4)
    also = f" The same goes for {others}." if others else ""
    expected = round(first.expected * first.items)
    reason = (
        f"Two people of their skill, working apart, would differ on about {expected:,} or more."
        if first.is_sure
        else f"About {expected:,} would be usual here, though there is too little overlap with others to rule out "
        "that these two are simply the best."
    )
    return Finding(
        code="copied_answers",
        title=f"{quoted(first.names)} " + ("share even their mistakes" if first.is_sure else "almost never differ"),
        evidence=f"They differ on {first.differing:,} of {count(first.items, 'shared item')}. {reason}{also}",
        action="Check for a shared account, a pre-filled answer or one model behind both. "
        "Labels that are not independent inflate every figure.",
        annotators=tuple(dict.fromkeys(name for copy in copies for name in copy.names)),
    )
