"""Says when the best reading of a table is in doubt, and how to choose another."""

import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.layouts.choosing import Candidate
from agreement.ingest.layouts.weights import CLOSE, ENOUGH
from agreement.ingest.options import COLUMN_ROLES

_MOST_RIVALS, _MOST_NAMED = 3, 6


def weigh(candidates: Sequence[Candidate], answers: list[pd.DataFrame], export: Export) -> None:
    """`candidates` are ranked, and the first was read into `answers`."""
    best = candidates[0]
    is_weak = best.proposal.score < ENOUGH and not export.options.maps_columns
    rivals = [one for one in candidates[1:] if best.proposal.score - one.proposal.score <= CLOSE]
    # A second header is tried only where the rows leave it open, so no score settles it.
    rivals += [one for one in candidates if one.table is not best.table and one not in rivals][:1]
    if export.doubt or not (is_weak or rivals):
        return
    used, used_words = _described(best, answers, export)
    name = quote(best.table.document.name)
    for rival in rivals[:_MOST_RIVALS]:
        trial = Export(export.documents, export.options)
        try:
            rival.read(trial)
        except InputError:
            continue
        other, other_words = _described(rival, trial.answer_frames, trial)
        if _are_the_same(used, other):
            continue
        if best.layout is rival.layout:
            used_words, other_words = (
                f"{used_words} ({_detail(best, rival)})",
                f"{other_words} ({_detail(rival, best)})",
            )
        sentences = (
            f"{name} was read as {used_words}. It could also be {other_words}. "
            f"Choose that with {_flags(rival, best, candidates)}, or keep this with {_flags(best, rival, candidates)}."
        )
        doubt(export, sentences, {used_words: _settings(best), other_words: _settings(rival)})
        return
    if is_weak:
        against = listing(best.proposal.reasons_against) or "its headers do not say so"
        sentences = (
            f"{name} was read as {used_words}, but little shows that it holds such ratings: {against}. "
            f"If it does, say so with --layout {best.layout.NAME}."
        )
        doubt(export, sentences, {used_words: _settings(best)})


def doubt(export: Export, sentences: str, readings: dict[str, dict[str, Any]]) -> None:
    export.remarks.warnings.append(sentences)
    if export.doubt is None:
        export.doubt, export.readings = sentences, readings


def _described(candidate: Candidate, answers: list[pd.DataFrame], export: Export) -> tuple[pd.DataFrame, str]:
    """The ratings that a reading gives, and the reading in words."""
    rows = pd.concat(answers)
    rows = rows[(rows["answer"] != "") & (rows["item"] != "")]
    people = count(rows["annotator"].nunique(), "annotator") if export.names_annotators else count(len(rows), "vote")
    sizes = [people, count(rows["item"].nunique(), "item")]
    if (questions := rows["question"].nunique()) > 1:
        sizes.append(count(questions, "question"))
    return rows, f"{candidate.layout.TITLE}: {', '.join(sizes)}"


def _are_the_same(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether the same answers fall to the same items, whatever these are called."""
    if not np.array_equal(one["answer"], other["answer"]):
        return False
    return all(np.array_equal(one[role].factorize()[0], other[role].factorize()[0]) for role in ("item", "question"))


def _settings(candidate: Candidate) -> dict[str, Any]:
    """The whole mapping or, beside other files with their own columns, only the layout."""
    mapping, document = candidate.proposal.mapping, candidate.table.document
    settings: dict[str, Any] = {"layout": mapping.layout, "header_row": mapping.header_row}
    if not candidate.table.is_alone:
        return settings
    if document.raw is not None and document.header is None:
        settings["header_row"] = (int(document.cells.index[0]),)
    return settings | dict.fromkeys(COLUMN_ROLES) | {role: getattr(mapping, role) for role in candidate.layout.ROLES}


def _differences(candidate: Candidate, other: Candidate) -> dict[str, Any]:
    own, others = candidate.proposal.mapping, other.proposal.mapping
    if own.header_row != others.header_row:
        return {"header_row": own.header_row}
    return {
        role: value
        for role in candidate.layout.ROLES
        if (value := getattr(own, role)) and value != getattr(others, role)
    }


def _detail(candidate: Candidate, other: Candidate) -> str:
    """What tells two readings of one layout apart."""
    role, value = next(iter(_differences(candidate, other).items()), ("layout", candidate.layout.NAME))
    if role == "header_row":
        return f"with the header in row {listing(map(str, value))}" if value else "with no header"
    if not isinstance(value, str) and len(value) > _MOST_NAMED:
        return f"from {len(value):,} columns"
    return f"with {quoted([value] if isinstance(value, str) else value)} as the {role.replace('_', ' ')}"


def _flags(candidate: Candidate, other: Candidate, candidates: Sequence[Candidate]) -> str:
    """The fewest options that choose this reading."""
    options: dict[str, Any] = {"layout": candidate.layout.NAME}
    alike = [one for one in candidates if one.layout.NAME == candidate.layout.NAME and one is not candidate]
    for rival in (other, *alike):
        is_contender = rival in alike and rival.proposal.score >= candidate.proposal.score - CLOSE
        if is_contender or rival.table is not candidate.table:
            options |= _differences(candidate, rival)
    texts = {role: value if isinstance(value, str) else ",".join(map(str, value)) for role, value in options.items()}
    return " ".join(f"--{role.replace('_', '-')} {shlex.quote(text or 'none')}" for role, text in texts.items())
