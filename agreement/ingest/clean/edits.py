"""The rules that rename, merge and drop annotators and labels."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import NOTHING
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.clean.counted import Counted
from agreement.ingest.values import labels
from agreement.ingest.values.answers import SET_SEPARATOR, label_set

MOST_ANNOTATORS = 100_000


def edit_annotators(counted: Counted) -> Counted:
    if len(counted.coded("annotator")[1]) > MOST_ANNOTATORS:
        raise InputError(f"There are over {MOST_ANNOTATORS:,} annotators, the limit. Check which column holds them.")
    renames, drops = counted.options.rename_annotators or {}, counted.options.drop_annotators or ()
    return _edited(counted, "annotator", renames, drops, lambda name: [name])


def merge_annotators_spellings(counted: Counted) -> Counted:
    key = labels.spelling_key if counted.options.merge_spellings else labels.whole_number
    notes: list[str] = []
    respelled = labels.merged_spellings(counted.uses("annotator"), key, "annotator", notes)
    if any(old != new for old, new in respelled.items()):
        counted = counted.with_column("annotator", counted.answers["annotator"].map(respelled))
    return counted.noting(*notes)


def edit_labels(counted: Counted) -> Counted:
    """Marks are not yet taken apart here, so their labels are edited when they are."""
    if not counted.kind.answers_recur:
        return counted
    options = counted.options
    renames, drops = options.rename_labels or {}, options.drop_labels or ()
    named = set(map(counted.key, [*renames, *drops]))

    def members(answer: str) -> list[str]:
        typed = [answer] if counted.key(answer) in named else answer.split(SET_SEPARATOR)
        return [label if counted.key(label) in named else labels.rolled_up(label, options.depth) for label in typed]

    # A set that loses its last label is empty, and still an answer.
    if_dropped = NOTHING if counted.kind.has_parts and counted.key(NOTHING) not in named else ""
    counted = _edited(counted, "label", renames, drops, members, if_dropped)
    if options.depth:
        return counted.with_column("answer", rolled_up(counted.answers["answer"], options.depth))
    return counted


def rolled_up(answers: "pd.Series[str]", depth: int | None) -> "pd.Series[str]":
    if not depth:
        return answers
    cut = {
        answer: label_set(labels.rolled_up(label, depth) for label in answer.split(SET_SEPARATOR))
        for answer in answers.unique()
    }
    return answers.map(cut).astype(str)


def _edited(
    counted: Counted,
    noun: str,
    renames: Mapping[str, str],
    drops: Sequence[str],
    members: Callable[[str], list[str]],
    if_dropped: str = "",
) -> Counted:
    if not (renames or drops):
        return counted
    key, column = counted.key, "answer" if noun == "label" else noun
    new = {key(old): name.strip() or if_dropped for old, name in renames.items()}
    new |= dict.fromkeys(map(key, drops), if_dropped)
    before = {cell: members(cell) for cell in counted.distinct(column)}
    after = {cell: filter(None, (new.get(key(one), one) for one in own)) for cell, own in before.items()}
    cells = counted.answers[column].map({cell: SET_SEPARATOR.join(dict.fromkeys(own)) for cell, own in after.items()})
    changed, dropped = counted.number((cells != counted.answers[column]) & (cells != "")), counted.number(cells == "")
    counted = counted.with_column(column, cells).leaving_out(f"dropped_{noun}", cells == "")

    met = {key(one) for own in before.values() for one in own}
    if done := [f"{quote(old)} to {quote(name)}" for old, name in renames.items() if key(old) in met]:
        counted = counted.noting(f"Renamed {listing(done, 20)}, in {count(changed, 'rating')}.")
    if gone := [name for name in drops if key(name) in met]:
        effect = f"and with it {count(dropped, 'rating')}"
        if if_dropped and not dropped:
            effect = "from each set, and one left empty still counts"
        counted = counted.noting(f"Dropped the {noun} {quoted(gone, 20)}, {effect}.")
    if counted.merged.chosen is not None:  # all of someone's ratings may be chosen ones
        met |= set(map(key, counted.all_answers[column].unique()))
    if absent := [name for name in (*renames, *drops) if key(name) not in met]:
        counted = counted.warning(f"There is no {noun} {quoted(absent)} to rename or drop.")
    return counted
