"""Reads an audit sheet back, after an auditor and a spreadsheet program have been at it."""

import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import pandas as pd

from agreement.acceptance.inspection import is_inspected, verdicts_in
from agreement.acceptance.sample import NONE_OF_THESE, STOP_COLUMN, STOP_RULE, Draw, audit_plan, labels_on_offer
from agreement.acceptance.terms import Terms, agreed_labels
from agreement.core.arrays import Ints
from agreement.core.errors import InputError, naming
from agreement.core.phrases import count, quote, quoted
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files
from agreement.ingest.values.answers import SET_SEPARATOR, label_set
from agreement.ingest.values.garbling import garbled, meant_by
from agreement.ingest.values.labels import (
    NUMBER_GAPS,
    have_the_same_figures,
    is_number,
    respelled,
    spelling_key,
    whole_number,
)

_NO_ANSWER = NUMBER_GAPS | {"", "??", "???", "unsure", "not sure", "unclear", "unknown", "skip", "skipped", "todo"}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"(?i)(?:[0-9]{{1,4}}|{_MONTH})(?:[-/.: T]+(?:[0-9]{{1,4}}|{_MONTH}|[ap]m)){{1,6}}|{_MONTH}[0-9]+")
_DAY_NUMBER = re.compile(r"[0-9]{5}(?:[.,][0-9]+)?")


@dataclass(frozen=True)
class FilledSheet:
    """`labels` follow `items`, the drawn sample in its own order. A row left blank has ""."""

    draw: Draw
    items: Ints
    labels: list[str]
    # The delivered labels are no longer those from which the sheet was drawn.
    relabelled: bool
    stops_early: bool
    notes: tuple[str, ...]


def read_filled_sheet(files: Files, study: Study, terms: Terms, seed: int) -> FilledSheet:
    """`seed` is the one to assume if the sheet has lost its stamp."""
    size = audit_plan(study, terms).sample_size
    with naming(files.name):
        table, notes = _table(files), list[str]()
        if meant_by(table["item"], study.items):  # version 0.1.0 drew it, from ids that it had garbled
            study = replace(study, item_details=replace(study.item_details, ids=study.items.map(garbled)))
        expected = Draw.valid_for(study, seed)
        draw = _draw_of(table, study, size, expected)
        stops_early = bool(table[STOP_COLUMN].map(spelling_key).eq(STOP_RULE).any())
        relabelled = draw.fingerprint not in {one.fingerprint for one in expected}
        if stops_early and relabelled and (asked := table["question"].iloc[0]) not in ("", study.name):
            raise InputError(f"It is an audit of the question {quote(asked)}, and this is {quote(study.name)}.")
        # A smaller sample is the start of a larger one, so an audit in the order drawn outlasts a change of terms.
        rows = min(len(table), study.n_items) if stops_early else size
        items = draw.items(study, max(rows, size))
        places = _places(table, list(study.items.take(items[:rows])), study, notes)
        labels = _labels(_renamed(table["label"], study), study, terms, notes).set_axis(places).sort_index()
        if unused := int(labels.iloc[size:].ne("").sum()):
            notes.append(f"These terms call for {count(size, 'row')}, which leaves {count(unused, 'answer')} unused.")
        answers = list(labels.reindex(range(size), fill_value=""))
        return FilledSheet(draw, items[:size], answers, relabelled, stops_early, tuple(notes))


def read_whole_sheet(files: Files, study: Study, expected: Draw) -> FilledSheet:
    """For an audit that has no terms, and so is as large as its sheet."""
    with naming(files.name):
        table, notes = _table(files), list[str]()
        if not 0 < len(table) <= study.n_items:
            raise InputError(f"It has {count(len(table), 'row')}, and there are {count(study.n_items, 'item')}.")
        draw = _draw_of(table, study, len(table), [expected])
        items = draw.items(study, len(table))
        places = _places(table, list(study.items.take(items)), study, notes)
        labels = _labels(_renamed(table["label"], study), study, Terms(), notes).set_axis(places).sort_index()
        return FilledSheet(draw, items, list(labels), draw.fingerprint != expected.fingerprint, False, tuple(notes))


def _draw_of(table: pd.DataFrame, study: Study, size: int, expected: Sequence[Draw]) -> Draw:
    stamped = list(filter(None, map(Draw.from_stamp, table["sample"].unique())))
    if not stamped:
        return max(expected, key=lambda draw: table["item"].isin(study.items.take(draw.items(study, size))).sum())
    # Dragging a cell down in a spreadsheet counts its last digits up, so the first row's stamp stands.
    return next((draw for draw in expected if draw in stamped), stamped[0])


def holds_answers(files: Files) -> bool:
    return bool(_table(files)["label"].ne("").any())


def _table(files: Files) -> pd.DataFrame:
    sheets = [document for document in files.documents if document.xml is None and document.has("item", "label")]
    if len(sheets) != 1:
        found = f"it has {len(sheets)}" if sheets else "it has none"
        raise InputError(f"An audit sheet has one table with the columns item and label, and {found}.")
    table = sheets[0].table.rename(columns=str.lower)
    columns = ["row", "item", "label", "sample", STOP_COLUMN, "question"]
    return table.loc[:, ~table.columns.duplicated()].reindex(columns=columns, fill_value="")


