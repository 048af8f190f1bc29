"""WebAnno TSV 3 from INCEpTION: a file for each document and annotator. Each feature of a span layer is a question."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from agreement.core.errors import InputError
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.marked_texts import Work, add_works
from agreement.ingest.tools.owners import owners_of
from agreement.ingest.tools.webanno_tsv import Layer, Parsed, parse, values_in
from agreement.ingest.values.answers import Answer, Aside, Regions
from agreement.ingest.values.regions import span

TITLE = "WebAnno TSV files"
# The curator's verdict, and the document as it was imported.
_NO_ANNOTATORS = frozenset({"CURATION_USER", "INITIAL_CAS"})
# A layer's full name and one of its features.
_Feature = tuple[str, str]


def recognises(document: Document) -> bool:
    return document.marked is not None and document.marked.syntax == "WebAnno TSV"


def read(documents: Sequence[Document], export: Export) -> None:
    files = {}
    for document in documents:
        assert document.marked is not None
        export.part = export.part_of[document]
        if _NO_ANNOTATORS.isdisjoint(document.path):
            files[export.part] = parse(document.marked)
        else:
            export.pass_over([document], "not_an_annotator")
    if not files:
        raise InputError("It is a curated or imported document, and no annotator's own. Export the annotators' files.")
    if len(files) < len(documents):
        export.remarks.notes.append("The files of CURATION_USER and INITIAL_CAS are nobody's own, and were left out.")
    owners = owners_of({part: {"".join(file.text.split())} for part, file in files.items()}, export)
    spans = {part: dict(_spans(file)) for part, file in files.items()}
    questions = _questions(list(spans.values()))
    works = []
    for part, file in files.items():
        answers = {question: spans[part].get(feature, Regions()) for feature, question in questions.items()}
        works.append(Work(part, 1, *owners[part], file.text, {**answers, **dict(_links(file))}))
    add_works(works, export)


def _plain_features(layer: Layer) -> dict[int, str]:
    """Without slots, each of which takes a column for its roles and the next for its targets."""
    roles = _role_columns(layer)
    return {column: name for column, name in layer.features.items() if column not in roles and column - 1 not in roles}


def _role_columns(layer: Layer) -> list[int]:
    return [column for column, name in layer.features.items() if name.startswith("ROLE_")]


def _spans(file: Parsed) -> Iterator[tuple[_Feature, Regions]]:
    for layer in (layer for layer in file.layers if layer.kind == "SP"):
        if features := _plain_features(layer):
            yield from (((layer.name, name), _column(file, column)) for column, name in features.items())
        else:
            # With nothing but slots, a span has no label.
            yield (layer.name, ""), Regions(mark | {"label": ""} for mark in _column(file, min(layer.features)))


def _column(file: Parsed, column: int) -> Regions:
    found: dict[object, tuple[str, int, int]] = {}
    for unit in file.units:
        for position, (label, own_id) in enumerate(values_in(unit.cells[column])):
            key = own_id or (unit.line, position)
            _, start, end = found.get(key, (label, unit.start, unit.end))
            found[key] = (label, min(start, unit.start), max(end, unit.end))
    return Regions(span(label, start, end, file.text[start:end]) for label, start, end in found.values())


def _questions(spans: list[dict[_Feature, Regions]]) -> dict[_Feature, str]:
    """A feature that nobody filled in is no question, unless its layer has no other."""
    features: dict[str, dict[str, bool]] = defaultdict(dict)
    for own in spans:
        for (layer, name), marks in own.items():
            if marks:
                features[layer][name] = features[layer].get(name, False) or any(mark["label"] for mark in marks)
    short_names = Counter(map(_short, features))
    questions: dict[_Feature, str] = {}
    for layer, is_filled in features.items():
        title = _short(layer) if short_names[_short(layer)] == 1 else layer
        names = [name for name in is_filled if is_filled[name]] or list(is_filled)[:1]
        questions |= {(layer, name): f"{title}.{name}" if names[1:] else title for name in names}
    return questions


def _short(layer: str) -> str:
    return layer.rpartition(".")[2]


def _links(file: Parsed) -> Iterator[tuple[str, Answer]]:
    """Relations, the links of chains, and filled slots."""
    for layer in file.layers:
        if layer.kind == "SP":
            slots = (mark["label"] for column in _role_columns(layer) for mark in _column(file, column))
            links = [role for roles in slots if roles for role in roles.split(";")]
        elif layer.kind == "CH":
            # A link ends in its number, as in `coref->1-2`, and is written again on each of its tokens.
            columns = [column for column, name in layer.features.items() if name == "referenceRelation"]
            links = list(dict.fromkeys(value for column in columns for value in _values(file, column)))
        else:
            # The last column says where each relation starts.
            links = _values(file, max(layer.features))
        if links:
            yield f"{_short(layer.name)} (relations)", Aside("relations", links)


def _values(file: Parsed, column: int) -> list[str]:
    return [value for unit in file.units for value, _ in values_in(unit.cells[column])]
