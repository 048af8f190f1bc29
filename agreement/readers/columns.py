"""Guesses which columns of a table hold the items, the annotators and the labels."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import permutations

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import quote, quoted
from agreement.readers import headers
from agreement.readers.labels import NUMBER_GAPS, as_numbers, spelling_key
from agreement.readers.options import ROW_NUMBER, ReadOptions
from agreement.readers.ratings import Remarks

_LONGEST_LABEL = 80
_MOST_UNNAMED_COLUMNS = 8
_LONG_ADVICE = "Name the item, annotator and label columns, or the rater columns if each annotator has one."


@dataclass(frozen=True)
class Columns:
    """A mapping with its guesses filled in. In long form each of `labels` is a question."""

    options: ReadOptions
    labels: tuple[str, ...] = ()


def map_columns(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns:
    options = _match_names(options, list(table.columns))
    if options.layout == "wide" or options.raters:
        return _wide(table, options, remarks)
    if options.layout == "long" or options.annotator or options.label or _annotator_column(table):
        return _long(table, options, remarks)
    if (shape := _long_by_shape(table, options)) and not _numbered_alike(table):
        return _long(table, replace(options, item=shape[0], annotator=shape[1]), remarks, guessed=True)
    return _wide(table, options, remarks)


def _match_names(options: ReadOptions, names: list[str]) -> ReadOptions:
    """The options with each column spelled as in the file."""
    by_key = {spelling_key(name): name for name in names}

    def find(wanted: str) -> str:
        if wanted in (*names, ROW_NUMBER):
            return wanted
        if (name := by_key.get(spelling_key(wanted))) is None:
            raise InputError(f"There is no column {quote(wanted)}. The columns are {quoted(names, 30)}.")
        return name

    item, annotator, label, text = (
        name and find(name) for name in (options.item, options.annotator, options.label, options.text)
    )
    raters = options.raters and tuple(map(find, options.raters))
    roles = [name for name in (item, annotator, label, *(raters or ())) if name]
    if twice := {name for name in roles if roles.count(name) > 1}:
        raise InputError(f"The column {quoted(sorted(twice))} is given two roles. Each needs its own column.")
    if ROW_NUMBER in (annotator, label, text, *(raters or ())):
        raise InputError("Only the item can be the row number.")
    return replace(options, item=item, annotator=annotator, label=label, text=text, raters=raters)


def _annotator_column(table: pd.DataFrame) -> str | None:
    """A column of annotators' names. `annotator` beside `reviewer`, both holding labels, is none."""
    names = list(table.columns)
    named = headers.named_as("annotator", names)
    if (
        len(named) > 1
        and not headers.named_as("label", names)
        and _Values(table[named[0]]).like(_Values(table[named[1]]))
    ):
        return None
    return next(iter(named), None)


def _long_by_shape(table: pd.DataFrame, options: ReadOptions) -> tuple[str, str] | None:
    """Item and annotator columns under names that say nothing: each repeats, and together they never do."""
    if not 3 <= len(table.columns) <= _MOST_UNNAMED_COLUMNS:
        return None
    distinct = table.nunique()
    if (distinct == len(table)).iloc[0]:
        return None
    for item, annotator in permutations(table.columns, 2):
        if (
            options.item in (None, item)
            and options.annotator in (None, annotator)
            and 2 <= distinct[annotator] <= distinct[item] <= 0.9 * len(table) <= distinct[item] * distinct[annotator]
            and table.duplicated([item, annotator]).mean() <= 0.02
            and not _Values(table[item]).like(_Values(table[annotator]))
        ):
            return item, annotator
    return None


def _long(table: pd.DataFrame, options: ReadOptions, remarks: Remarks, guessed: bool = False) -> Columns:
    free = [name for name in table.columns if name not in (options.item, options.annotator, options.label)]
    annotator = options.annotator or _annotator_column(table[free])
    item = options.item or _long_item(table[[name for name in free if name != annotator]])
    if not (item and annotator):
        shape = _long_by_shape(table, replace(options, item=item, annotator=annotator))
        if shape is None or options.label in shape:
            missing = "item" if annotator else "annotator"
            raise InputError(
                f"No column clearly holds the {missing}, among {quoted(table.columns, 30)}. {_LONG_ADVICE}"
            )
        (item, annotator), guessed = shape, True
    if item == ROW_NUMBER:
        raise InputError("In long form the item needs a column, which says what ratings belong together.")
    _refuse_spans(table)
    labels = [options.label] if options.label else _label_columns(table, item, annotator)
    plain = ["".join(headers.words(name)) for name in (item, annotator, *labels)] == ["item", "annotator", "label"]
    if not (options.item and options.annotator and options.label and not guessed) and not plain:
        unsure = guessed or not (options.label or headers.named_as("label", labels))
        (remarks.warnings if unsure else remarks.notes).append(
            f"Columns were guessed: items in {quote(item)}, annotators in {quote(annotator)}, "
            f"labels in {quoted(labels)}."
        )
    label = labels[0] if len(labels) == 1 else None
    return Columns(replace(options, layout="long", item=item, annotator=annotator, label=label), tuple(labels))


