"""What a command measures: files, or a period of a project."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agreement.cli.databases import TableName, Url
from agreement.cli.options import with_reading_options
from agreement.cli.output import inputs_of
from agreement.core.errors import InputError
from agreement.core.period import Period
from agreement.ingest.api import open_reading
from agreement.ingest.options import ReadKeywords
from agreement.ingest.reading import Reading
from agreement.ingest.sources.databases import Address

if TYPE_CHECKING:
    from agreement.project.projects import Project

PROJECT_PANEL = "A project, in place of files"
FileList = Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help="Files, folders or archives.")]
ProjectName = Annotated[
    str | None, typer.Option(metavar="NAME", help="All its exports.", rich_help_panel=PROJECT_PANEL)
]
FirstDay = Annotated[
    str | None,
    typer.Option("--from", metavar="YYYY-MM-DD", help="The period's first day.", rich_help_panel=PROJECT_PANEL),
]
LastDay = Annotated[
    str | None, typer.Option("--to", metavar="YYYY-MM-DD", help="The period's last day.", rich_help_panel=PROJECT_PANEL)
]
Workspace = Annotated[Path | None, typer.Option(metavar="PATH", help="Where projects, batches and decisions are kept.")]


@dataclass(frozen=True)
class Input:
    """It has files, a project or a database. `reading` holds the reading options that were given."""

    files: list[Path]
    reading: ReadKeywords
    project: "Project | None" = None
    period: Period = field(default_factory=Period)
    # A database's address, which may hold a password, and its table.
    sql: str | None = field(default=None, repr=False)
    table: str | None = None

    def open(self) -> Reading:
        if self.project:
            return self.project.reading(self.reading, self.period)
        return open_reading(self.files, self.reading)

    def paths(self, *others: Any) -> list[Path]:
        """What no output may be written over."""
        workspace = self.project.database.path if self.project else None
        database = Address.of(self.sql) if self.sql else None
        local = database.url if database and database.engine == "duckdb" else None
        return inputs_of(self.files, self.reading, workspace, local, *others)

    @property
    def project_options(self) -> dict[str, object]:
        """What stands for the files in a command that is to be run again."""
        if self.project is None:
            return {}
        path = self.project.database.path
        return {"project": self.project.name, "from": self.period.start, "to": self.period.end, "workspace": path}


def refuse_mixed_input(files: list[Path], project: str | None, period: Period) -> None:
    if files and project is not None:
        raise InputError("Give either files or --project. To add files to a project, use `agreement project add`.")
    if period and project is None:
        raise InputError(
            "--from and --to choose a period of a project or a database. Name one with --project or --sql."
        )


def _input(
    files: FileList = None,
    project: ProjectName = None,
    start: FirstDay = None,
    end: LastDay = None,
    workspace: Workspace = None,
    *,
    reading: ReadKeywords,
) -> Input:
    period = Period.of(start, end)
    refuse_mixed_input(files or [], project, period)
    if project is not None:
        from agreement.project.projects import open_project  # slow to import, and files do not need it

        return Input([], reading, open_project(project, workspace), period)
    if not files:
        raise InputError("Name the files to read, or a project with --project.")
    if workspace:
        raise InputError("--workspace says where a project is kept. Name one with --project, in place of the files.")
    return Input(files, reading)


def _input_or_table(
    files: FileList = None,
    project: ProjectName = None,
    start: FirstDay = None,
    end: LastDay = None,
    workspace: Workspace = None,
    sql: Url = None,
    table: TableName = None,
    *,
    reading: ReadKeywords,
) -> Input:
    if sql is None and table is not None:
        raise InputError("--table names a table in a database. Give its address with --sql.")
    if sql is None:
        return _input(files, project, start, end, workspace, reading=reading)
    if files or project is not None or workspace:
        raise InputError("Give either files, a project or --sql.")
    return Input([], reading, period=Period.of(start, end), sql=sql, table=table)


def with_input(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE..., --project and the reading options to a command, which gets them as its first argument."""
    return _taking(_input, command)


def with_input_or_table(command: Callable[..., None]) -> Callable[..., None]:
    """As `with_input`, and with --sql."""
    return _taking(_input_or_table, command)


def _taking(gather: Callable[..., Input], command: Callable[..., None]) -> Callable[..., None]:
    shared = inspect.signature(gather).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(gather(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [one.replace(kind=inspect.Parameter.KEYWORD_ONLY) for one in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return with_reading_options(run)
