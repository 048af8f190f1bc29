"""Final labels for the tools that mostly label text: doccano, Prodigy, brat and Argilla."""

import re
from collections.abc import Callable

from agreement.core.errors import InputError
from agreement.core.kind import Scale
from agreement.ingest.values.answers import Record
from agreement.ingest.values.labels import is_number
from agreement.report.imports.final import Final, FinalItem, file_stems, json_bytes, zipped


def _stretches(item: FinalItem) -> list[Record]:
    return [{"start": start, "end": end, "label": label} for start, end, label in item.parts]


DOCCANO: dict[Scale, Callable[[FinalItem], object]] = {
    "nominal": lambda item: [item.label],
    "ordinal": lambda item: [item.label],
    "multilabel": lambda item: item.labels,
    "spans": lambda item: item.parts,
}
PRODIGY: dict[Scale, Callable[[FinalItem], Record]] = {
    "nominal": lambda item: {"accept": [item.label]},
    "ordinal": lambda item: {"accept": [item.label]},
    "multilabel": lambda item: {"accept": item.labels},
    "spans": lambda item: {"spans": _stretches(item)},
    "segments": lambda item: {"audio_spans": _stretches(item)},
}
ARGILLA: dict[Scale, Callable[[FinalItem], object]] = {
    "nominal": lambda item: item.label,
    "ordinal": lambda item: int(item.label) if item.label.isdecimal() and is_number(item.label) else item.label,
    "multilabel": lambda item: item.labels,
    "spans": _stretches,
    "rankings": lambda item: [option for _, option in item.parts],
}


def doccano(final: Final) -> bytes:
    value = DOCCANO[final.scale]
    return b"".join(json_bytes({"id": one.id, "text": one.content, "label": value(one)}) for one in final.items)


def prodigy(final: Final) -> bytes:
    tasks = (one.fields | PRODIGY[final.scale](one) | {"meta": {"item": one.id}} for one in final.items)
    return b"".join(json_bytes(task | {"answer": "accept"}) for task in tasks)


def argilla(final: Final) -> bytes:
    """Logged to a dataset, a key with a question's name becomes a suggestion."""
    count_ties(final)
    return json_bytes([one.fields | {"id": one.id, final.question: ARGILLA[final.scale](one)} for one in final.items])


def count_ties(final: Final) -> None:
    tied = (len({place for place, _ in one.parts}) < len(one.parts) for one in final.items if _is_ranked(one))
    final.lost["Rankings whose ties were put in order of name"] += sum(tied)


def _is_ranked(item: FinalItem) -> bool:
    return bool(item.parts) and len(item.parts[0]) == 2 and isinstance(item.parts[0][0], int)


def brat(final: Final) -> bytes:
    if not all(item.content for item in final.items):
        raise InputError("brat needs the texts. Give them as a table of item and text.")
    final.lost["Labels whose spaces became underscores"] += sum(bool(re.search(r"\s", one)) for one in final.classes)
    files = []
    for stem, item in zip(file_stems(one.id for one in final.items), final.items, strict=True):
        lines = [
            f"T{number}\t{'_'.join(label.split())} {start} {end}\t{_on_one_line(item.content[start:end])}\n"
            for number, (start, end, label) in enumerate(item.parts, 1)
        ]
        files += [(f"{stem}.txt", item.content.encode()), (f"{stem}.ann", "".join(lines).encode())]
    return zipped(files)


def _on_one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
