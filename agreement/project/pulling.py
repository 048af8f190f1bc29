"""Bringing a project up to date with the live one that it mirrors. All of a pull is saved, or none of it."""

import hashlib
import secrets
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.clean.declared import declared_options, with_the_users_order
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import settings_text
from agreement.ingest.sources.addresses import cautions_on
from agreement.ingest.sources.live import WRITERS, Progress, Pulled, unseen
from agreement.ingest.sources.source import Source
from agreement.ingest.values.labels import natural_order
from agreement.project import connections
from agreement.project.addition import Addition
from agreement.project.connections import Connection, Remote
from agreement.project.deleted_tasks import DeletedTasks
from agreement.project.export_counts import counts_of
from agreement.project.holdings import Holdings
from agreement.project.incoming import Conventions, Incoming, incoming
from agreement.project.previews import Preview
from agreement.project.project_reading import ProjectFiles, ProjectReading
from agreement.project.projects import OvertakenError, Project
from agreement.project.setup import Setup, companions_of, merged
from agreement.version import __version__


@dataclass(frozen=True, kw_only=True)
class Pull:
    """What a pull did, in ratings. `after` is the project as it now is, if anything was new."""

    title: str
    ratings: int
    new: int = 0
    changed: int = 0
    removed: int = 0
    notices: tuple[str, ...] = ()
    after: ProjectReading | None = None

    def __str__(self) -> str:
        if not (self.new or self.changed or self.removed):
            return f"No rating in {quote(self.title)} has changed. It has {count(self.ratings, 'rating')}."
        changes = f"{self.new:,} new, {self.changed:,} changed and {self.removed:,} removed"
        return f"Pulled {quote(self.title)}, which has {count(self.ratings, 'rating')}: {changes}."


def named_remote(project: Project) -> Remote:
    """The one that the project is pulled from, if this user has named its address."""
    project.require()
    if (connection := project.connection) is None:
        raise InputError(f"{quote(project.name)} is made of files, and is not pulled from a server.")
    if not connection.is_named:
        raise InputError(
            f"{quote(project.name)} was imported, and says that it is {connection.remote}. Your token goes only to an "
            "address that you name, so pull it once with its address."
        )
    return connection.remote


def pull(
    project: Project, remote: Remote, token: str, progress: Progress = unseen, *, everything: bool = False
) -> Pull:
    """The first pull makes the project. Raises `InputError`, and changes nothing, if anything goes wrong."""
    with project.database.transaction(writes=False) as sql:
        known, exports = project.connection, project.exports
        earlier = connections.read_snapshot(sql, project.id)
    _refuse_another(project, known, remote, has_exports=bool(exports))
    with closing(remote.tool.connect(remote.address, token)) as tool:
        pulled = tool.pull(remote.id, earlier, progress, everything=everything)
    now, cautions = datetime.now(UTC), cautions_on(remote.address)
    export_id = _export_id(pulled)
    if exports and exports[0].id == export_id:
        with project.database.transaction() as sql:
            connections.write_bookmark(sql, project.id, export_id, remote.address, pulled.snapshot.bookmark, now)
        return Pull(title=pulled.title, ratings=exports[0].facts.ratings, notices=(*cautions, *pulled.warnings))

    progress("Reading the answers", 0, 0)
    before, setup = project.holdings(), project.setup()
    if before.exports != exports:
        raise OvertakenError
    new, declared = _read(pulled, remote, export_id)
    # What the user has set since the last pull stands, and the rest follows the tool.
    options = merged(Setup(known.declared if known else ""), Setup(setup.settings), Setup(declared))[0].options
    options, reordered = with_the_users_order(options, setup.options, Setup(declared).options)
    deleted = DeletedTasks(pulled.gone, now)
    files = ProjectFiles.of(project.id, project.name, Holdings(edition=before.edition).adding(new))
    after = ProjectReading(files, options, deleted.tables(companions_of(setup)), target=project.target)
    notices = [*cautions, *reordered, *new.export.facts.warnings, *_unreadable(after, is_first=known is None)]
    notices += (warning for own in new.export.facts.warnings_on.values() for warning in own)
    connection = Connection(
        remote=remote,
        writer=known.writer if known else secrets.randbelow(WRITERS),
        is_named=True,
        pulled=now,
        declared=declared,
    )
    snapshot = connections.packed(pulled.snapshot)

    def also(sql: sqlite3.Connection) -> None:
        notices.extend(_on_deletions(pulled, deleted.decided(sql, project.id)))
        deleted.retire(sql, project.id)
        connections.write_connection(sql, project.id, export_id, connection, pulled.snapshot.bookmark, snapshot)

    outcome = _counted(pulled.title, before, new, options)
    project.commit(Preview(Addition(name=new.export.name, date=new.export.date), after, setup, new), also)
    return replace(outcome, notices=tuple(dict.fromkeys(notices)), after=after)


