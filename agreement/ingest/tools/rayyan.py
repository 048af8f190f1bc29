"""Rayyan's screening decisions: the final ones in articles.csv, and every change in its log."""

import re
from collections.abc import Sequence

from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import as_text
from agreement.ingest.values.labels import whole_number

TITLE = "a Rayyan export"
_LOG = ("article_id", "user_email", "key", "value")
_DECISIONS = {"1": "Included", "0": "Maybe", "-1": "Excluded"}
_BLOCK = re.compile(r"RAYYAN-INCLUSION:\s*\{(.*?)\}", re.DOTALL)
_PAIR = re.compile(r'"((?:[^"\\]|\\.)*)"\s*=>\s*"([^"]*)"')
_ABOUT = ("title", "abstract", "year", "journal", "language")


def recognises(document: Document) -> bool:
    if document.raw is None or not document.has("key", "notes"):
        return document.has(*_LOG)
    return any(cells.str.contains("RAYYAN-INCLUSION", regex=False).any() for _, cells in document.cells.items())


def read(documents: Sequence[Document], export: Export) -> None:
    logs = [document for document in documents if document.has(*_LOG)]
    about = {}
    for row in export.walk([one for one in documents if one not in logs], "key", "notes", *_ABOUT):
        item = row["key"]
        about[item] = {name: row[name] for name in _ABOUT if name in row}
        decisions = [pair for block in _BLOCK.findall(row["notes"]) for pair in _PAIR.findall(block)]
        # The log names the same people differently, so reading both would count everyone twice.
        if logs or not decisions:
            export.skip("content_only" if logs else "not_annotated")
            continue
        export.describe(item, about[item])
        for name, decision in decisions:
            export.add(item, name, {"inclusion": decision})
    if not logs:
        export.remarks.warnings.append(
            "These are final decisions, made after conflicts were resolved, and they overstate agreement. "
            "Rayyan's customizations_log.csv has the first ones."
        )
    for event in export.walk(logs, *_LOG, "created_at"):
        if as_text(event["key"]).lower() != "included":
            export.skip("not_a_decision")
            continue
        item, value = event["article_id"], whole_number(as_text(event["value"]))
        export.describe(item, about.get(f"rayyan-{item}", {}))
        export.add(item, event["user_email"], {"included": _DECISIONS.get(value, value)}, time=event.get("created_at"))
