"""Gathers every layout's proposals for a table, and ranks them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agreement.core.errors import InputError
from agreement.core.phrases import listing, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.layouts import anonymous, checklist, counts, lists, long, pairs, raters_in_rows, solo, votes, wide
from agreement.ingest.layouts.columns import ADVICE, match_names
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Layout, Proposal
from agreement.ingest.options import COLUMN_ROLES, ReadOptions

# A new layout is one module, and one entry here. Of two equal scores, the earlier layout's wins.
LAYOUTS: tuple[Layout, ...] = (counts, pairs, long, wide, lists, solo, raters_in_rows, votes, anonymous, checklist)
_MISFITS = {
    "wide": "In the wide layout each annotator has a column. Name those with `raters` instead.",
    "table": "A table of counts has no item, annotator or label columns. Name none, or another layout.",
}


@dataclass(frozen=True, eq=False)
class Candidate:
    table: Table
    layout: Layout
    proposal: Proposal

    def read(self, export: Export) -> None:
        self.layout.read(self.table, self.proposal.mapping, export)


def roles_of(name: str | None) -> tuple[str, ...]:
    """The options for columns that a layout takes."""
    return next((layout.ROLES for layout in LAYOUTS if name == layout.NAME), ())


def layouts_for(options: ReadOptions) -> list[Layout]:
    """Those that can obey the options."""
    given = [role for role in COLUMN_ROLES if getattr(options, role)]
    named = [layout for layout in LAYOUTS if options.layout in (None, layout.NAME)]
    if fitting := [layout for layout in named if set(given) <= set(layout.ROLES)]:
        return fitting
    if options.layout is None:
        raise InputError(f"No layout takes {listing(f'`{role}`' for role in given)} together. Name fewer columns.")
    misfits = listing((f"`{role}`" for role in given if role not in named[0].ROLES), joiner="or")
    raise InputError(_MISFITS.get(options.layout, f"The layout {options.layout} has no use for {misfits}."))


def ranked(tables: Sequence[Table], options: ReadOptions) -> list[Candidate]:
    """The best first. `tables` are one document under each header that it may have, the likeliest first."""
    candidates: list[Candidate] = []
    refusals: list[InputError] = []
    for table in tables:
        try:
            own = replace(match_names(options, table.names), header_row=table.document.header)
        except InputError as refusal:
            refusals.append(refusal)
            continue
        for layout in layouts_for(options):
            try:
                for proposal in layout.propose(table, own):
                    reasons = {**proposal.reasons, "less likely header": table is not tables[0]}
                    candidates.append(Candidate(table, layout, replace(proposal, reasons=reasons)))
            except InputError as refusal:
                refusals.append(refusal)
    if not candidates:
        titles = listing((layout.TITLE for layout in layouts_for(options)), joiner="or")
        remedy = "Name its columns, or another layout." if options.layout else ADVICE
        unfit = InputError(f"The columns {quoted(tables[0].names, 30)} cannot be read as {titles}. {remedy}")
        raise next(iter(refusals), unfit)
    return sorted(candidates, key=lambda candidate: -candidate.proposal.score)
