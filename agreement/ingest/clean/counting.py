"""Decides which of one question's answers count, and keeps the reason for each that does not."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.clean import repeats, sequences
from agreement.ingest.clean.merging import Ratings
from agreement.ingest.export.export import CONTROL_TASK, PREDICTION
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import headers, labels
from agreement.ingest.values.answers import SET_SEPARATOR, label_set
from agreement.ingest.values.columns import Coded, coded
from agreement.ingest.values.scores import is_score
from agreement.kinds import NOTHING

MOST_ANNOTATORS = 100_000


class Sifted:
    """`answers` are those that still count, and `left_out` gives the reasons for the rest, by row."""

    def __init__(
        self,
        ratings: Ratings,
        question: str,
        options: ReadOptions,
        *,
        controls: bool = False,
        with_models: bool = False,
    ) -> None:
        self.ratings, self.question, self.options = ratings, question, options
        self._controls = controls
        self.remarks = deepcopy(ratings.export.remarks)
        self.answers = ratings.by_question[question]
        if controls:
            self.answers = self.answers[self.answers["left_out"] == CONTROL_TASK].assign(left_out="")
        self._coded = {"item": ratings.items} if self.answers is ratings.answers else {}
        self.left_out: dict[str, pd.Index[int]] = {}
        self.key: Callable[[str], str] = labels.label_key if options.merge_spellings else labels.exact_key
        # Of each repeated rating, the answer that the other rule would count.
        self.other_repeats = self.answers.iloc[:0]

        self.is_in_order = self._keep_order()
        self.compound = self._compound()
        if with_models:
            self.answers, self._coded = self._with_predictions(), {}
        if self.compound and (unopened := self.answers["left_out"] == "blank").any():
            if options.blank_label:
                self._set("left_out", self.answers["left_out"].mask(unopened, ""))
            else:
                self._warn_of_unseen(int(unopened.sum()))
        for reason in sorted(set(self.distinct("left_out")) - {""}):
            self._leave_out(reason, self.answers["left_out"] == reason)
        if options.blank_label and (blank := self.answers["answer"] == "").any():
            self._set("answer", self.answers["answer"].mask(blank, options.blank_label))
            self.remarks.notes.append(f"{count(int(blank.sum()), 'blank')} read as {quote(options.blank_label)}.")
        if self.compound == "multilabel":
            self._keep_empty_sets()
        self._leave_out("blank", self._is_blank())
        for column in ("item", "annotator"):
            if lost := self._leave_out(
                f"no_{column}", self.answers[column].eq("") | self.answers[column].str.isspace()
            ):
                self.remarks.warnings.append(f"{count(lost, 'rating')} left out for having no {column}.")
        if len(self.distinct("annotator")) > MOST_ANNOTATORS:
            raise InputError(
                f"There are over {MOST_ANNOTATORS:,} annotators, the limit. Check which column holds them."
            )
        self._edit("annotator", "annotator", options.rename_annotators or {}, options.drop_annotators or ())
        name_key = labels.spelling_key if options.merge_spellings else labels.whole_number
        people, names = self.coded("annotator")
        uses = pd.Series(np.bincount(people), names)
        respelled = labels.merged_spellings(uses, name_key, "annotator", self.remarks.notes)
        if any(old != new for old, new in respelled.items()):
            self._set("annotator", self.answers["annotator"].map(respelled).astype(str))
        # The annotator or column that gives the gold labels, if one does.
        self.gold_source: str | None = None
        self.gold = self._gold()
        if self.is_in_order and self.gold is not None:
            self.gold = self.gold.map(sequences.in_order)
        self._drop_verdicts()
        self.models = self._models(keep=with_models)
        if self.compound not in ("spans", "boxes"):
            self._edit("answer", "label", options.rename_labels or {}, options.drop_labels or ())
            if options.depth:
                self._set("answer", self._rolled_up(self.answers["answer"]))
        self._drop_repeats()

    def _keep_order(self) -> bool:
        """Ordered lists are rewritten, so that nothing later takes them for sets."""
        export = self.ratings.export
        if self.options.scale == "multilabel" or self.question in export.kinds or not export.mappings:
            return False
        distinct = self.coded("answer")[1]
        if not distinct.str.contains(SET_SEPARATOR, regex=False).any():
            return False
        if not sequences.are_in_order(self.question, list(distinct), len(self.answers)):
            return False
        self._set("answer", self.answers["answer"].map({one: sequences.in_order(one) for one in distinct}).astype(str))
        self.remarks.warnings.append(sequences.READ_IN_ORDER)
        return True

    def _compound(self) -> str | None:
        options, kind = self.options, self.ratings.export.kinds.get(self.question)
        if kind in ("spans", "boxes"):
            return kind
        if options.scale in ("spans", "boxes"):
            how = "A table of spans needs the columns start and end." * (options.scale == "spans")
            raise InputError(f"The answers to {quote(self.question)} are not {options.scale}. {how}".strip())
        if options.scale or options.order:
            return "multilabel" if options.scale == "multilabel" else None
        if not any(SET_SEPARATOR in answer for answer in self.distinct("answer")):
            return None
        given = pd.Series(self.answers["answer"][self.answers["left_out"] == ""].unique(), dtype=str)
        return "multilabel" if self._rolled_up(given).str.contains(SET_SEPARATOR, regex=False).any() else None

    def _keep_empty_sets(self) -> None:
        """In a column per annotator, a blank is as likely an item never seen."""
        blank = self.answers["answer"].str.strip() == ""
        if not blank.any():
            return
        blanks = count(int(blank.sum()), "blank answer")
        if any(one.layout != "long" for one in self.ratings.export.mappings):
            self._warn_of_unseen(int(blank.sum()))
        else:
            self._set("answer", self.answers["answer"].mask(blank, NOTHING))
            self.remarks.warnings.append(
                f"{blanks} read as saying that no label applies. If they are skips, drop the label {NOTHING}."
            )

    def _warn_of_unseen(self, blanks: int) -> None:
        self.remarks.warnings.append(
            f"{count(blanks, 'blank answer')} left out as not seen. If a blank means that no label applies, set it to "
            f"mean {NOTHING}."
        )

    def _rolled_up(self, cells: "pd.Series[str]") -> "pd.Series[str]":
        if not (depth := self.options.depth):
            return cells
        cut = {
            cell: label_set(labels.rolled_up(one, depth) for one in cell.split(SET_SEPARATOR))
            for cell in cells.unique()
        }
        return cells.map(cut).astype(str)

    def _with_predictions(self) -> pd.DataFrame:
        names, predicted = self.answers["annotator"], self.answers["left_out"] == PREDICTION
        apart = names.mask(predicted & names.isin(names[~predicted]), names + " (model)")
        return self.answers.assign(annotator=apart, left_out=self.answers["left_out"].mask(predicted, ""))

    def _models(self, *, keep: bool) -> list[str]:
        """The annotators marked as models."""
        if not self.options.models:
            return []
        rows, marked = self.ratings.by_question[self.question], set(map(labels.spelling_key, self.options.models))
        models = [name for name in self.distinct("annotator") if labels.spelling_key(name) in marked]
        known = set(map(labels.spelling_key, [*models, *rows["annotator"].unique()]))
        if absent := [name for name in self.options.models if labels.spelling_key(name) not in known]:
            self.remarks.warnings.append(f"There is no annotator {quoted(absent)} to mark as a model.")
        if models and not keep:
            self.remarks.notes.append(f"Kept out of the team's figures as models: {quoted(models, 12)}.")
            self._leave_out("model", self.answers["annotator"].isin(models))
        return models

    def coded(self, column: str) -> Coded:
        if column not in self._coded:
            self._coded[column] = coded(self.answers[column])
        return self._coded[column]

    def distinct(self, column: str) -> list[str]:
        return list(self.coded(column)[1])

    def _set(self, column: str, cells: "pd.Series[str]") -> None:
        self._coded.pop(column, None)
        self.answers = self.answers.assign(**{column: cells})

    def _leave_out(self, reason: str, rows: "pd.Series[bool]") -> int:
        if lost := int(rows.sum()):
            self.left_out[reason] = self.answers.index[rows].append(self.left_out.get(reason, []))
            self.answers, self._coded = self.answers[~rows], {}
        return lost

    def _is_blank(self) -> "pd.Series[bool]":
        """`NA` and the like are missing among numbers, or when a declared order omits them; otherwise labels."""
        distinct = pd.Index(self.distinct("answer"), dtype=str)
        bare = distinct.str.strip().str.lower()
        declared = {labels.spelling_key(str(label)) for label in self.options.order or self.ratings.export.labels or ()}
        renamed, dropped = (
            set(map(labels.spelling_key, names or ()))
            for names in (self.options.rename_labels, self.options.drop_labels)
        )
        markers = sorted(distinct[bare.isin(labels.NUMBER_GAPS - declared - renamed - dropped)])
        others = list(distinct[~bare.isin({"", *labels.NUMBER_GAPS, *dropped})])
        if markers and (self.options.na_is_missing or (others and all(map(is_score, others)))):
            self.remarks.notes.append(f"{quoted(markers)} read as no answer.")
        elif markers and declared:
            self.remarks.warnings.append(f"{quoted(markers)} read as no answer, since the order leaves it out.")
        elif markers:
            self.remarks.warnings.append(
                f"{quoted(markers)} read as a label. If it means no answer, switch on NA as missing."
            )
            markers = []
        return self.answers["answer"].isin([*distinct[bare == ""], *markers])

    def _edit(self, column: str, kind: str, renames: Mapping[str, str], drops: Sequence[str]) -> None:
        """Renames and drops as asked, also within a set of labels."""
        if not (renames or drops):
            return
        new = {self.key(old): name.strip() for old, name in renames.items()} | dict.fromkeys(map(self.key, drops), "")
        met: set[str] = set()

        def edited(cell: str) -> str:
            members = [cell] if self.key(cell) in new or kind != "label" else cell.split(SET_SEPARATOR)
            if kind == "label" and self.options.depth:
                members = [
                    one if self.key(one) in new else labels.rolled_up(one, self.options.depth) for one in members
                ]
            met.update(map(self.key, members))
            return SET_SEPARATOR.join(dict.fromkeys(filter(None, (new.get(self.key(one), one) for one in members))))

        if kind == "label" and self.compound and self.key(NOTHING) not in new:
            # A set that loses its last label is empty, and still an answer.
            new = {old: name or NOTHING for old, name in new.items()}
        cells = self.answers[column].map({cell: edited(cell) for cell in self.answers[column].unique()}).astype(str)
        changed = int(((cells != self.answers[column]) & (cells != "")).sum())
        self._set(column, cells)
        dropped = self._leave_out(f"dropped_{kind}", cells == "")
        if done := [f"{quote(old)} to {quote(name)}" for old, name in renames.items() if self.key(old) in met]:
            self.remarks.notes.append(f"Renamed {listing(done, 20)}, in {count(changed, 'rating')}.")
        if gone := [name for name in drops if self.key(name) in met]:
            emptied = kind == "label" and self.compound and not dropped
            effect = (
                "from each set, and one left empty still counts"
                if emptied
                else f"and with it {count(dropped, 'rating')}"
            )
            self.remarks.notes.append(f"Dropped the {kind} {quoted(gone, 20)}, {effect}.")
        if absent := [name for name in (*renames, *drops) if self.key(name) not in met]:
            self.remarks.warnings.append(f"There is no {kind} {quoted(absent)} to rename or drop.")

    def _gold(self) -> "pd.Series[str] | None":
        """By item. An annotator who serves as gold is no longer one of the team."""
        rows, fields, wanted = self.ratings.by_question[self.question], self.ratings.fields, self.options.gold_from
        stated = rows[rows["gold"] != ""].drop_duplicates("item").set_index("item")["gold"] if "gold" in rows else None
        names = self.distinct("annotator")
        if wanted:
            chosen = [name for name in names if labels.spelling_key(name) == labels.spelling_key(wanted)]
        else:
            unclaimed = (stated is None or stated.empty) and len(names) > 1 and not self.options.raters
            chosen = headers.named_as("gold", names) if unclaimed else []
        if chosen:
            own = self.answers["annotator"] == chosen[0]
            gold: pd.Series[str] = self.answers[own].drop_duplicates("item", keep="last").set_index("item")["answer"]
            self._leave_out("gold_annotator", own)
            self.gold_source = chosen[0]
            self.remarks.notes.append(f"The labels of {quote(chosen[0])} serve as gold, and not as ratings.")
            return gold
        if columns := [
            name for name in fields.columns if labels.spelling_key(name) == labels.spelling_key(wanted or "")
        ]:
            self.remarks.notes.append(f"The gold labels are those in {quote(columns[0])}.")
            self.gold_source = columns[0]
            return fields[columns[0]]
        if wanted and (stated is None or not headers.named_as("gold", [wanted])):
            if len(self.ratings.by_question) == 1 and not self._controls:
                known = quoted([*fields.columns, *names], 20)
                raise InputError(f"There is no annotator or column {quote(wanted)} to give gold. There are: {known}.")
            self.remarks.warnings.append(f"For this question, {quote(wanted)} gives no gold labels.")
        return stated

    def _drop_verdicts(self) -> None:
        """Rows by `gold` or `consensus` are nobody's own work, unless the user has named them as a rater."""
        names = self.distinct("annotator")
        verdicts = sorted(name for name in names if headers.is_only_a_verdict(name))
        if verdicts and len(names) - len(verdicts) >= 2 and not (self.options.raters or self.options.sheets):
            self._leave_out("not_an_annotator", self.answers["annotator"].isin(verdicts))
            self.remarks.warnings.append(
                f"Left out as a verdict, not one person's work: {quoted(verdicts)}. To count it, rename the annotator."
            )

    def _drop_repeats(self) -> None:
        again, why_by_row = repeats.repeated(self.answers, *(self.coded(name)[0] for name in repeats.KEY))
        if again.empty:
            return
        latest = self.options.repeats == "latest"
        lost = again.duplicated(repeats.KEY, keep="last" if latest else "first")
        self._leave_out("repeat", lost.reindex(self.answers.index, fill_value=False))
        self.other_repeats = again[~again.duplicated(repeats.KEY, keep="first" if latest else "last")]
        changed = int(
            again.assign(answer=again["answer"].map(self.key)).groupby(repeats.KEY)["answer"].nunique().gt(1).sum()
        )
        by_row = f"{why_by_row}, the one {'lowest' if latest else 'highest'} in the file"
        rule = by_row if why_by_row else f"the {self.options.repeats}"
        (self.remarks.warnings if changed else self.remarks.notes).append(
            f"{count(int(lost.sum()), 'rating')} left out because the same annotator rated the item again, "
            f"in {count(changed, 'case')} with another label; {rule} counts."
        )
