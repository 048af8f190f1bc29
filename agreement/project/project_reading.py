"""A project's exports as one reading, so that whatever works on files works on a project."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.period import Period, days_of, during
from agreement.core.phrases import count, quote
from agreement.core.study import Study
from agreement.ingest.clean.merging import Merged, content_columns, described
from agreement.ingest.export.export import CONTROL_TASK, Export
from agreement.ingest.layouts.chosen_lists import chosen_table
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Digest
from agreement.ingest.values.columns import coded
from agreement.project.holdings import Holdings, Standing
from agreement.project.incoming import ANSWER_TEXTS, SHOWN
from agreement.project.redeliveries import items_of_mixed_deliveries

# Every export's ids name the same items, whatever its column of them was called.
_PROJECT_IDS = "(project)"
# A later export may lack these columns, which erases nothing.
_OPTIONAL_TEXTS = ("seconds", "gold")


@dataclass(frozen=True, eq=False, kw_only=True)
class ProjectFiles(Files):
    """The files themselves are not kept. Their names and digests are, and the project's id stands for them."""

    project_id: str
    holdings: Holdings

    @classmethod
    def of(cls, project_id: str, name: str, holdings: Holdings) -> "ProjectFiles":
        # An export's place is its `part`. The names of the files within are there for pseudonymising to hide.
        names = [one.name for one in holdings.exports]
        names += dict.fromkeys(name for one in holdings.exports for name in one.facts.documents if name not in names)
        return cls(name, tuple(map(Document, names)), project_id=project_id, holdings=holdings)

    @cached_property
    def digests(self) -> tuple[Digest, ...]:
        return tuple(digest for one in self.holdings.exports for digest in one.facts.digests)

    @cached_property
    def fingerprint(self) -> str:
        return self.project_id


@dataclass(frozen=True, eq=False)
class ProjectReading(Reading):
    files: ProjectFiles
    period: Period = field(default_factory=Period)
    target: float | None = None

    def study(self, question: str) -> Study:
        whole = super().study(question)
        if not (part := during(whole, self.period)).n_ratings:
            raise InputError(f"No item was last rated {self.period}. The ratings run {days_of(whole)}.")
        return part if self.target is None else part.noting(target=self.target)

    def in_encoding(self, encoding: str | None) -> Reading:
        """It applies to the exports that are still to come."""
        return self

    @cached_property
    def id_columns(self) -> list[str]:
        return [_PROJECT_IDS]

    @property
    def mapping(self) -> ReadOptions:
        return self.options

    def _merge(self, companions: dict[Role, Document]) -> Merged:
        holdings = self.files.holdings
        if not holdings.exports:
            raise InputError(f"The project {quote(self.files.name)} has no exports. Add one.")
        standing = holdings.standing(self.options)
        export, answers = self._export(standing), self._answers(standing)
        fields = holdings.item_fields.fillna("")
        # Chosen ratings go to hard items, and must not move those into the slice of a later week or another vendor.
        listed = chosen_table([companions["chosen"]])["item"] if "chosen" in companions else pd.Series(dtype=str)
        if len(listed):
            metadata = fields.columns.difference(list(holdings.content_columns))
            is_listed = fields.index.isin(listed)
            fields.loc[is_listed, metadata] = holdings.first_item_fields.loc[is_listed, metadata].fillna("")
        if any(one.vendor for one in holdings.exports) and "vendor" not in fields:
            fields["vendor"] = self._vendors(answers, listed).reindex(fields.index, fill_value="")
        shown = content_columns(fields, self.options) if self.options.content else list(holdings.content_columns)
        joined_by = holdings.exports[-1].facts.joined_by
        merged = Merged(export, answers, coded(answers["item"]), fields, joined_by)
        return described(merged, shown, companions)

    def _vendors(self, answers: pd.DataFrame, listed: "pd.Series[str]") -> "pd.Series[str]":
        """By item, that of the latest export to rate it. For the `listed` items, that of the first."""
        parts = answers.groupby("item")["part"].max()
        parts.update(answers[answers["item"].isin(listed)].groupby("item")["part"].min())
        return parts.map(pd.Series([one.vendor for one in self.files.holdings.exports], dtype=str))

    def _answers(self, standing: Standing) -> pd.DataFrame:
        holdings, pool = self.files.holdings, self.files.holdings.answers
        answers = pool.texts([name for name in ANSWER_TEXTS if name not in _OPTIONAL_TEXTS], standing.rows)
        for name in _OPTIONAL_TEXTS:
            if any(pool.distinct(name)):
                rows = holdings.latest_filled(name, holdings.keys(self.options), standing.rows)
                answers[name] = pool.texts([name], rows)[name]
        if SHOWN in pool.columns:
            answers[SHOWN] = pool.texts([SHOWN], standing.rows)[SHOWN]
        if self.options.keep_control_tasks:
            answers["left_out"] = answers["left_out"].replace(CONTROL_TASK, "")
        times = np.round(standing.times * 1e6).astype(np.int64).view("datetime64[us]")
        return answers.assign(part=standing.places, row=0, time=times)

    def _export(self, standing: Standing) -> Export:
        """What the rules for single questions need to know of how the files were read."""
        exports, export = self.files.holdings.exports, Export(self.files.documents, self.options)
        in_use = np.flatnonzero(np.bincount(standing.places))
        for place in in_use.tolist():
            facts = exports[place].facts
            export.formats[place] = facts.formats[0]
            export.mappings += [ReadOptions(layout=layout) for layout in facts.layouts]
            export.kinds |= facts.kinds
            export.controls |= facts.controls
            export.question_order, export.task_link = facts.question_order, facts.task_link
            export.lists_only_marks |= facts.lists_only_marks
            export.gold_is_an_answer |= facts.gold_is_an_answer
            export.set_separator = facts.set_separator or export.set_separator
            export.remarks.warnings += [one for one in facts.warnings if one != facts.doubt]
            for question, warnings in facts.warnings_on.items():
                export.warnings_on[question] += warnings
        export.names_annotators = exports[0].facts.names_annotators
        # Later exports are read as the first was, so a doubt about that one lasts.
        export.doubt = next((one.facts.doubt for one in exports if one.facts.doubt), None)
        export.remarks.warnings += filter(None, [export.doubt])
        if mixed := items_of_mixed_deliveries(self.files.holdings, standing):
            export.remarks.warnings.append(
                f"On {count(mixed, 'item')}, ratings from a vendor's earlier delivery count beside those from its "
                "later one, also in the final labels. A rating is replaced only by the same annotator's. "
                "Verdicts rest on one delivery alone; for the labels of one alone, open its file on its own."
            )
        export.remarks.notes += _notes(standing)
        return export


def _notes(standing: Standing) -> list[str]:
    notes = []
    if standing.changed:
        notes.append(f"A later export changed {count(standing.changed, 'rating')}, and the later version counts.")
    if standing.dated_by_export:
        notes.append(
            f"Having no time of their own, {count(standing.dated_by_export, 'rating')} took the date of the first "
            "export that held them."
        )
    return notes
