"""Praat's TextGrids. An interval with no text is a stretch that was not marked."""

from collections import Counter
from collections.abc import Sequence

from agreement.ingest.export.export import Export
from agreement.ingest.parsers import textgrids
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.recordings import Tier, Work, add_works
from agreement.ingest.values.answers import Regions
from agreement.ingest.values.regions import segment, shape

TITLE = "Praat TextGrids"


def recognises(document: Document) -> bool:
    return document.marked is not None and document.marked.syntax == "TextGrid"


def read(documents: Sequence[Document], export: Export) -> None:
    works = {}
    for document in documents:
        export.part = export.part_of[document]
        assert document.marked
        grid = textgrids.textgrid_of(document.marked.content)
        seen, tiers = Counter[str](), []
        for tier in grid.tiers:
            # Praat lets two tiers have one name.
            seen[name := tier.name.strip() or "tier"] += 1
            tiers.append(Tier(name if seen[name] == 1 else f"{name} {seen[name]}", _marks(tier)))
        works[export.part] = Work(tiers, length=grid.end)
    add_works(works, export)


def _marks(tier: textgrids.Tier) -> Regions:
    if not tier.has_intervals:
        return Regions(shape(text) for *_, text in tier.entries)
    return Regions(segment(text.strip(), start, end) for start, end, text in tier.entries if text.strip())
