"""A table in a database under one set of options: its questions, and a study of each."""

from contextlib import suppress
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
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import ROW_NUMBER, ReadKeywords, ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import overridden
from agreement.ingest.sources.databases import SqlTable
from agreement.ingest.values import headers
from agreement.ingest.values.answers import as_answer
from agreement.ingest.values.labels import spelling_key
from agreement.measures.intervals import IntervalOptions
from agreement.review.analysis import Analysis
from agreement.warehouse import samples
from agreement.warehouse.analysis import TableAnalysis
from agreement.warehouse.census import Census
from agreement.warehouse.columns import Columns, is_filled, text_of, with_roles
from agreement.warehouse.question import Question, question_of
from agreement.warehouse.rows import Rows, cuts_of

# A table of no more rows than this is its own sample.
SAMPLED_ROWS = 50_000
_ROWS_TO_GUESS_FROM = 10_000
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
    def n_rows(self) -> int:
        return int(self.source.fetch(self.source.expression.aggregate(rows=_.count()))["rows"].iloc[0])

    @property
    def is_small(self) -> bool:
        return self.n_rows <= SAMPLED_ROWS

    @cached_property
    def first_rows(self) -> Reading:
        """All of a small table."""
        most = SAMPLED_ROWS if self.is_small else min(SAMPLED_ROWS, _ROWS_TO_GUESS_FROM)
        files = samples.fetched(self.source, self.source.expression, most)
        return Reading(files, self.given, self.companions if self.is_small else {})

    @cached_property
    def options(self) -> ReadOptions:
        """With the columns filled in as for a file of the first rows or, where those do not tell, by their names."""
        options = self.given
        if guessed := self._guess():
            if len(labels := guessed.answer_columns) > 1 and not (labels := _named(options.question, labels)):
                several = quoted(guessed.answer_columns, 30)
                raise InputError(f"{self.source.name}: There are several questions: {several}. Name one with `label`.")
            options = replace(options, item=guessed.item, annotator=guessed.annotator, label=labels[0])
        with naming(self.source.name):
            return with_roles(options, list(self.source.expression.columns))

    def _guess(self) -> ReadOptions | None:
        with suppress(InputError):
            for one in self.first_rows.merged.export.mappings:
                if one.layout == "long" and one.annotator and one.item != ROW_NUMBER:
                    return one
        return None

    @cached_property
    def questions(self) -> list[str]:
        if self.is_small:
            return [self.first_rows.named] if self.first_rows.named else self.first_rows.questions
        if (wanted := self.options.question) is None:
            return list(self._tables)
        if matching := _named(wanted, list(self._tables)):
            return matching
        raise InputError(
            f"{self.source.name}: There is no question {quote(wanted)}. There are: {quoted(self._tables, 30)}."
        )

    @property
    def only_question(self) -> str:
        if self.is_small:
            return only_question(self.first_rows)
        if len(self.questions) > 1:
            raise InputError(f"There are several questions: {quoted(self.questions, 30)}. Name one with `question`.")
        return self.questions[0]

    def study(self, name: str) -> Study:
        return self.first_rows.study(name) if self.is_small else self.question(name).study

    def analysis(self, name: str, options: IntervalOptions, period: Period) -> Analysis:
        if self.is_small:
            return Analysis(during(self.first_rows.study(name), period), options)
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

    @cached_property
    def _columns(self) -> Columns:
        table, options = self.source.expression, self.options
        with naming(self.source.name):
            columns = Columns.of(table, options)
            first = table.filter(columns.has_item(table)).limit(1)
            if len(self.source.fetch(first.filter(columns.confuses_ids(first)).select(found=1))):
                raise InputError(
                    f"The collation of {quoted(columns.items)} ignores case or accents, so two items could pass for "
                    "one. Give the ids a plain collation in a view."
                )
        # As in a file, a blank column of times gives way to the next.
        times = headers.named_as("time", columns.spare(table))
        filled = (name for name in times[:-1] if self._has_a_row(is_filled(table[name])))
        time = next(filled, times[-1]) if times else None
        return replace(columns, time=time, is_untidy=self._has_a_row(columns.has_untidy_item(table)))

    def _has_a_row(self, condition: Any) -> bool:
        return not self.source.fetch(self.source.expression.filter(condition).select(found=1).limit(1)).empty

    @cached_property
    def _tables(self) -> dict[str, Any]:
        """The rows of each question. As in a file, a column names them if one person answers several on an item."""
        table, columns = self.source.expression, self._columns
        for name in headers.named_as("question", columns.spare(table)):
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
            is_a_column = _named(options.gold_from, list(table.columns))
            rules = replace(options, gold_from=None) if is_a_column else options
            codes = census.coded(name, rules)
        cuts = cuts_of(self.source, table, census.columns, census.rows)
        rows = Rows(self.source, table, census.columns, codes, census.rows, cuts, options.repeats)
        sample = self._sample_of(rows, options)
        sampled, export = samples.study_in(sample, codes.study), sample.merged.export
        doubt = self.first_rows.merged.export.doubt if self._guess() else None
        study = codes.study.noting(
            notes=(_on_the_engine(census), *export.remarks.notes, *codes.study.notes),
            warnings=(
                *filter(None, [doubt]),
                *export.remarks.warnings,
                *_on_times(self._columns, census),
                *codes.study.warnings,
            ),
            doubt=doubt,
        )
        columns = replace(census.columns, content=samples.content_column(sample))
        with naming(self.source.name):
            return question_of(
                replace(rows, columns=columns, codes=replace(codes, study=study)), census, rules, sampled
            )

    def _sample_of(self, rows: Rows, options: ReadOptions) -> Reading:
        files = samples.random_items(rows, SAMPLED_ROWS)
        cells = files.documents[0].table
        # Whoever gives the gold may have no item in the sample.
        has_gold = _named(options.gold_from, [*cells.columns, *cells[rows.columns.annotator].unique()])
        options = replace(options, question=None, questions={}, gold_from=options.gold_from if has_gold else None)
        return Reading(files, options, self.companions)


def _named(wanted: str | None, names: list[str]) -> list[str]:
    """The one that is meant, if any is."""
    matching = [name for name in names if wanted is not None and spelling_key(name) == spelling_key(wanted)]
    return [name for name in matching if name == wanted] or matching[:1]


def _on_the_engine(census: Census) -> str:
    columns = census.columns
    return (
        f"The item is {quoted(columns.items)}, the annotator {quote(columns.annotator)} "
        f"and the label {quote(columns.label)}. "
        f"The database added up all {count(census.rows, 'row')}. Flags, causes, gold and some findings need single "
        "ratings, and rest on a random sample of the items."
    )


def _on_times(guessed: Columns, census: Census) -> list[str]:
    if not guessed.time or census.columns.time:
        return []
    return [f"The times in {quote(guessed.time)} are not used. Store them as timestamps, or write them as 2025-03-04."]
