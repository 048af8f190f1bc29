"""Votes per class, with or without a total: `id, cat, dog, bird`. It does not say who voted."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats
from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.columns import id_columns
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal, refuse_too_many
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.labels import as_numbers
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "votes", "votes per class"
ROLES: tuple[str, ...] = ("item", "label_columns")
# Fewer rows than this may add up alike by accident.
_FEWEST_ROWS, _TOTALS_TRIED, _MOST_VOTES = 5, 3, 100_000
_NEARLY_ALL = 0.8


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    is_asked = options.layout == "votes"
    if not is_asked and (len(table) < _FEWEST_ROWS or roles.annotator_column(table, table.names)):
        return
    taken = id_columns(options.item, table.names)
    countable = [name for name in table.without(*taken) if _holds_counts(table, name)]
    names = list(dict.fromkeys([*countable, *options.answer_columns]))
    if len(names) < 2 or (not is_asked and meaning_of(options.answer_columns or names) == "annotators"):
        return
    counts = pd.DataFrame({name: table[name].numbers for name in names}).fillna(0)
    guessed, total = _classes_and_total(counts)
    classes = options.answer_columns or (names if is_asked and len(guessed) < 2 else guessed)
    if len(classes) < 2:
        return
    reasons = _reasons(counts[classes].to_numpy(), has_total=total is not None and set(classes) == set(guessed))
    # Without a written 0, the blanks are as likely gaps in a crowd's ratings.
    reasons["rival counts"] = reasons["rival counts"] and any("0" in table[name].values.shares for name in classes)
    if not (is_asked or reasons["constant sum"] or reasons["total column"] or reasons["rival counts"]):
        return
    # The counts may only sum up the ratings that stand beside them.
    beside = meaning_of(roles.named_alike(table, table.without(*classes)))
    if not is_asked and beside in ("annotators", "people", "seats"):
        return
    reasons["annotators elsewhere"] = not reasons["constant sum"] and meaning_of(classes) in ("people", "seats")
    remarks = Remarks([f"The columns {quoted(classes, 12)} count each item's votes."])
    # A saved mapping would otherwise hide the votes for a new class.
    if unnamed := [name for name in guessed if name not in classes]:
        remarks.warnings.append(f"Not read as classes, though they seem to count votes too: {quoted(unnamed)}.")
    item = options.item or roles.distinct_id_column(table, table.without(*classes, total), remarks)
    yield Proposal(replace(options, layout="votes", item=item, label_columns=classes), reasons, remarks)


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    classes = mapping.answer_columns
    counts = np.column_stack([_counts_in(table, name) for name in classes])
    totals = counts.sum(axis=1)
    refuse_too_many(totals.sum())
    if totals.max() > _MOST_VOTES:
        raise InputError(f"Row {table.frame.index[totals.argmax()]} has over {_MOST_VOTES:,} votes, the limit.")
    # An item with no votes keeps one blank, so that its row is accounted for.
    repeats = np.column_stack([counts, totals == 0]).astype(np.int64)
    index = table.frame.index.repeat(repeats.sum(axis=1))
    codes = np.repeat(np.tile(np.arange(len(classes) + 1), len(repeats)), repeats.ravel())
    labels = pd.Series(pd.Index([*classes, ""], dtype=str).take(codes), index)
    own_totals = [name for name in table.without(*classes) if _is_total(table, name, totals)]
    add_answers(table, mapping, [Answers("label", labels, columns=tuple(own_totals), is_unsigned=True)], export)


def _holds_counts(table: Table, name: str) -> bool:
    values = table[name].values
    if not values.numbers:  # a stray cell must be refused, and not take its whole class out
        has_whole_numbers = any(map(str.isdigit, values.shares))
        return has_whole_numbers and bool(table.sample([name])[name].str.fullmatch("[0-9]{1,3}").mean() >= _NEARLY_ALL)
    if not all(number >= 0 and number % 1 == 0 for number in values.numbers):
        return False
    return not (table[name].counts_up or headers.words(name)[-1:] == ["id"])


def _classes_and_total(counts: pd.DataFrame) -> tuple[list[str], str | None]:
    """The longest run of columns that adds up to a constant or to another column. Failing that, all that could."""
    varying = [name for name in counts.columns if counts[name].max() == 0 or np.ptp(counts[name]) > 0]
    if classes := _run_that_adds_up(counts[varying], None):
        return classes, None
    for total in counts[varying].sum().nlargest(_TOTALS_TRIED).index:
        if classes := _run_that_adds_up(counts[varying].drop(columns=total), counts[total].to_numpy()):
            return classes, total
    is_aside = (headers.is_no_rating, headers.is_frequency, lambda name: headers.named_as("label", [name]))
    # Every class goes without a vote now and then, which a length or a year never does.
    return [name for name in varying if counts[name].min() == 0 and not any(test(name) for test in is_aside)], None


def _run_that_adds_up(counts: pd.DataFrame, total: Floats | None) -> list[str]:
    """A run adds up where the running sums at its two ends differ by the total or, without one, by a constant."""
    sums = np.vstack([np.zeros(len(counts)), counts.to_numpy().T.cumsum(axis=0)])
    starts, ends = (sums - sums[:, :1],) * 2 if total is None else (sums + total, sums)
    last_end = {column.tobytes(): end for end, column in enumerate(ends)}
    runs = [range(start, last_end.get(column.tobytes(), start)) for start, column in enumerate(starts)]
    # One vote an item is one person's label, spread over columns.
    runs = [run for run in runs if len(run) > 1 and (sums[run.stop] - sums[run.start]).max() > 1]
    return [counts.columns[place] for place in max(runs, key=len, default=())]


def _reasons(counts: Floats, *, has_total: bool) -> dict[str, object]:
    totals = counts.sum(axis=1)
    usual = np.median(totals)
    is_constant = usual > 1 and (totals == usual).mean() >= 0.95
    # Independent columns give 1. Votes that go to one class are lost to the others, which gives less.
    spread = totals.var() / max(counts.var(axis=0).sum(), 1e-9)
    has_zeros = (counts == 0).mean() >= 0.1
    is_rival = has_zeros and counts.max() > 1 and totals.min() > 0 and spread < 0.75
    return {
        "constant sum": is_constant,
        "percentages": is_constant and usual == 100,
        "total column": has_total,
        "rival counts": is_rival and not is_constant,
        "counts rise together": spread > 1.3 and not (has_total and _are_one_sided(counts)),
        "few zeros": not (has_zeros or is_constant),
        "some agreement": has_zeros and _are_one_sided(counts),
    }


def _are_one_sided(counts: Floats) -> bool:
    """Whether two votes on one item match clearly more often than any two votes."""
    totals = counts.sum(axis=1)
    shared = counts[totals > 1]
    if not len(shared):
        return False
    observed = ((shared * (shared - 1)).sum(axis=1) / (totals * (totals - 1))[totals > 1]).mean()
    expected = ((shared.sum(axis=0) / shared.sum()) ** 2).sum()
    return bool(observed - expected > 0.1 * (1 - expected))


def _counts_in(table: Table, name: str) -> Floats:
    cells = table[name].cells
    codes, distinct = pd.factorize(cells.replace({"": "0", "-": "0"}))
    numbers = as_numbers(pd.Index(distinct))
    # `1,000` and `1.000` may be one or a thousand.
    is_count = (numbers >= 0) & (numbers % 1 == 0) & ~pd.Index(distinct).str.fullmatch(r"[1-9][0-9]{0,2}[.,]000")
    if not is_count.all():
        row = cells.index[(~is_count[codes]).argmax()]
        raise InputError(
            f"Row {row} has {quote(cells[row])} under {quote(name)}, where a number of votes should be. "
            "Votes are counted in plain whole numbers, not in shares."
        )
    return np.asarray(numbers[codes])


def _is_total(table: Table, name: str, totals: Floats) -> bool:
    numbers = table[name].numbers
    return bool((numbers == totals[: len(numbers)]).all())
