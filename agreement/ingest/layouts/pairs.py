"""Names beside their labels: `id, annotator_1, label_1, annotator_2, label_2`."""

from collections.abc import Iterator
from dataclasses import replace

from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import often_match

NAME, TITLE = "pairs", "names beside their labels"
ROLES: tuple[str, ...] = ("item",)


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    if not (pairs := _pairs(table.names)):
        return
    labels, people = list(pairs), list(pairs.values())
    if options.layout or not often_match(table[people[0]].cells, table[people[1]].cells):
        item = options.item or roles.id_column(table, table.without(*people, *labels))
        remarks = Remarks([f"The labels in {quoted(labels)} are by the people in {quoted(people)}."])
        yield Proposal(replace(options, layout="pairs", item=item), {"paired columns": True}, remarks)


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    answers = [
        Answers("label", table.typed(label), table.typed(person), columns=(label, person))
        for label, person in _pairs(table.names).items()
    ]
    add_answers(table, mapping, answers, export)


def _pairs(names: list[str]) -> dict[str, str]:
    """Each column of labels with its column of names, if they all pair off."""
    labels = {_seat(name): name for name in names if headers.mentions("label", name) and _seat(name)}
    people = [name for name in names if headers.mentions("annotator", name) and not headers.mentions("label", name)]
    seats = {_seat(name): name for name in people if _seat(name)}
    return {labels[seat]: seats[seat] for seat in seats} if len(seats) > 1 and seats.keys() == labels.keys() else {}


def _seat(name: str) -> tuple[str, ...]:
    """What is left of a name without its role."""
    words = headers.words(name)
    return tuple(word for word in words if not (headers.mentions("annotator", word) or headers.mentions("label", word)))
