"""brat's standoff format: an .ann file beside each text, and a folder for each annotator."""

import re
from collections.abc import Iterator, Sequence

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.marked_text import MarkedText
from agreement.ingest.tools.marked_texts import Work, add_works
from agreement.ingest.tools.owners import owners_of
from agreement.ingest.values import offsets
from agreement.ingest.values.answers import Answer, AnswerType, Aside, Record, Regions, kind_of
from agreement.ingest.values.regions import span

TITLE = "brat files"
_SPAN = re.compile(r"T\S*\t(\S+) (\d{1,12}) (\d{1,12})((?:;\d+ \d+)*) *(?:\t(.*))?")
_ID = re.compile(r"([REAMN#]\w*|\*)\t")
# By the first character of a line. An event's trigger is a span on a line of its own.
_NOT_MEASURED: dict[str, tuple[str, AnswerType]] = {
    "R": ("relations", "relations"),
    "*": ("relations", "relations"),
    "E": ("events", "relations"),
    "A": ("attributes", "attributes"),
    "M": ("attributes", "attributes"),
    "N": ("normalizations", "attributes"),
    "#": ("notes", "attributes"),
}


def recognises(document: Document) -> bool:
    return document.marked is not None and document.marked.syntax == "brat"


def read(documents: Sequence[Document], export: Export) -> None:
    files = {export.part_of[one]: one.marked for one in documents if one.marked}
    owners = owners_of({part: {"".join(file.text.split())} for part, file in files.items()}, export)
    works = []
    for part, file in files.items():
        export.part = part
        works.append(Work(part, 1, *owners[part], file.text, _answers(file)))
    add_works(works, export)
    if empty := [export.documents[part].name for part, file in files.items() if not file.content.strip()]:
        export.remarks.warnings.append(
            f"An empty .ann file counts as a text that was read and left unmarked: {count(len(empty), 'file')}, "
            f"{quoted(empty, 3)}. If the annotator never got to a text, remove its file."
        )


def _answers(file: MarkedText) -> dict[str, Answer]:
    marks: list[Record] = []
    others: dict[tuple[str, AnswerType], list[str]] = {}
    for number, line in file.lines():
        if match := _SPAN.fullmatch(line):
            label, start, end, further_pieces, quotation = match.groups()
            discontinuous = {"label": label, "kind": "discontinuous spans", "value": line}
            marks.append(discontinuous if further_pieces else span(label, int(start), int(end), quotation))
        elif _ID.match(line):
            others.setdefault(_NOT_MEASURED[line[0]], []).append(line)
        elif line.strip():
            raise InputError(f"Line {number}, {quote(line)}, is not an annotation in brat's format. Correct it.")
    spans = _placed([mark for mark in marks if kind_of(mark) == "spans"], file.text)
    answers: dict[str, Answer] = {"spans": Regions([*spans, *(mark for mark in marks if kind_of(mark) != "spans")])}
    return answers | {question: Aside(kind, lines) for (question, kind), lines in others.items()}


def _placed(spans: list[Record], text: str) -> list[Record]:
    """The spans on the characters that they quote."""
    misplaced: list[list[Record]] = []
    for counted in _ways_of_counting(spans, text):
        misplaced.append([own for own, mark in zip(spans, counted, strict=True) if not _fits(mark, text)])
        if not misplaced[-1]:
            return counted
    mark = min(misplaced, key=len)[0]
    raise InputError(
        f"The span from {mark['start']} to {mark['end']}, {quote(mark.get('text') or mark['label'])}, is not at that "
        "place in its .txt file. Restore the text as it was annotated, or correct the span."
    )


def _ways_of_counting(spans: list[Record], text: str) -> Iterator[list[Record]]:
    """brat's own way first. A text may since have been saved otherwise, and other tools write this format too."""
    yield spans
    # brat counts a byte order mark, which is dropped in reading.
    yield [mark | {"start": mark["start"] - 1, "end": mark["end"] - 1} for mark in spans]
    yield offsets.from_utf16(spans, text)
    # The text has gained Windows line ends, or lost them.
    gained = [match.start() for match in re.finditer(r"\r\n|.", text, re.S)]
    lost = [place for place, character in enumerate(text) for _ in range(2 if character == "\n" else 1)]
    for places in ([*gained, len(text)], [*lost, len(text)]):
        if all(mark["start"] <= mark["end"] < len(places) for mark in spans):
            yield [mark | {"start": places[mark["start"]], "end": places[mark["end"]]} for mark in spans]


def _fits(mark: Record, text: str) -> bool:
    if not 0 <= mark["start"] <= mark["end"] <= len(text):
        return False
    return "text" not in mark or "".join(mark["text"].split()) == "".join(text[mark["start"] : mark["end"]].split())