def _refuse_another(project: Project, known: Connection | None, remote: Remote, *, has_exports: bool) -> None:
    """A server may move to another address. The tool tells whether the project there is the same."""
    if known is None and has_exports:
        raise InputError(
            f"{quote(project.name)} is made of files, whose ratings would count twice beside pulled ones. Pull into a "
            "new project. To bring decisions along, download them under Decide and upload them there."
        )
    if known and (known.tool, known.remote.id) != (remote.tool, remote.id):
        raise InputError(f"{quote(project.name)} is pulled from {known.remote}. Pull this one into a new project.")


def _export_id(pulled: Pulled) -> str:
    """A digest of all that the project's ratings and settings follow from, the release that reads them included."""
    about = (__version__, pulled.title, pulled.link, pulled.questions, pulled.shown, pulled.warnings)
    return hashlib.sha256(repr(about).encode() + pulled.snapshot.export).hexdigest()


def _read(pulled: Pulled, remote: Remote, export_id: str) -> tuple[Incoming, str]:
    """By the same reader as the tool's export. With the text of the settings that its setup declares."""
    if not pulled.has_answers:
        raise InputError(
            f"{quote(pulled.title)} has no annotations in {remote.tool.title}, so nothing was pulled. Any figures here "
            "are still those of the last pull."
        )
    # A slash would be taken for a folder.
    name = f"{pulled.title.replace('/', ' ')} ({remote.tool.title})"
    files = Files.of_sources([Source(name, pulled.snapshot.export)], "utf-8")
    reading = Reading(files, ReadOptions(annotator_from="column"))
    declared, warnings = declared_options(pulled, reading.merged)
    new = incoming(reading, None, "", Conventions(), is_remapped=False)
    facts = new.export.facts
    facts = replace(
        facts,
        question_order=tuple(question.name for question in pulled.questions),
        task_link=pulled.link,
        warnings=(*facts.warnings, *pulled.warnings),
        warnings_on={name: [*facts.warnings_on.get(name, ()), *warnings.get(name, ())] for name in new.new_questions},
    )
    return replace(new, export=replace(new.export, id=export_id, facts=facts)), settings_text(declared)


def _unreadable(after: ProjectReading, *, is_first: bool) -> list[str]:
    """A later pull is kept even so, since it is the settings that need mending."""
    try:
        studies, unmeasured = after.outcome
        if not studies:
            raise after.nothing_to_measure()
    except InputError as error:
        if is_first:
            raise
        return [str(error)]
    return [one.reason for one in unmeasured if one.reason]


def _counted(title: str, before: Holdings, new: Incoming, options: ReadOptions) -> Pull:
    ratings = new.export.facts.ratings
    if not before.exports:
        return Pull(title=title, ratings=ratings, new=ratings)
    both = before.adding(new)
    counts = counts_of(before, both, options, next(one for one in both.exports if one.id == new.export.id))
    return Pull(title=title, ratings=ratings, new=counts.new, changed=counts.changed, removed=counts.absent)


def _on_deletions(pulled: Pulled, decided: list[str]) -> list[str]:
    notices = []
    if pulled.gone:
        notices.append(f"Deleted since the last pull, and no longer counted: {count(len(pulled.gone), 'task')}.")
    if pulled.reused:
        notices.append(f"New tasks have the ids of deleted ones: {quoted(natural_order(list(pulled.reused)))}.")
    if decided:
        notices.append(f"The decisions on {count(len(decided), 'deleted item')} no longer count: {quoted(decided)}.")
    return notices