def _long_item(table: pd.DataFrame) -> str | None:
    """An id that is different on every row numbers the ratings, so it is the last resort."""
    names = list(table.columns)
    named = headers.named_as("item", names)
    named += [name for name in names if name not in named and headers.words(name)[-1:] == ["id"]]
    if named and headers.words(named[0])[:1] == ["item"]:
        return named[0]
    return next((name for name in named if not table[name].is_unique), next(iter(named), None))


def _refuse_spans(table: pd.DataFrame) -> None:
    if {"start", "end"} <= (names := {spelling_key(name): name for name in table.columns}).keys() and all(
        table[names[side]].str.fullmatch(r"\d*").all() for side in ("start", "end")
    ):
        raise InputError("Its rows are spans, with a start and an end. Only one label per item can be measured.")


def _label_columns(table: pd.DataFrame, item: str, annotator: str) -> list[str]:
    free = [name for name in table.columns if name not in (item, annotator)]
    named = headers.named_as("label", free)
    if named and headers.words(named[0]) == ["label"]:
        return named[:1]
    candidates = [
        name
        for name in free
        if not headers.is_no_rating(name)
        and not any(headers.named_as(role, [name]) for role in ("annotator", "question", "text"))
        and _Values(table[name]).could_be_labels
    ]
    # A column that never varies within an item describes the item, and would score perfect agreement.
    varying = [name for name in candidates if varies_within(table, [item], name)]
    personal = [name for name in varying if varies_within(table, [annotator], name)]
    mentioned = [name for name in varying if headers.mentions("label", name)]
    labels = [name for name in named if name in varying] or mentioned or personal or named[:1]
    if not labels and len(free) != 1:
        raise InputError(f"No column clearly holds the label, among {quoted(table.columns, 30)}. {_LONG_ADVICE}")
    return labels or free


def varies_within(table: pd.DataFrame, keys: list[str], name: str) -> bool:
    filled = table.loc[table[name] != "", [*keys, name]]
    return bool(filled.drop_duplicates().duplicated(keys).any())


