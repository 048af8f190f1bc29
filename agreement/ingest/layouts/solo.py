"""Guesses the columns of tables that each hold one annotator's work, and name nobody."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.phrases import quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts import long, wide
from agreement.ingest.layouts.columns import AnswerColumn, Columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.content import identity_of
from agreement.ingest.values.labels import spelling_key


def has_one_label_each(table: pd.DataFrame, options: ReadOptions) -> bool:
    """A delivery often gives an item one label and no name. Where items repeat, an annotator column was missed."""
    names = list(table.columns)
    labels = [name for name in names if spelling_key(name) == spelling_key(options.label or "")] or [
        name for name in names if headers.mentions("label", name) or headers.is_only_a_verdict(name)
    ]
    items = [name for name in names if name == options.item] or headers.named_as("item", names)
    if not labels or (items and table[items[0]].nunique() < 0.9 * len(table)):
        return False
    rest = table.drop(columns=items[:1])
    return bool(options.label or (items and not wide.named_alike(rest) and not wide.value_groups(rest)))


class SoloTables:
    """Only a comparison between the files shows which columns are opinions."""

    def __init__(self, tables: Sequence[pd.DataFrame], options: ReadOptions) -> None:
        self.options = options
        self._ids = [self._id_column(table) for table in tables]
        self._together = pd.concat(tables, keys=range(len(tables))).fillna("")
        by_id = pd.concat(
            [
                table.index.astype(str).to_series() if name == ROW_NUMBER else table[name]
                for table, name in zip(tables, self._ids, strict=True)
            ]
        )
        kind, shown = identity_of(self._together)
        self._items = shown if kind else by_id.set_axis(self._together.index)

    def _id_column(self, table: pd.DataFrame) -> str:
        named = [name for name in table.columns if headers.is_plain_id(name)]
        free = table.drop(columns=self.options.label or [], errors="ignore")
        given = [name for name in table.columns if spelling_key(name) == spelling_key(self.options.item or "")]
        return next(iter(given + named), None) or wide.id_column(free, table.columns[0])

    def fits(self, table: pd.DataFrame) -> bool:
        """Whether a table without an annotator column is one person's, rather than a batch in wide form."""
        options = self.options
        if options.label or options.layout == "long" or options.annotator_from in ("file", "folder"):
            return True
        if wide.named_alike(table) or long.keys_by_shape(table, options):
            return False
        rest = table.drop(columns=self._ids, errors="ignore")
        groups = wide.value_groups(rest)
        return bool(headers.named_as("label", list(rest.columns))) or not groups or self._files_match_better(groups[0])

    def _files_match_better(self, names: list[str]) -> bool:
        """Two people match on one question more than one person does on two."""
        cells = self._together[names].mask(self._together[names] == "")
        again = self._items.duplicated()
        if again.mean() < 0.15:
            return False
        earlier = cells.groupby(self._items.to_numpy()).transform("first")[again]
        between_files = cells[again].eq(earlier).to_numpy().mean()
        between_columns = cells[names[1:]].eq(cells[names[0]], axis=0).to_numpy().mean()
        return bool(between_files > between_columns)

    def columns(self, table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns:
        item = options.item or self._id_column(table)
        labels = [options.label] if options.label else [name for name in self._labels if name in table]
        # One person may have headed the column in their own way.
        labels = labels or long.label_columns(table.drop(columns=item, errors="ignore"), lambda _: False, or_any=True)
        if not options.label:
            sure = headers.named_as("label", labels) == labels
            (remarks.notes if sure else remarks.warnings).append(f"The labels were taken from {quoted(labels)}.")
        mapping = replace(options, layout="long", item=item, label=labels[0] if len(labels) == 1 else None)
        return Columns(mapping, tuple(AnswerColumn(name, name) for name in labels))

    @cached_property
    def _labels(self) -> list[str]:
        rest = self._together.drop(columns=self._ids, errors="ignore")
        return long.label_columns(rest, lambda name: varies_within(self._items, rest[name]), or_any=True)
