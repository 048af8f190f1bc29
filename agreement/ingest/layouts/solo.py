"""A table that holds one annotator's work, and names nobody: `id, text, label`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_columns
from agreement.ingest.layouts.columns import answering
from agreement.ingest.layouts.profile import Columns, Table
from agreement.ingest.layouts.proposal import Proposal
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.answers import MARK_TYPES
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.content import identity_of
from agreement.ingest.values.labels import spelling_key
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "long", "a table per annotator"
ROLES: tuple[str, ...] = ("item", "label", "label_columns")
read = add_columns


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    by_path = options.annotator_from in ("file", "folder")
    is_one_of_several = by_path or not table.is_alone
    if roles.annotator_column(table, table.names) or not (is_one_of_several or _has_one_label_each(table, options)):
        return
    files = table.loaded.shared(_Files, options)
    item = options.item or _id_column(table, options)
    if not (options.maps_columns or by_path or _is_one_persons(table, files, options)):
        return
    if table.loaded.beside_a_tool and not (options.answer_columns or headers.named_as("label", table.names)):
        raise InputError("It has no column of labels.")
    labels = options.answer_columns or [name for name in files.labels if name in table.names]
    # One person may have headed the column in their own way.
    labels = labels or roles.label_columns(table, table.without(item), lambda _: False, or_any=True)
    reasons = {
        "one of several" if is_one_of_several else "one label each": True,
        "files share items": is_one_of_several and files.share_items,
        "named by path": by_path,
    }
    remarks = Remarks([] if options.answer_columns else [f"The labels were taken from {quoted(labels)}."])
    yield Proposal(answering(replace(options, layout="long", item=item), labels), reasons, remarks)


def _has_one_label_each(table: Table, options: ReadOptions) -> bool:
    """A delivery often gives an item one label and no name. Where items repeat, an annotator column was missed."""
    items = [name for name in table.names if name == options.item] or headers.named_as("item", table.names)
    has_labels = any(headers.mentions("label", name) or headers.is_only_a_verdict(name) for name in table.names)
    if items and has_labels and options.scale in MARK_TYPES:  # an item has a row for each of its marks
        return True
    if not (options.answer_columns or has_labels) or (items and not table[items[0]].hardly_repeats):
        return False
    rest = table.without(*items[:1])
    return bool(options.answer_columns or (items and not roles.named_alike(table, rest) and not table.groups(rest)))


def _is_one_persons(table: Table, files: "_Files", options: ReadOptions) -> bool:
    """As opposed to a batch of several people's work."""
    if named := roles.named_alike(table, table.names):
        are_people = meaning_of(named) in ("annotators", "people", "seats")
        return not are_people and files.match_better_than(named)
    if any(table[one].distinct >= table[other].distinct for one, other in roles.crossed_keys(table, options.item)):
        return False
    rest = table.without(*files.ids)
    groups = table.groups(rest)
    return bool(headers.named_as("label", rest)) or not groups or files.match_better_than(groups[0])


def _id_column(table: Table, options: ReadOptions) -> str:
    given = [name for name in table.names if spelling_key(name) == spelling_key(options.item or "")]
    plain = list(filter(headers.is_plain_id, table.names))
    return next(iter(given + plain), None) or roles.id_column(table, table.without(*options.answer_columns))


class _Files:
    """All the tables that name nobody. Only a comparison between them shows which columns are opinions."""

    def __init__(self, loaded: Sequence[Table], options: ReadOptions) -> None:
        tables = [table for table in loaded if not roles.annotator_column(table, table.names)] or loaded
        ids = [_id_column(table, options) for table in tables]
        self.ids = set(ids)
        self._together = pd.concat([table.frame for table in tables], keys=range(len(tables))).fillna("")
        by_id = pd.concat(
            table.frame.index.astype(str).to_series() if name == ROW_NUMBER else table[name].cells
            for table, name in zip(tables, ids, strict=True)
        )
        kind, shown = identity_of(self._together)
        self._items = shown if kind else by_id.set_axis(self._together.index)
        self._again = self._items.duplicated()
        self.share_items = bool(self._again.mean() >= 0.15)
        self._verdicts: dict[tuple[str, ...], bool] = {}

    def match_better_than(self, names: list[str]) -> bool:
        """Two people match on one question more than one person does on two."""
        if not self.share_items or not set(names) <= set(self._together.columns):
            return False
        if tuple(names) not in self._verdicts:
            cells = self._together[names].mask(self._together[names] == "")
            earlier = cells.groupby(self._items.to_numpy()).transform("first")[self._again]
            between_files = cells[self._again].eq(earlier).to_numpy().mean()
            between_columns = cells[names[1:]].eq(cells[names[0]], axis=0).to_numpy().mean()
            self._verdicts[tuple(names)] = bool(between_files > between_columns)
        return self._verdicts[tuple(names)]

    @cached_property
    def labels(self) -> list[str]:
        columns = Columns(self._together)
        names = columns.without(*self.ids)
        return roles.label_columns(
            columns, names, lambda name: varies_within(self._items, columns[name].cells), or_any=True
        )