def _wide(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns:
    free = [name for name in table.columns if name not in (options.raters or ())]
    item = options.item or _wide_item(table[free], first_column=table.columns[0])
    raters = options.raters
    if not raters:
        candidates = table[[name for name in free if name not in (item, options.text)]]
        raters = _numbered_alike(candidates) or _sharing_values(candidates)
        if len(raters) < 2:
            raise InputError(
                f"No column names the annotator, and no two hold the same labels, among {quoted(table.columns, 30)}. "
                + _LONG_ADVICE
            )
        values = _Values(table[raters[0]])
        if sum(spelling_key(name.split(" (column")[0]) in values.shares.index for name in raters) == len(raters):
            raise InputError("Its first row holds labels, not column names. Add a header row that names each column.")
        alike = [name for name in candidates.columns if name not in raters and values.like(_Values(table[name]))]
        sure = not alike and all(headers.mentions("annotator", name) for name in raters)
        (remarks.notes if sure else remarks.warnings).append(
            f"These columns were taken to be annotators: {quoted(raters, 12)}."
            + (f" Left out, though they hold similar values: {quoted(alike)}." if alike else "")
        )
    return Columns(replace(options, layout="wide", item=item, raters=tuple(raters)))


def _wide_item(table: pd.DataFrame, first_column: str) -> str:
    """A column is the id only if it hardly repeats; otherwise rows would be lost as repeats."""
    distinct = [name for name in table.columns if table[name].nunique() >= 0.9 * len(table)]
    ids = [name for name in headers.named_as("item", distinct) if not headers.named_as("text", [name])]
    if not ids and first_column in distinct and table[first_column].is_unique and _counts_or_names(table):
        return first_column
    return next(iter(ids), ROW_NUMBER)


def _counts_or_names(table: pd.DataFrame) -> bool:
    """Whether the first column's distinct values are ids, and not the first annotator's scores."""
    first, *others = (_Values(table[name]) for name in table.columns)
    name = table.columns[0]
    if headers.mentions("annotator", name) or headers.named_as("text", [name]):
        return False
    if first.numbers is not None and first.numbers.diff().dropna().eq(1).all():
        return True
    return not any(first.like(other) for other in others)


def _numbered_alike(table: pd.DataFrame) -> list[str]:
    """Columns such as `rater1, rater2` or `label_ann, label_bo`."""
    groups = defaultdict(list)
    for name in table.columns:
        parts = headers.words(name)
        if len(parts) > 1 and not headers.is_no_rating(name) and _Values(table[name]).could_be_labels:
            for role in ("label", "annotator"):
                if headers.mentions(role, name):
                    groups[role].append(name)
                    break
    # Beside `label_1` and `label_2`, `annotator_1` and `annotator_2` hold names.
    found = next((groups[role] for role in ("label", "annotator") if len(groups[role]) > 1), [])
    if not found:
        return []
    _refuse_grid(found)
    # An annotator whose column is headed by a bare name belongs with them.
    alike = _sharing_values(table)
    unnamed = [name for name in alike if not headers.mentions("label", name)] if set(found) <= set(alike) else []
    return [name for name in table.columns if name in found or name in unnamed]


def _sharing_values(table: pd.DataFrame) -> list[str]:
    """The largest set of columns that draw on the same labels."""
    values = {name: _Values(table[name]) for name in table.columns if not headers.is_no_rating(name)}
    groups: list[list[str]] = []
    for name in sorted(values, key=lambda name: -len(values[name].shares)):
        if values[name].could_be_labels:
            home = next((group for group in groups if values[group[0]].like(values[name])), None)
            if home is None:
                groups.append([name])
            else:
                home.append(name)
    groups.sort(key=len, reverse=True)
    if len(groups) > 1 and len(groups[0]) == len(groups[1]) > 1:
        raise _several_questions([*groups[0], *groups[1]])
    largest = [name for name in table.columns if groups and name in groups[0]]
    _refuse_grid(largest)
    return largest


def _refuse_grid(names: list[str]) -> None:
    """`tone_ann, tone_bo, topic_ann, topic_bo` are two annotators on two questions, not four on one."""
    parts = [headers.words(name) for name in names]
    for cut in range(1, min(map(len, parts), default=0)):
        heads, tails = {tuple(part[:cut]) for part in parts}, {tuple(part[cut:]) for part in parts}
        if min(len(heads), len(tails)) > 1 and len(heads) * len(tails) == len(names):
            raise _several_questions(names)


def _several_questions(names: list[str]) -> InputError:
    return InputError(
        f"The columns {quoted(names, 12)} seem to answer several questions. Name the rater columns of one."
    )


class _Values:
    """What one column holds."""

    def __init__(self, cells: "pd.Series[str]") -> None:
        counts = cells[cells != ""].head(5000).map(spelling_key).value_counts(sort=False)
        self.shares = counts / counts.sum()
        numbers = as_numbers(pd.Index([key for key in counts.index if key not in NUMBER_GAPS], dtype=str))
        self.numbers = pd.Series(numbers) if len(numbers) and pd.notna(numbers).all() else None
        self._all_different = len(counts) > 30 and len(counts) > 0.9 * counts.sum()

    @property
    def could_be_labels(self) -> bool:
        if self.shares.empty or pd.Series(self.shares.index).str.len().median() > _LONGEST_LABEL:
            return False
        return self.numbers is not None or not self._all_different

    def like(self, other: "_Values") -> bool:
        if self.numbers is not None and other.numbers is not None:
            (low, high), (other_low, other_high) = ((side.min(), side.max()) for side in (self.numbers, other.numbers))
            whole = max(high, other_high) - min(low, other_low)
            if min(high, other_high) - max(low, other_low) >= 0.4 * whole:
                return True
            if whole > 10 and self.numbers.nunique() > 1 < other.numbers.nunique():
                return False
        common = self.shares.index.intersection(other.shares.index)
        return bool(max(self.shares[common].sum(), other.shares[common].sum()) >= 0.5)
