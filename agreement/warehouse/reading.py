"""A table in a database under one set of options: its questions, and a study of each."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from ibis import _

from agreement.core.caching import cached_property, once
from agreement.core.errors import InputError, naming
from agreement.core.period import Period, during
from agreement.core.phrases import count, quote, quoted
from agreement.core.study import Study
from agreement.ingest.api import companions_in, only_question, stated_options
from agreement.ingest.export.export import MOST_QUESTIONS
from agreement.ingest.layouts.ids import ids_of
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import ReadKeywords, ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import overridden
from agreement.ingest.sources.databases import SqlTable
from agreement.ingest.values import headers
from agreement.ingest.values.answers import as_answer
from agreement.ingest.values.labels import respelled, spelling_key
from agreement.measures.intervals import IntervalOptions
from agreement.review.analysis import Analysis
from agreement.warehouse.analysis import TableAnalysis
from agreement.warehouse.census import Census, only_single_labels
from agreement.warehouse.columns import Columns, text_of, with_roles
from agreement.warehouse.question import Question, question_of
from agreement.warehouse.rows import Rows, dealt, keeps_its_order, place_in

# A table of no more rows than this is its own sample.
SAMPLED_ROWS = 50_000
_LOTS = 2**30
_BLANK_QUESTION = "(blank)"


@dataclass(frozen=True, eq=False)
class TableReading:
    """Each part is worked out when first asked for, and raises `InputError` if it cannot be."""

    source: SqlTable
    given: ReadOptions
    companions: dict[Role, Files] = field(default_factory=dict)
    _questions: dict[str, Question | InputError] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, source: SqlTable, keywords: ReadKeywords) -> "TableReading":
        stated, given = stated_options(keywords)
        options = overridden(stated or ReadOptions(), given)
        return cls(source, options, companions_in(keywords, options.encoding))

    @cached_property
    def options(self) -> ReadOptions:
        with naming(self.source.name):
            return with_roles(self.given, list(self.source.expression.columns))

    @property
    def n_rows(self) -> int:
        return self._first_look[0]

    @property
    def is_small(self) -> bool:
        return self.n_rows <= SAMPLED_ROWS

    @cached_property
    def sample(self) -> Reading:
        """Whole items with all their columns, read as any DataFrame is."""
        table, columns = self.source.expression, self._columns
        if not self.n_rows:
            raise InputError(f"{self.source.name}: It has no rows.")
        if not self.is_small:
            lot = dealt(columns.item(table), _LOTS)
            table = table.filter(columns.has_item(table), lot < _LOTS * SAMPLED_ROWS // self.n_rows)
        if not keeps_its_order(self.source):
            table = table.order_by(place_in(self.source, table, columns))
        frame = self.source.fetch(table.limit(20 * SAMPLED_ROWS))
        if frame.empty or len(frame) == 20 * SAMPLED_ROWS:
            raise InputError(
                f"{self.source.name}: Its {count(self.n_rows, 'row')} are on very few items. Check the item column."
            )
        files = Files(self.source.name, (Document.of_frame(self.source.name, frame),))
        return Reading(files, self.options, self.companions)

    @cached_property
    def questions(self) -> list[str]:
        if self.is_small:
            return [self.sample.named] if self.sample.named else self.sample.questions
        if (wanted := self.options.question) is None:
            return list(self._tables)
        if matching := [name for name in self._tables if spelling_key(name) == spelling_key(wanted)]:
            return [wanted] if wanted in matching else matching[:1]
        raise InputError(
            f"{self.source.name}: There is no question {quote(wanted)}. There are: {quoted(self._tables, 30)}."
        )

    @property
    def only_question(self) -> str:
        if self.is_small:
            return only_question(self.sample)
        if len(self.questions) > 1:
            raise InputError(f"There are several questions: {quoted(self.questions, 30)}. Name one with `question`.")
        return self.questions[0]

    def study(self, name: str) -> Study:
        return self.sample.study(name) if self.is_small else self.question(name).study

    def analysis(self, name: str, options: IntervalOptions, period: Period) -> Analysis:
        if self.is_small:
            return Analysis(during(self.sample.study(name), period), options)
        return TableAnalysis(self.question(name).during(period), options)

    def question(self, name: str) -> Question:
        """For a table that is not small. A failure is kept too, since asking again may take minutes."""

        def outcome() -> Question | InputError:
            try:
                return self._added_up(name)
            except InputError as error:
                return error

        if isinstance(found := once(self._questions, name, outcome), InputError):
            raise found
        return found

    @property
    def _columns(self) -> Columns:
        return self._first_look[1]

    @cached_property
    def _first_look(self) -> tuple[int, Columns]:
        table, options = self.source.expression, self.options
        with naming(self.source.name):
            columns = Columns.of(table, options)
        counts = table.aggregate(rows=table.count(), padded=table.count(where=columns.has_padded_item(table)))
        rows, padded = self.source.fetch(counts).iloc[0].tolist()
        return rows, replace(columns, is_padded=bool(padded))

    @cached_property
    def _tables(self) -> dict[str, Any]:
        """The rows of each question. As in a file, a column names them if one person answers several on an item."""
        table, columns = self.source.expression, self._columns
        spare = [name for name in table.columns if name not in (*columns.items, columns.annotator, columns.label)]
        for name in headers.named_as("question", spare):
            asked = text_of(table[name]).strip()
            each = table.group_by(item=columns.item(table), annotator=table[columns.annotator])
            varying = each.agg(first=asked.lower().min(), last=asked.lower().max()).filter(_["first"] != _["last"])
            if len(self.source.fetch(varying.select(found=1).limit(1))):
                distinct = table.select(cell=table[name], text=asked).distinct().order_by("text")
                found = self.source.fetch(distinct.limit(MOST_QUESTIONS + 1)).drop_duplicates("text")
                if len(found) > MOST_QUESTIONS:
                    raise InputError(f"{quote(name)} names over {MOST_QUESTIONS:,} questions, the limit.")
                titles = [as_answer(cell).strip() if pd.notna(cell) else "" for cell in found["cell"]]
                return {
                    title or _BLANK_QUESTION: table.filter(asked == text)
                    for title, text in zip(titles, found["text"], strict=True)
                }
        return {columns.label: table}

    def _added_up(self, name: str) -> Question:
        options, table = self.options.for_question(name), self._tables[name]
        with naming(self.source.name):
            if "chosen" in self.companions:
                raise InputError("A list of chosen ratings cannot be applied in a database. Leave them out in a view.")
            census = Census.taken(self.source, table, self._columns)
            codes = census.coded(name, options)
        sample = self._sample_of(name, codes.study)
        merged = self.sample.merged
        columns = replace(census.columns, content=next(iter(merged.content_columns), None))
        notes = [_on_the_engine(census), *_on_times(self._columns, census)]
        study = codes.study.noting(
            notes=(*notes, *codes.study.notes), warnings=(*merged.export.remarks.warnings, *codes.study.warnings)
        )
        rows = Rows(self.source, table, columns, replace(codes, study=study), census.rows, options.repeats)
        with naming(self.source.name):
            return question_of(rows, census, options, sample)

    def _sample_of(self, name: str, whole: Study) -> Study:
        """It also shows what only single rows can, such as sets of labels, which must not be added up as labels."""
        merged = self.sample.merged
        if name not in merged.by_question:
            raise InputError(
                f"{self.source.name}: {quote(name)} has too few rows beside the others. Give it a view of its own."
            )
        if merged.export.kinds.get(name) or (sample := self.sample.study(name)).kind.has_parts:
            raise InputError(f"{self.source.name}: {only_single_labels(name)}")
        stored = ids_of(self.sample.files.documents[0].table, str(self.options.item))
        is_reshaped = sample.provenance.showings is not None or not sample.items.isin(stored).all()
        if is_reshaped or not merged.export.mappings or sample.ratings.is_anonymous:
            raise InputError(
                f"{self.source.name}: Its other columns change what a row means, which a database cannot "
                "apply. Name every column of the item, or export it as a file."
            )
        names = tuple(respelled(sample.annotators, whole.annotators))
        return replace(sample, ratings=replace(sample.ratings, annotators=names))


def _on_the_engine(census: Census) -> str:
    return (
        f"The database added up all {count(census.rows, 'row')}. Flags, causes, gold and some findings need single "
        "ratings, and rest on a random sample of the items."
    )


def _on_times(guessed: Columns, census: Census) -> list[str]:
    if not guessed.time or census.columns.time:
        return []
    return [f"The times in {quote(guessed.time)} are not used. Store them as timestamps, or write them as 2025-03-04."]
