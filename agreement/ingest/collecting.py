"""Hands each document to the format that recognises it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from agreement.core.errors import InputError
from agreement.core.machine import without_collection
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.layouts import reader, selection
from agreement.ingest.layouts.chosen_lists import is_a_chosen_list
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.wrappers import lists_not_read
from agreement.ingest.tools import MARK_FREE_TEXT, Format, evaluation_sets, format_of
from agreement.ingest.values.column_values import are_free_text
from agreement.ingest.values.reasons import in_words

# What taking apart a record of the wrong shape raises.
_WRONG_SHAPE = (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError, RecursionError)


def collect(documents: Sequence[Document], options: ReadOptions) -> tuple[Export, dict[selection.Role, Document]]:
    """The answers, and any tables of gold labels or texts that lay beside them."""
    export = Export(documents, options)
    by_format: dict[Format, list[Document]] = defaultdict(list)
    tables, companions = [], {}
    chosen = selection.chosen_sheets(_without_chosen_lists(documents, export), export)
    for document in selection.without_verdicts(chosen, export):
        tool = format_of(document)
        if tool and options.maps_columns:
            export.remarks.warnings.append(
                f"This looks like {tool.TITLE}, but columns were named, so it was read as a plain table: "
                "skipped, rejected and control rows all count, as do decisions that were sent back."
            )
        if tool and not options.maps_columns:
            by_format[tool].append(document)
        elif (role := selection.companion_role(document, chosen)) and role not in companions:
            companions[role] = document
            export.pass_over([document], "gold_only" if role == "gold" else "content_only")
        else:
            tables.append(document)
    for tool, own in by_format.items():
        _read_format(tool, own, export)
    reader.read(tables, export, beside_a_tool=bool(by_format))
    _set_rows_aside(export)
    return export, companions


def _without_chosen_lists(documents: Sequence[Document], export: Export) -> list[Document]:
    """One is never obeyed for lying among the files, or a vendor could strike out the ratings that differ."""
    lists = list(filter(is_a_chosen_list, documents))
    if not lists:
        return list(documents)
    remedy = "If the list is your own, give it with --chosen, or on the Planner under Extra votes."
    if len(lists) == len(documents):
        raise InputError(f"{lists[0].name} lists ratings that were asked for, and holds none. {remedy}")
    export.pass_over(lists, "list_of_chosen_ratings")
    export.remarks.warnings.append(
        f"A list of chosen ratings, {quoted(one.name for one in lists)}, was not used. {remedy}"
    )
    return [one for one in documents if one not in lists]


@without_collection()
def _read_format(tool: Format, documents: list[Document], export: Export) -> None:
    export.part, export.row, known = export.part_of[documents[0]], 0, len(export.answer_frames)
    try:
        tool.read(documents, export)
        export.close_format()
    except InputError as error:
        raise InputError(f"{export.document.name}: {error}") from error
    except _WRONG_SHAPE as error:
        place = f"{'Row' if export.document.raw is not None else 'Record'} {export.row}" if export.row else "It"
        missing = f" ({quote(str(error.args[0]))} is missing)" if isinstance(error, KeyError) else ""
        raise InputError(
            f"{export.document.name}: {place} is not shaped as in {tool.TITLE}{missing}. Export it again, unedited."
        ) from error
    unread = {part for part, row, _ in export.unused if not row}
    export.formats |= {part: tool.TITLE for one in documents if (part := export.part_of[one]) not in unread}
    for answers in () if tool in MARK_FREE_TEXT else export.answer_frames[known:]:
        for question, own in answers.groupby("question")["answer"]:
            if question not in export.kinds and are_free_text(own):
                export.kinds.setdefault(str(question), "free text")


def _set_rows_aside(export: Export) -> None:
    for part in export.formats:
        if export.labels is None:  # a table of counts has no rows of ratings
            document = export.documents[part]
            export.unused += [(part, *row) for row in document.rows_set_aside().items()]
            if (keys := lists_not_read(document.records or {})) and format_of(document) in (None, evaluation_sets):
                export.remarks.notes.append(f"In {document.name}, the records under {quoted(keys)} were not read.")
            if document.seems_cut_short:
                export.remarks.warnings.append(
                    f"{document.name} stops in the middle of row {document.table.index[-1]}, so it may be cut short. "
                    "If so, export it again."
                )
    routine = ("header", "further_span", "further_category")
    reasons = Counter(reason for _, row, reason in export.unused if row and reason not in routine)
    if reasons:
        tally = listing((f"{in_words(reason)} ({number:,})" for reason, number in reasons.items()), 9)
        remarks = export.remarks.warnings if "summary_row" in reasons else export.remarks.notes
        remarks.append(f"Rows with no rating to read: {tally}.")
    if repeated := sum(reason == "merged_answers" for *_, reason in export.unused):
        export.remarks.notes.append(f"{count(repeated, 'file')} left out for merging or repeating the others' answers.")
