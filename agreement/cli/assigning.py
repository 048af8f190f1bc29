"""The commands that say who labels what next."""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from agreement.cli.final_labels import DecisionsFile, decisions_of
from agreement.cli.inputs import Input, Workspace, with_input
from agreement.cli.output import (
    inputs_of,
    note,
    progress,
    refuse_overwriting,
    refuse_writing_twice,
    table_bytes,
    warn,
    write,
)
from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.api import only_question, only_study
from agreement.ingest.layouts.selection import companion
from agreement.ingest.parsers.files import Files
from agreement.project.batch import Batch
from agreement.project.next_week import gold_to_mix_in, key_for, overlap_needed, still_to_label
from agreement.project.projects import Project, open_project
from agreement.project.view import Selection
from agreement.report.plans import about_guarded_ids
from agreement.review.next_work import dealing, extra_votes
from agreement.review.next_work.item_lists import items_in
from agreement.review.next_work.people import Annotators, People, names_typed

Capacity = Annotated[
    str | None, typer.Option(metavar="N,N,...", help="The most items that each can take, or one number for all.")
]
_GOLD = "Gold"


def assign(
    items: Annotated[Path, typer.Option(metavar="ITEMS.csv", help="A table with a column called item.")],
    annotators: Annotated[str, typer.Option(metavar="A,B,...", help="The people.")],
    overlap: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", help="The share that two people label. With --project, by default what it needs."
        ),
    ] = None,
    capacity: Capacity = None,
    output: Annotated[Path | None, typer.Option(metavar="PLAN.csv", help="A .csv or an .xlsx.")] = None,
    seed: int = 0,
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Items and labels to mix in unmarked.", rich_help_panel=_GOLD)
    ] = None,
    gold_share: Annotated[
        float, typer.Option(metavar="SHARE", help="How much gold, on top of the new work.", rich_help_panel=_GOLD)
    ] = dealing.USUAL_GOLD_SHARE,
    key: Annotated[
        Path | None,
        typer.Option(metavar="KEY.csv", help="Write which rows are gold, for --chosen.", rich_help_panel=_GOLD),
    ] = None,
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take its target and gold, and keep the key in it.")
    ] = None,
    question: Annotated[
        str | None, typer.Option(metavar="NAME", help="One question, of a project with several.")
    ] = None,
    workspace: Workspace = None,
) -> None:
    """Deal new items among people, with a random overlap and with gold mixed in."""
    if project is None and (workspace or question):
        raise InputError("--workspace and --question are about a project. Name one with --project.")
    kept_in = None if project is None else open_project(project, workspace)
    refuse_overwriting(inputs_of([items], {}, gold, kept_in and kept_in.database.path), [output, key])
    refuse_writing_twice(output, key)
    people = _with_capacity(names_typed(annotators), capacity)
    names = People.of(people).names
    ids, notes = items_in(Files.of_paths([items], None))
    given = companion(Files.of_table(gold).documents[0], "gold") if gold else pd.Series(dtype=str)
    answers, seen, study = dict(zip(given.index, given, strict=True)), None, None
    if kept_in:
        reading = kept_in.reading({"question": question} if question else {})
        batch, question = Batch(reading), only_question(reading)
        study = batch.study(question)
        ids, known = still_to_label(ids, study)
        notes += known
        answers, seen = gold_to_mix_in(kept_in.calibration(batch, question), names, answers)
        if overlap is None:
            overlap, reason = overlap_needed(batch.view(Selection(question)), len(set(ids)), len(names))
            note(reason)
    if overlap is None:
        raise InputError("Give --overlap, such as 0.2. `agreement plan --kappa` says how many items it takes.")
    plan = dealing.assign(ids, people, overlap=overlap, gold=answers, gold_share=gold_share, seen=seen, seed=seed)
    listed = key_for(plan, study) if study else plan.key
    write(table_bytes(plan.rows, "plan", output), output)
    if key:
        write(table_bytes(listed, "key", key), key)
    warn(
        [
            *notes,
            *plan.warnings,
            *(about_guarded_ids(plan.rows) if not output or output.suffix.lower() != ".xlsx" else ()),
        ]
    )
    note(str(plan))
    if len(listed) and not kept_in:
        warn(["Nobody should get gold that they have rated before. Only with --project can that be checked."])
    if len(listed) and (kept_in or key):
        _keep(listed, kept_in, key)
    elif len(listed):
        warn(["Without its key, the gold will count in the agreement figures. Write the key with --key."])


@with_input
def more_votes(
    source: Input,
    annotators: Annotated[str | None, typer.Option(metavar="A,B,...", help="By default the whole team.")] = None,
    capacity: Capacity = None,
    most: Annotated[int, typer.Option(metavar="N", help="The most votes to ask for.")] = extra_votes.USUAL_NUMBER,
    decisions: DecisionsFile = None,
    output: Annotated[Path | None, typer.Option(metavar="VOTES.csv", help="A .csv or an .xlsx.")] = None,
) -> None:
    """List the disputed items on which one more vote would help most, each for someone who has not voted on it."""
    refuse_overwriting(source.paths(source.reading.get("settings"), decisions), [output])
    with progress("Reading"):
        opened = source.open()
        study = only_study(opened)
        made, notes = decisions_of(source, opened, study.name, decisions)
        people = _with_capacity(names_typed(annotators) if annotators else list(study.annotators), capacity)
        votes = extra_votes.extra_votes(study, people if annotators or capacity else None, most=most, settled=made)
    write(table_bytes(votes.rows, "votes", output), output)
    warn([*study.warnings, *notes])
    note(str(votes))
    if len(votes.rows):
        _keep(votes.rows, source.project, output)


def _with_capacity(names: list[str], typed: str | None) -> Annotators:
    if typed is None:
        return names
    numbers = names_typed(typed)
    if not all(one.isascii() and one.isdigit() and len(one) < 10 for one in numbers) or len(numbers) not in (
        1,
        len(names),
    ):
        raise InputError(
            f"--capacity is one whole number, or one for each of the {len(names):,} people, not {quote(typed)}."
        )
    People.of(names)  # a name that is given twice would be lost in a mapping
    return dict(zip(names, map(int, numbers * (len(names) // len(numbers))), strict=True))


def _keep(listed: pd.DataFrame, project: Project | None, path: Path | None) -> None:
    if project:
        project.add_chosen(listed)
        note("The project will keep the chosen ratings out of its agreement figures.")
    else:
        note(f"Chosen ratings would bias the figures. When they are back, add --chosen {path or 'FILE'}.")
