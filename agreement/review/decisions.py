"""A lead's decisions on single items. They change the final labels, and never an agreement figure."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from agreement.core.errors import InputError, naming
from agreement.core.phrases import count, quote, quoted
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.values.answers import SET_SEPARATOR, label_set
from agreement.ingest.values.garbling import garbled, meant_by
from agreement.ingest.values.labels import respelled, spelling_key, whole_number
from agreement.ingest.values.scores import is_score

FORMAT_VERSION = 1
_COLUMNS = ["item", "label", "reason", "time"]
# A reader of format 1 ignores the columns that it does not know, so one can be added at the end.
_OPTIONAL_COLUMNS = ["question", "source", "content_check", "format_version", "content_sha256", "decided_by", "rule"]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """`time` is in ISO form, and `keyed_by` is the column that held the ids, which mean nothing under another."""

    item: str
    label: str
    reason: str = ""
    time: str = ""
    keyed_by: str = ""
    decided_by: str = ""
    # The guideline's rule that it follows. Decisions with the same words share the rule.
    rule: str = ""
    # The item's votes and content at the time, as `review.basis` writes them. Older decisions have none.
    basis: str = ""
    # Its place among those stored, and that of the one it was made in sight of. 0 is none.
    number: int = 0
    replaces: int = 0


def in_force(stored: Mapping[str, Decision], reading: Reading, question: str) -> dict[str, Decision]:
    return {decision.item: decision for decision in as_read(list(stored.values()), reading, question)}


def as_read(stored: Sequence[Decision], reading: Reading, question: str) -> list[Decision]:
    """They are stored under the export's own labels, and so follow a rename just as the votes do."""
    study, renames = reading.study(question), _renames(reading, question)
    labels = list({decision.label for decision in stored})
    now = dict(zip(labels, respelled((_relabelled(one, renames) for one in labels), study.labels), strict=True))
    return [
        replace(decision, label=now[decision.label])
        for decision in stored
        if decision.item in study.items and decision.keyed_by in reading.id_columns
    ]


def as_stored(decisions: Iterable[Decision], reading: Reading, question: str) -> list[Decision]:
    renames, originals = _renames(reading, question), {}
    if renames:
        cells = reading.merged.by_question[question]["answer"].unique()
        given = {*cells, *(one for cell in cells for one in cell.split(SET_SEPARATOR))}
        # Of labels that were merged, the one that kept its name comes last, and wins.
        for label in sorted(given, key=lambda label: (spelling_key(label) not in renames, label)):
            originals[spelling_key(renames.get(spelling_key(label), label))] = label
    return [replace(one, label=_relabelled(one.label, originals), keyed_by=reading.id_columns[0]) for one in decisions]


def _relabelled(label: str, names: Mapping[str, str]) -> str:
    """Whole, or else each member of a set."""
    if not names or spelling_key(label) in names or label.startswith("[["):
        return names.get(spelling_key(label), label)
    return label_set(names.get(spelling_key(one), one) for one in label.split(SET_SEPARATOR))


def _renames(reading: Reading, question: str) -> dict[str, str]:
    return {spelling_key(old): new for old, new in (reading.options.for_question(question).rename_labels or {}).items()}


def checked(decisions: Iterable[Decision], study: Study, renames: Mapping[str, str]) -> dict[str, Decision]:
    """By item, with labels spelled as the study has them."""
    by_item = {decision.item: decision for decision in decisions}
    typed = list({decision.label for decision in by_item.values()} - set(study.labels))
    meant = respelled((renames.get(spelling_key(label), label) for label in typed), study.labels if typed else ())
    if not study.kind.has_classes and (words := [label for label in meant if not is_score(label)]):
        raise InputError(f"The labels here are scores, and {quoted(words)} cannot be one.")
    if not study.kind.answers_recur and (other := set(meant) - set(study.labels)):
        raise InputError(f"A decision on marks must be one annotator's answer, and {quoted(sorted(other), 1)} is not.")
    now = dict(zip(typed, meant, strict=True))
    return {
        item: replace(decision, label=now.get(decision.label, decision.label)) for item, decision in by_item.items()
    }


def decision_table(decisions: Mapping[str, Decision], study: Study) -> pd.DataFrame:
    table = pd.DataFrame([[getattr(one, name) for name in _COLUMNS] for one in decisions.values()], columns=_COLUMNS)
    contents = _contents(table["item"], study)
    return table.assign(
        question=study.name,
        content_check=list(map(_short_check, contents)),
        format_version=FORMAT_VERSION,
        content_sha256=list(map(_digest, contents)),
        decided_by=[one.decided_by for one in decisions.values()],
        rule=[one.rule for one in decisions.values()],
    )