def _places(table: pd.DataFrame, drawn: list[str], study: Study, notes: list[str]) -> list[int]:
    """Each row's place in the sample: by its id or, where a spreadsheet has altered that, by its row number."""
    place_of = {item: place for place, item in enumerate(drawn)}
    numbered = {str(place + 1): place for place in range(len(drawn))}
    by_look = respelled(table["item"], drawn)
    places = []
    for number, cell, likeliest in zip(table["row"], table["item"], by_look, strict=True):
        stated = numbered.get(whole_number(number))
        fits = stated is not None and (cell == drawn[stated] or _could_become(drawn[stated], cell, study.items))
        places.append(stated if fits and stated is not None else place_of.get(likeliest, -1))
    found = pd.Series(places, index=table.index)
    if len(found) != len(drawn) or found.lt(0).any() or not found.is_unique:
        raise InputError(f"Its items are not the drawn sample. {_difference(table['item'], found, drawn)}")
    if altered := sum(cell != drawn[place] for cell, place in zip(table["item"], places, strict=True)):
        notes.append(f"{count(altered, 'item id')} on the sheet had been reformatted, and could still be matched.")
    return places


def _could_become(item: str, cell: str, delivered: Collection[str]) -> bool:
    """Spreadsheets drop leading zeros, round long numbers, respell dates and lose rare characters."""
    if is_number(item) and is_number(cell):
        exact, saved = (Decimal(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")) for text in (item, cell))
        if "e" in cell.lower():
            return abs(exact - saved) <= Decimal(10) ** int(saved.as_tuple().exponent)
        return abs(exact - saved) <= abs(exact) / 10**14
    if cell in delivered:
        return False
    if _DATE.fullmatch(item) and (_DATE.fullmatch(cell) or _DAY_NUMBER.fullmatch(cell)):
        return True
    plain = [re.sub(r"[^ -~]|\?", "", spelling_key(text)) for text in (item.encode("ascii", "ignore").decode(), cell)]
    return bool(cell) and plain[0].strip() == plain[1].strip()


def _difference(cells: "pd.Series[str]", places: "pd.Series[int]", drawn: Sequence[str]) -> str:
    strangers, twice = cells[places < 0], cells[(places >= 0) & places.duplicated()]
    if len(strangers) > len(cells) / 2:
        return "It was drawn from another delivery or period, or with other options. Use those, or draw a new sheet."
    if len(strangers):
        size = (
            f" These terms call for {len(drawn):,} rows, and it has {len(cells):,}." if len(cells) != len(drawn) else ""
        )
        return f"Row {strangers.index[0]} has {quote(strangers.iloc[0])}, which was not drawn.{size}"
    if len(twice):
        return f"Row {twice.index[0]} repeats {quote(twice.iloc[0])}. Keep one row for each item."
    missing = [drawn[place] for place in sorted(set(range(len(drawn))) - set(places))]
    return (
        f"These terms call for {len(drawn):,} rows, and it lacks {len(missing):,}: {quoted(missing, 4)}. "
        "Put them back, with the label blank if need be."
    )


def _renamed(cells: "pd.Series[str]", study: Study) -> "pd.Series[str]":
    """A sheet drawn before labels were merged has the old ones. A name that is still in use stands."""
    gone = {
        old: new
        for old, new in study.provenance.renames.items()
        if respelled([old], study.ratings.class_labels)[0] not in study.ratings.class_labels
    }

    def renamed(cell: str) -> str:
        members = [one.strip() for one in cell.split(SET_SEPARATOR)] if study.kind.has_parts else [cell]
        return SET_SEPARATOR.join(
            gone.get(old, one) for one, old in zip(members, respelled(members, list(gone)), strict=True)
        )

    return cells.map(renamed).astype(str) if gone and not is_inspected(study) else cells


def _labels(cells: "pd.Series[str]", study: Study, terms: Terms, notes: list[str]) -> "pd.Series[str]":
    if is_inspected(study):
        return verdicts_in(cells, frozenset(_NO_ANSWER))
    offered = labels_on_offer(study, terms)
    if study.kind.has_parts:  # any set of known labels will do
        classes = study.ratings.by_class.labels
        known = list(dict.fromkeys([*classes, *respelled(agreed_labels(terms), classes)]))
        sets = (respelled(map(str.strip, cell.split(SET_SEPARATOR)), known) for cell in cells.unique())
        offered = list(dict.fromkeys([*offered, *(label_set(one) for one in sets if set(one) <= set(known))]))
    valid = [*offered, NONE_OF_THESE, *filter(None, [study.kind.absent])]
    labels = pd.Series(respelled(cells, valid), index=cells.index, dtype=str)
    labels = labels.mask(~labels.isin(offered) & labels.map(spelling_key).isin(_NO_ANSWER), "")
    if unsure := list(cells[(labels == "") & (cells != "")].unique()):
        notes.append(f"On the sheet, {quoted(unsure)} counted as blank.")
    new = labels[~labels.isin(["", *valid])]
    # The vendor may never have used a real label. But a slip must not count against the vendor.
    only_agreed = bool(agreed_labels(terms)) or not labels.isin(offered).any()
    for row, label in new.drop_duplicates().items():
        alike = [one for one in offered if not is_number(label) or have_the_same_figures(one, label)]
        close = difflib.get_close_matches(spelling_key(label), alike, 1, 0.7) or [
            one for one in alike if spelling_key(one).startswith(spelling_key(label))
        ]
        if only_agreed or close or _DATE.fullmatch(label) or "?" in label:
            guess = f"Is it {quote(close[0])}?" if close else f"The labels are {quoted(offered, 12)}."
            raise InputError(
                f"Row {row} has the label {quote(label)}, which the delivery lacks. {guess} Correct it or, if it "
                "is a real label, list it in the terms under [delivery] labels."
            )
    if len(new):
        notes.append(
            f"The auditor gave {quoted(new.unique())}, which the vendor never used. "
            f"That makes {count(len(new), 'defect')}."
        )
    return labels
