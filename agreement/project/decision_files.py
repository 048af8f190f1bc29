"""A file of decisions that comes with an export, held against those that the project has."""

from collections.abc import Mapping
from dataclasses import replace

from agreement.core.phrases import count, quoted
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.review.basis import with_basis
from agreement.review.decisions import Decision, as_stored, read_decisions


def to_record(
    files: Files, reading: Reading, question: str, standing: Mapping[str, Decision], ids: Mapping[str, str]
) -> tuple[list[Decision], list[str]]:
    """The file's decisions that change something, and what to tell of them. An old file undoes no later work."""
    made, notes = read_decisions(files, reading, question, ids)
    given = as_stored(with_basis(made.values(), reading, question), reading, question)
    new = [one for one in given if one.item not in standing]
    differing = [one for one in given if one.item in standing and standing[one.item].label != one.label]
    outdated = {one.item for one in differing if one.time and one.time < standing[one.item].time}
    replacing = [replace(one, replaces=standing[one.item].number) for one in differing if one.item not in outdated]
    if replacing:
        items = quoted(one.item for one in replacing)
        notes.append(f"{files.name} replaces {count(len(replacing), 'earlier decision')}: {items}.")
    if outdated:
        notes.append(
            f"The project keeps {count(len(outdated), 'decision')} that it made later: {quoted(sorted(outdated))}."
        )
    return [*new, *replacing], notes