def _contents(items: "pd.Series[str]", study: Study) -> list[str]:
    texts = {} if study.content is None else dict(zip(study.items, study.content, strict=True))
    return [texts.get(item, "") for item in items]


def _short_check(content: str) -> str:
    words = "".join(content.split())
    return words and f"c{zlib.crc32(words.encode()):08x}"


def _digest(content: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    words = "".join(content.split())
    return words and f"s{hashlib.sha256(words.encode()).hexdigest()}"


def _is_other_content(content: str, short_check: str, digest: str) -> bool:
    """Another export may use the same ids for other items. Files from version 0.1.0 have only the short check."""
    if not content.strip():
        return False
    if digest:
        return digest != _digest(content)
    return short_check not in ("", _short_check(content), _short_check(garbled(content)))


def read_decisions(
    files: Files, reading: Reading, question: str, ids: Mapping[str, str] | None = None
) -> tuple[dict[str, Decision], list[str]]:
    """The decisions in a table of item and label, and a sentence for each kind of row that was passed over.

    `ids` has the reading's ids for the table's, where the two differ.
    """
    study = reading.study(question)
    with naming(files.name):
        table = _table(files)
        if ids:
            table["item"] = [ids.get(item, item) for item in table["item"]]
        table["item"] = ids_as_in(study, table["item"])
        contents = _contents(table["item"], study)
        table["label"] = list(map(study.kind.tidied, table["label"], contents))
        changed = list(map(_is_other_content, contents, table["content_check"], table["content_sha256"]))
        reasons = {
            "not marked as decided": ~table["source"].str.casefold().isin(["", "decided"]),
            "on another question": ~table["question"].map(spelling_key).isin(["", spelling_key(study.name)]),
            "without a label": table["label"] == "",
            "on items that this batch lacks": ~table["item"].isin(study.items),
            "on items whose content was another": pd.Series(changed, table.index),
        }
        notes = []
        for reason, rows in reasons.items():
            if (gone := table[rows[table.index]]).size:
                notes.append(f"Passed over: {count(len(gone), 'row')} {reason}, such as {quote(gone['item'].iloc[0])}.")
                table = table.drop(index=gone.index)
        if table.empty:
            raise InputError(f"It holds no decision on the question {quote(study.name)}. {' '.join(notes)}")
        labels = table.groupby("item")["label"].agg(lambda cells: len(set(map(spelling_key, cells))))
        if (labels > 1).any():
            raise InputError(f"It gives different labels to {quoted(labels.index[labels > 1])}. Keep one row for each.")
        fields = [*_COLUMNS, "decided_by", "rule"]
        read = (Decision(**dict(zip(fields, row, strict=True))) for row in table[fields].to_numpy())
        decisions = checked(read, study, _renames(reading, question))
        if (
            len(decisions) > 2
            and study.kind.has_classes
            and {one.label for one in decisions.values()}.isdisjoint(study.labels)
        ):
            raise InputError(f"None of its labels is among {quoted(study.labels)}. Is it from another task?")
    if repeated := len(table) - len(decisions):
        notes.append(f"Counted once: {count(repeated, 'repeated row')}.")
    return decisions, [*notes, *unfamiliar_labels(decisions, study)]


def unfamiliar_labels(decisions: Mapping[str, Decision], study: Study) -> list[str]:
    kind, new = study.kind, {decision.label for decision in decisions.values()} - set(study.labels)
    if kind.answers_recur:
        new = {label for answer in new for label in kind.labels_in(answer)} - set(kind.class_labels)
    return [f"Decided, but given by no annotator: {quoted(sorted(new))}."] if new and kind.has_classes else []


def _table(files: Files) -> pd.DataFrame:
    fitting = [document for document in files.documents if document.has("item", "label")]
    if len(fitting) != 1:
        raise InputError("Decisions must be one table with the columns item and label.")
    table = fitting[0].table.rename(columns=lambda name: name.lower().replace(" ", "_"))
    if "decided_by" not in table:  # a reviewer's workbook
        table = table.rename(columns={"reviewer": "decided_by"})
    table = table.loc[:, ~table.columns.duplicated()]
    table = table.reindex(columns=[*_COLUMNS, *_OPTIONAL_COLUMNS], fill_value="")
    if not table["format_version"].map(whole_number).isin(["", str(FORMAT_VERSION)]).all():
        raise InputError(f"Its format_version is not {FORMAT_VERSION}. If a newer Agreement saved it, upgrade.")
    return table


def ids_as_in(study: Study, items: "pd.Series[str]") -> "pd.Series[str]":
    """A spreadsheet may have saved the id 007 as 7."""
    items = items.replace(meant_by(items, study.items))
    changed = ~items.isin(study.items)
    return items.mask(changed, pd.Series(respelled(items, list(study.items)), items.index)) if changed.any() else items
