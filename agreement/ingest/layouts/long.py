"""A row per rating: `item, annotator, label`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts import ids, roles
from agreement.ingest.layouts.applying import add_columns
from agreement.ingest.layouts.columns import ADVICE, answering, id_columns, named_columns
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Proposal
from agreement.ingest.layouts.stretches import has_stretches, time_columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.chance import agreement_within
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.labels import spelling_key
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "long", "a row per rating"
ROLES: tuple[str, ...] = ("item", "annotator", "label", "label_columns")
_MOST_KEYS, _ITEMS_SAMPLED, _MANY_REPEATS = 4, 300, 0.2


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    free = table.without(*named_columns(options, table.names))
    annotator = options.annotator or roles.annotator_column(table, free)
    item = options.item or roles.repeating_item_column(table, [name for name in free if name != annotator])
    if item == ROW_NUMBER and (annotator or options.maps_columns):
        raise InputError("In long form the item needs a column, which says what ratings belong together.")
    if item and annotator:
        keys = [(item, annotator)]
    else:
        crossed = roles.crossed_keys(table, item, annotator)
        keys = list(islice((pair for pair in crossed if set(pair).isdisjoint(options.answer_columns)), _MOST_KEYS))
    if not keys and (annotator or options.maps_columns):
        missing = "item" if annotator else "annotator"
        raise InputError(f"No column clearly holds the {missing}, among {quoted(table.names, 30)}. {ADVICE}")
    for own_item, own_annotator in keys:
        reasons = {"annotator column": annotator, "item column": item and annotator}
        reasons |= {"crossed keys": None if item and annotator else own_item}
        yield from _with_keys(table, replace(options, layout="long", annotator=own_annotator), own_item, dict(reasons))


def _with_keys(table: Table, mapping: ReadOptions, item: str, reasons: dict[str, object]) -> Iterator[Proposal]:
    """Where people rate one id again and again, a second column may be a part of the item."""
    repeating = None if mapping.item else ids.repeating_rows(table, item, str(mapping.annotator))
    part = None if repeating is None else ids.part_of_item(repeating, mapping.answer_columns)
    if part is None or (headers.is_plain_id(item) and has_stretches(table.names)):
        is_expected = headers.is_plain_id(item) or has_stretches(table.names)
        reasons = reasons | {"unexplained repeats": repeating is not None and not is_expected}
        yield _proposal(table, replace(mapping, item=item), reasons)
        return
    if headers.is_plain_id(item):
        yield _proposal(table, replace(mapping, item=item), reasons | {"many repeats": True}, is_about=part)
        reasons = reasons | {"plain id split": True}
    split = _proposal(table, replace(mapping, item=f"{item},{part}"), reasons)
    split.remarks.warnings.append(
        f"Annotators rate one {quote(item)} several times, so each {quote(part)} within it was taken to be "
        "an item. If those rows are repeats, name the item column."
    )
    yield split


def _proposal(table: Table, mapping: ReadOptions, reasons: dict[str, object], is_about: str = "") -> Proposal:
    item, annotator = str(mapping.item), str(mapping.annotator)
    keys = id_columns(item, table.names)
    rest = table.without(*keys, annotator, is_about)

    item_ids = cache(lambda: ids.ids_of(table.frame, item))

    def is_opinion(name: str) -> bool:
        """A column that never varies within an item describes the item; one fixed for each person describes them."""
        cells = table[name].cells
        personal = headers.mentions("label", name) or varies_within(table[annotator].cells, cells)
        return personal and varies_within(item_ids(), cells)

    labels = mapping.answer_columns or roles.label_columns(table, rest, is_opinion)
    asked = spelling_key(mapping.question or "")
    labels += [name for name in rest if name not in labels and spelling_key(name) == asked]
    times = [] if mapping.answer_columns else time_columns(table.names)
    if times and set(labels) <= set(times) and table.frame.duplicated([*keys, annotator]).mean() >= _MANY_REPEATS:
        raise InputError(
            f"{quoted(times)} look like segments or spans, and no column holds their label. "
            "Add one named label, even if it is the same in every row."
        )
    if reasons["crossed keys"]:
        reasons = reasons | _reasons_from_values(table, keys[0], annotator, labels)
    else:
        # Only columns that could be annotators make this worth a look at every row.
        has_rival = table.is_alone and len(roles.named_alike(table, rest)) > 1
        reasons = reasons | {"nothing shared": has_rival and table[keys[0]].hardly_repeats}
    names = table[annotator].values.shares
    reasons["prose for names"] = sum(share for name, share in names.items() if name.count(" ") > 2) > 0.4
    reasons["names removed"] = (
        table.is_alone and table[annotator].values.are_removed and not table[keys[0]].hardly_repeats
    )
    remarks = Remarks()
    is_plain = ["".join(headers.words(name)) for name in (item, annotator, *labels)] == ["item", "annotator", "label"]
    if not (is_plain or (mapping.answer_columns and not reasons["crossed keys"])):
        remarks.notes.append(
            f"Items are in {quote(item)}, annotators in {quote(annotator)}, labels in {quoted(labels)}."
        )
    return Proposal(answering(mapping, labels), reasons, remarks)


def _reasons_from_values(table: Table, item: str, annotator: str, labels: list[str]) -> dict[str, object]:
    """For keys that the headers do not settle."""
    items, values = table[item].cells, table[labels[0]].values
    rows = items.isin(items.head(_ITEMS_SAMPLED))
    people = list(table[annotator].cells.head(_ITEMS_SAMPLED).unique())
    is_headed = headers.mentions_people(annotator)
    could_be_names = all(table[name].values.could_be_names for name in (item, annotator))
    return {
        agreement_within(items[rows], table[labels[0]].cells[rows]): True,
        "annotators" if is_headed else meaning_of(people): not headers.named_as("annotator", [annotator]),
        "no person": not is_headed and (headers.is_no_rating(annotator) or not could_be_names),
        "annotators elsewhere": len(labels) > 1 and meaning_of(labels) in ("annotators", "people", "seats"),
        "more annotators than items": table[annotator].distinct > table[item].distinct,
        "words": values.are_words,
        "measurements": values.are_measurements,
    }


read = add_columns
