"""Brings decisions that version 0.1.0 stored under garbled text back to their question, item and label."""

from agreement.ingest.reading import Reading
from agreement.ingest.values.garbling import garbled, meant_by
from agreement.project.saved_decisions import SavedDecisions

_GARBLED_BYTE_ORDER_MARK = garbled("\N{BYTE ORDER MARK}")


def repair_garbling(store: SavedDecisions, reading: Reading, question: str) -> None:
    stored_questions = [name for name in store.spellings("question") if name not in reading.questions]
    for name in stored_questions:
        if name.removeprefix(_GARBLED_BYTE_ORDER_MARK) == garbled(question):
            store.take_over(name)
    study = reading.study(question)
    store.respell("item", meant_by(store.spellings("item"), study.items))
    store.respell("label", meant_by(store.spellings("label"), study.labels))
    columns = {
        (mark + garbled(mapping.item)).casefold(): mapping.item.casefold()
        for mapping in reading.merged.export.mappings
        for mark in ("", _GARBLED_BYTE_ORDER_MARK)
        if mapping.item
    }
    stale = [name for name in store.spellings("keyed_by") if name in columns and name not in reading.id_columns]
    store.respell("keyed_by", {name: columns[name] for name in stale})
