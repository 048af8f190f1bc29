"""Reads plain tables into the export: profile, propose, choose, apply."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from agreement.core.errors import InputError, naming
from agreement.core.phrases import listing
from agreement.ingest.export.export import Export
from agreement.ingest.layouts import choosing, doubting, ranks, sets, shuffles
from agreement.ingest.layouts.profile import Loaded, Table
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.header_rows import likely_headers
from agreement.ingest.values.labels import spelling_key

_SHORT_TITLES = {"a row per rating": "a long table", "a column per annotator": "a wide table"}


def read(documents: Sequence[Document], export: Export, *, beside_a_tool: bool) -> None:
    """Beside a tool's export, a table that holds no ratings is left out with a warning, and not refused."""
    documents = [one for one in documents if not _is_read_as_ranks(one, export)]
    documents, shown = shuffles.unshuffled(documents, export)
    options, first_frame = export.options, len(export.answer_frames)
    loaded, profiled = Loaded(beside_a_tool), {}
    spellings: dict[str, str] = {}
    for document in documents:
        with _forgiving(document, export, beside_a_tool):
            profiled[document] = [_profiled(one, spellings, loaded) for one in _with_headers(document, options)]
            loaded.tables.append(profiled[document][0])
    may_hold_sets, named = False, set()
    for document, tables in profiled.items():
        with _forgiving(document, export, beside_a_tool):
            candidates = choosing.ranked(tables, options)
            export.names_annotators, known = True, len(export.answer_frames)
            _apply(candidates[0], export)
            named.add(export.names_annotators)
            doubting.weigh(candidates, export.answer_frames[known:], export)
            for frame in export.answer_frames[known:] if export.part in shown else ():
                frame["shown"] = frame["row"].map(shown[export.part])
            may_hold_sets = may_hold_sets or _may_hold_sets(candidates[0])
    if False in named and (True in named or beside_a_tool):
        raise InputError("Some of the files say who gave each rating, and others do not. Load the two kinds apart.")
    if may_hold_sets:
        sets.split_sets(export, first_frame)
    if options.header_row is not None and not any(table.document.header is not None for table in loaded.tables):
        export.remarks.warnings.append("The header row was not used: there is no plain table with rows to choose from.")
    is_used = export.set_separator or any(mapping.layout == "lists" for mapping in export.mappings)
    if options.label_separator not in (None, "bar") and not is_used:
        export.remarks.warnings.append("The label separator was not used: no answer in a plain table holds it.")


def _is_read_as_ranks(document: Document, export: Export) -> bool:
    try:
        table = document.table
    except InputError:  # another header may make sense of it, and otherwise reading it will say so
        return False
    export.part = export.part_of[document]
    with naming(document.name):
        if export.options.header_row is not None or (found := ranks.ranks_in(table, export.options)) is None:
            return False
        ranks.read(table, found, export)
    return True


def _with_headers(document: Document, options: ReadOptions) -> list[Document]:
    """The document under each header that it may have. Records name their own fields."""
    if document.raw is None and (document.sample or not document.records):
        return [document]
    if options.header_row is not None:
        return [replace(document, header=options.header_rows)]
    return [document if rows is None else replace(document, header=rows) for rows in likely_headers(document)]


def _profiled(document: Document, spellings: dict[str, str], loaded: Loaded) -> Table:
    """Files that spell a header differently still mean one column."""
    own = list(document.table.columns)
    names = [spellings.setdefault(spelling_key(name), name) for name in own]
    return Table(document, names if len(set(names)) == len(names) else own, loaded)


def _apply(chosen: choosing.Candidate, export: Export) -> None:
    document, remarks, title = chosen.table.document, chosen.proposal.remarks, chosen.layout.TITLE
    if document.header is not None and export.options.header_row is None:
        rows = listing(map(str, document.header))
        export.remarks.notes.append(f"The header is in row {rows}." if rows else "The table has no header.")
    export.remarks.notes += remarks.notes
    export.remarks.warnings += remarks.warnings
    chosen.read(export)
    export.documents[export.part] = document
    export.formats[export.part] = _SHORT_TITLES.get(title, title)
    export.mappings.append(chosen.proposal.mapping)


def _may_hold_sets(chosen: choosing.Candidate) -> bool:
    """The profile settles this for most tables, which saves a pass over all their answers."""
    mapping = chosen.proposal.mapping
    if mapping.layout in ("table", "votes", "lists", "checklist"):
        return False
    labels = (
        label for name in mapping.answer_columns or chosen.table.names for label in chosen.table[name].values.shares
    )
    return bool(mapping.label_separator) or any("," in label or ";" in label for label in labels)


@contextmanager
def _forgiving(document: Document, export: Export, forgive: bool) -> Iterator[None]:
    export.part = export.part_of[document]
    try:
        with naming(document.name):
            yield
    except InputError as error:
        if not forgive:
            raise
        export.pass_over([document], "no_ratings_found")
        export.remarks.warnings.append(f"Left out: {error}")
