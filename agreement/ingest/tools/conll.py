"""CoNLL's columns: a token on each line with its BIO or BIOES tags, and a blank line after each sentence."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.marked_text import TAG, MarkedText
from agreement.ingest.tools.marked_texts import Work, add_works
from agreement.ingest.tools.owners import owners_of
from agreement.ingest.values.answers import Answer, Regions
from agreement.ingest.values.regions import span

TITLE = "CoNLL files"
# Each token's line number and cells.
_Sentence = list[tuple[int, list[str]]]
_CONTINUING, _CLOSING = "IMEL", "ESLU"


def recognises(document: Document) -> bool:
    return document.marked is not None and document.marked.syntax == "CoNLL"


def read(documents: Sequence[Document], export: Export) -> None:
    works: dict[int, list[Work]] = {}
    for document in documents:
        assert document.marked is not None
        export.part = export.part_of[document]
        works[export.part] = _works(document.marked, export)
    owners = owners_of({part: {"".join(work.text.split()) for work in own} for part, own in works.items()}, export)
    is_one_document = len({owner.annotator for owner in owners.values()}) == len(owners)
    named = [
        work._replace(
            annotator=owners[part].annotator,
            name=work.name if is_one_document else f"{owners[part].document}/{work.name}",
        )
        for part, own in works.items()
        for work in own
    ]
    add_works(named, export)


def _works(file: MarkedText, export: Export) -> list[Work]:
    """A work for each sentence, so far without its annotator."""
    sentences = list(_sentences(file))
    questions = _tag_columns([token for sentence in sentences for token in sentence])
    is_numbered = 1 not in questions and all(
        cells[0] == str(position) for sentence in sentences for position, (_, cells) in enumerate(sentence, 1)
    )
    works, unopened = [], 0
    for number, sentence in enumerate(sentences, 1):
        tokens = [cells[1 if is_numbered else 0] for _, cells in sentence]
        answers: dict[str, Answer] = {}
        for column, question in questions.items():
            tags = [cells[column] for _, cells in sentence]
            chunks = _chunks(tags)
            answers[question] = _spans(tokens, chunks)
            unopened += sum(tags[first][0] in _CONTINUING for first, _, _ in chunks)
        works.append(Work(export.part, sentence[0][0], "", str(number), " ".join(tokens), answers))
    if unopened:
        export.remarks.notes.append(
            f"In {export.document.name}, a tag that continues no span was taken to start one, as in IOB1: "
            f"{count(unopened, 'span')}."
        )
    return works


def _sentences(file: MarkedText) -> Iterator[_Sentence]:
    rows = [(number, _cells(line)) for number, line in file.lines() if not _is_comment(line)]
    for is_sentence, tokens in groupby(rows, key=lambda row: bool(row[1]) and row[1][0] != "-DOCSTART-"):
        if is_sentence:
            yield list(tokens)


def _cells(line: str) -> list[str]:
    """Between tabs, a token may hold a space."""
    if "\t" in line.rstrip():
        return [cell.strip() for cell in line.rstrip().split("\t")]
    return [cell for cell in line.rstrip().split(" ") if cell]


def _is_comment(line: str) -> bool:
    """A hashtag is a token, and has tags."""
    if not line.startswith("#"):
        return False
    return (line.startswith("# ") and " = " in line) or not any(map(TAG.fullmatch, _cells(line)[1:]))


def _tag_columns(tokens: _Sentence) -> dict[int, str]:
    """Each column of tags is a question. The last holds the named entities in the shared tasks."""
    width = len(tokens[0][1]) if tokens else 0
    for number, cells in tokens:
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {count(len(cells), 'column')}, and line {tokens[0][0]} has {width}. "
                "Give every token the same columns, and leave the lines between sentences blank."
            )
    strays = {
        column: [(number, cells[column]) for number, cells in tokens if not TAG.fullmatch(cells[column])]
        for column in range(1, width)
    }
    columns = [column for column, own in strays.items() if 2 * len(own) < len(tokens)]
    if not columns:
        raise InputError("It has no column of tags such as B-PER, I-PER and O, after a tab or space. Export it as BIO.")
    for column in columns:
        for number, cell in strays[column][:1]:
            raise InputError(f"Line {number} has {quote(cell)} where a tag such as B-PER, I-PER or O belongs.")
    return {column: "spans" if column == columns[-1] else f"column {column + 1}" for column in columns}


def _chunks(tags: list[str]) -> list[tuple[int, int, str]]:
    """Each span's first token, last token and label, by the rules of the shared tasks' script conlleval."""
    chunks: list[tuple[int, int, str]] = []
    is_open = False
    for position, tag in enumerate(tags):
        if is_open and tag[0] in _CONTINUING and tag[2:] == chunks[-1][2]:
            chunks[-1] = (chunks[-1][0], position, tag[2:])
        elif tag != "O":
            chunks.append((position, position, tag[2:]))
        is_open = tag != "O" and tag[0] not in _CLOSING
    return chunks


def _spans(tokens: list[str], chunks: list[tuple[int, int, str]]) -> Regions:
    text = " ".join(tokens)
    starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
    places = [(label, starts[first], starts[last + 1] - 1) for first, last, label in chunks]
    return Regions(span(label, start, end, text[start:end]) for label, start, end in places)
