"""Codes rankings, whether a tool wrote them or someone typed them."""

from collections import Counter
from collections.abc import Callable

from agreement.core.errors import InputError
from agreement.core.kind import Part
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.parts import Coding, coding_of, label_editor, speller
from agreement.ingest.export.export import Remarks
from agreement.ingest.values.rankings import typed_places
from agreement.kinds.rankings import ABOVE, MOST_OPTIONS, Rankings


def leave_out_doubled(counted: Counted) -> Counted:
    if counted.kind is not Rankings:
        return counted
    options = {cell: [counted.key(one) for _, one in _places_in(counted)(cell)] for cell in counted.distinct("answer")}
    is_doubled = counted.answers["answer"].isin([cell for cell, own in options.items() if len(set(own)) < len(own)])
    if not is_doubled.any():
        return counted
    items = quoted(counted.answers["item"][is_doubled].unique())
    warning = f"{count(int(is_doubled.sum()), 'ranking')} left out as damaged, with an option listed twice: on {items}."
    return counted.leaving_out("damaged", is_doubled).warning(warning)


def code_rankings(counted: Counted, remarks: Remarks) -> Coding:
    cells, edited = counted.answers["answer"], label_editor(counted)
    places = {cell: _places_in(counted)(cell) for cell in counted.distinct("answer")}
    if (longest := max(map(len, places.values()))) > MOST_OPTIONS:
        raise InputError(f"A ranking has {longest:,} options, and the limit is {MOST_OPTIONS}. Keep the top ones.")
    uses = Counter(label for own in places.values() for _, option in own if (label := edited(option)))
    spelled = speller(counted, uses, remarks)

    def written(own: list[Part]) -> str:
        return Rankings.written((place, spelled(label)) for place, option in own if (label := edited(option)))

    answers = cells.map({cell: written(own) for cell, own in places.items()}).astype(str)
    is_ordered = answers.str.contains(ABOVE, regex=False)
    if not is_ordered.any():
        raise InputError(f"No answer to {quote(counted.question)} puts two options in order, as in a > b > c.")
    if unordered := int((~is_ordered).sum()):
        remarks.warnings.append(
            f"In {count(unordered, 'ranking')} no option is above another. Tau is undefined for those, so the "
            "headline leaves them out."
        )
    options = answers.map({one: " ".join(sorted(name for _, name in Rankings.places(one))) for one in answers.unique()})
    if uneven := int(options.groupby(counted.answers["item"]).nunique().gt(1).sum()):
        remarks.warnings.append(
            f"On {count(uneven, 'item')} people ranked different options, and are compared on those that they share."
        )
    gold = None if counted.gold is None else counted.gold.map(lambda cell: written(_gold_places(counted, cell)))
    return coding_of(Rankings, answers, gold)


def _places_in(counted: Counted) -> Callable[[str], list[Part]]:
    """A tool's options may hold any sign, so only the spaced ones that we wrote part them."""
    if counted.question in counted.merged.export.kinds:
        return lambda cell: list(Rankings.places(cell))
    return lambda cell: list(typed_places(cell))


def _gold_places(counted: Counted, cell: str) -> list[Part]:
    """A single label is gold for some other question."""
    places = _places_in(counted)(cell) if ABOVE in cell else list(typed_places(cell))
    return places if len(places) > 1 else []
