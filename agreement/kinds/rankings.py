"""Rankings, written from the best down with ties as `a > b = c > d`. Their classes are the first choices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from agreement.core.arrays import Floats, Ints, Mask, Sparse, chunks, entry_rows, pairs_within, ranges, sums, tally
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.items import Items
from agreement.core.kind import NO_LABEL, NOMINAL_ALPHA, Headline, Part, Units, Wording
from agreement.core.phrases import count, natural_key, shorten
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices
from agreement.kinds.compound import Compound
from agreement.kinds.units import answer_pairs, for_a_mean, paired_ratings

ABOVE, BESIDE = " > ", " = "
MOST_OPTIONS = 200
# Past this many, each item must have options of its own, and they are counted by their order of name.
_MOST_NAMED_OPTIONS = 1000
_MOST_PAIRS_AT_ONCE = 2_000_000
_LOOKALIKES = {">": "\N{FULLWIDTH GREATER-THAN SIGN}", "=": "\N{FULLWIDTH EQUALS SIGN}"}
_LONE_SIGN = re.compile(r"(?<!\S)[>=](?!\S)")


class Rankings(Compound):
    """A part is a place, from 1, and an option."""

    scale, absent, answers_recur = "rankings", "(tied with another)", False
    beside_headline = ("top_choice_agreement", "percent_agreement")
    wording = Wording(
        figure="tau",
        figure_title="Mean tau",
        figure_meaning="How alike two orders are: 1 is the same, 0 is unrelated and -1 is reversed.",
        given="first choices",
        classes="first choices",
        unit="The unit of agreement is an item's ranking. Two are compared on the options that both hold, by how "
        "many pairs of those they put in the same order.",
        coefficients_differ_in="what counts as a match",
        each_class="each option as the first choice",
        split="how far two rankings are from the same (0%) to reversed (100%)",
        cells="Cells count pairs of first choices.",
        no_units="No two rankings of an item put the same two options in order.",
        merged="its options in order of their mean place",
        gold_figure="Share of pairs in order",
        on_gold="The share of pairs of options that each person put in the gold's order, on their gold items (in "
        "brackets), with its interval.",
    )

    def parse(self, answer: str) -> tuple[Part, ...]:
        return self.places(answer)

    @staticmethod
    def places(answer: str) -> tuple[Part, ...]:
        levels = enumerate(answer.split(ABOVE), 1)
        return tuple((place, option) for place, level in levels for option in level.split(BESIDE))

    @classmethod
    def written(cls, parts: Iterable[Part]) -> str:
        """From any numbers, the lowest first. An option that stands twice keeps its better place."""
        places = {option: place for place, option in sorted(parts, reverse=True)}
        levels = defaultdict(list)
        for option in sorted(places):
            levels[places[option]].append(_LONE_SIGN.sub(lambda sign: _LOOKALIKES[sign[0]], option))
        return ABOVE.join(BESIDE.join(levels[place]) for place in sorted(levels))

    @cached_property
    def _options(self) -> dict[str, int]:
        return {option: code for code, option in enumerate(sorted({one for own in self.parts for _, one in own}))}

    def _class_names(self) -> Iterable[str]:
        if len(self._options) <= _MOST_NAMED_OPTIONS:
            return self._options
        return (f"option {number + 1}" for number in range(max(map(len, self.parts))))

    def _classes_in(self, parts: tuple[Part, ...]) -> list[int]:
        if len(self._options) <= _MOST_NAMED_OPTIONS:
            return [self.code[option] for place, option in parts if place == 1]
        by_name = sorted(parts, key=lambda part: natural_key(part[1]))
        return [number for number, (place, _) in enumerate(by_name) if place == 1]

    @cached_property
    def _places(self) -> Sparse:
        """Answers by options."""
        holders = np.repeat(np.arange(len(self.parts)), list(map(len, self.parts)))
        places, options = np.array([(at, self._options[one]) for own in self.parts for at, one in own]).reshape(-1, 2).T
        return tally(holders, options.astype(np.int64), (len(self.answers), len(self._options)), places)

    def taus(self, first: Ints, second: Ints) -> Floats:
        """Kendall's (1945) tau-b on the options that both hold. NaN where either puts none of them in order."""
        keys, which = np.unique(first.astype(np.int64) * len(self.answers) + second, return_inverse=True)
        first, second = np.divmod(keys, len(self.answers))
        taus = np.zeros(len(keys))
        for some in chunks(np.diff(self._places.indptr)[first].astype(np.int64) ** 2, _MOST_PAIRS_AT_ONCE):
            taus[some] = _tau_b(self._places[first[some]], self._places[second[some]])
        return taus[which]

    def distances(self, first: Ints, second: Ints) -> Floats:
        """Rankings that cannot be compared are as far apart as unrelated ones."""
        return np.where(first == second, 0, (1 - np.nan_to_num(self.taus(first, second))) / 2)

    def chance_distances(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        """Against a shuffled order, tau is 0 on average."""
        return np.full(len(rows), 0.5)

    def credits(self, given: Ints, gold: Ints) -> Floats:
        return 1 - self.distances(given, gold)

    @cached_property
    def earns_nothing(self) -> Mask:
        return np.array([ABOVE not in answer for answer in self.answers], dtype=bool)

    def cells(self, first: Ints, second: Ints, *, strict: bool = False) -> tuple[Ints, Ints, Ints]:
        """First choices that both gave meet each other. The rest are paired off, and any over meet the absent class."""
        both, *others = self.apart(first, second)
        sizes = np.maximum(*(np.diff(side.indptr) for side in others))
        sides = []
        for side in others:
            classes = np.full(sizes.sum(), self.code[self.absent])
            classes[ranges(np.cumsum(sizes) - sizes, np.diff(side.indptr))] = side.indices
            sides.append(np.concatenate([both.indices, classes]))
        return np.concatenate([entry_rows(both), np.repeat(np.arange(len(sizes)), sizes)]), sides[0], sides[1]

    def headline(self, ratings: Ratings) -> Headline:
        return Headline("kendall_tau", self.wording.unit, "top_choice_agreement", "top_choice_agreement")

    def alpha(self, level: str | None) -> str:
        if level not in (None, "nominal"):
            raise InputError(f"Alpha on rankings is nominal, not {level!r}.")
        return NOMINAL_ALPHA

    def units(self, name: str, ratings: Ratings, items: Items) -> Units:
        holders, first, second = answer_pairs(ratings)
        if name == "first choices":
            pair, rows, columns = self.cells(first, second)
            return Units(paired_ratings(Choices(self.classes), rows, columns), holders[pair], holders[pair])
        taus = self.taus(first, second)
        holders, own = np.unique(holders[~np.isnan(taus)], return_inverse=True)
        return for_a_mean(holders, sums(own, taus[~np.isnan(taus)]) / np.bincount(own), -1, 1)

    def merged(self, answers: Sequence[int]) -> str:
        """By the options that each beat, less those that beat it. For whole rankings that is Borda's count."""
        losses: dict[str, int] = defaultdict(int)
        for parts in map(self.parts.__getitem__, answers):
            for place, option in parts:
                losses[option] += sum((other < place) - (other > place) for other, _ in parts)
        if not any(losses.values()) and not self.earns_nothing[list(answers)].all():
            return NO_LABEL
        return self.written((score, option) for option, score in losses.items())

    def could_merge_into(self, answers: Sequence[int], label: str) -> bool:
        merged = self.merged(answers)
        return label in self.contenders(answers) if merged == NO_LABEL else label == merged

    def caption(self, answer: int) -> str:
        return shorten(self.answers[answer], 200)

    def marks(self, answer: int) -> tuple[Part, ...]:
        return self.parts[answer]

    def described(self) -> str:
        return f"rankings of {count(len(self._options), 'option')}"


@np.errstate(invalid="ignore")
def _tau_b(one: Sparse, other: Sparse) -> Floats:
    """Row by row."""
    one, other = one.multiply(other.sign()).tocsr(), other.multiply(one.sign()).tocsr()
    rows = entry_rows(one)
    left, right = pairs_within(rows)
    signs = [np.sign(side.data[left] - side.data[right]) for side in (one, other)]
    concordance, ordered, other_ordered = (
        sums(rows[left], product, one.shape[0]) for product in (signs[0] * signs[1], signs[0] ** 2, signs[1] ** 2)
    )
    return np.asarray(concordance / np.sqrt(ordered * other_ordered))
