"""The commands that keep a project."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from agreement.cli.inputs import Workspace
from agreement.cli.options import InputFiles, with_reading_options
from agreement.cli.output import note, progress, refuse_overwriting, warn, write
from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.options import ReadKeywords
from agreement.ingest.sources.source import Source
from agreement.project.archive import archive_of, import_archive
from agreement.project.database import Database, workspace_path
from agreement.project.projects import all_projects, open_project
from agreement.report.project_lists import projects_json, projects_text

app = typer.Typer(help="Follow a team or a vendor from one export to the next.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="The project.")]
Export = Annotated[str, typer.Argument(metavar="EXPORT", help="Its name, its date, or its id in `project list`.")]


@app.command()
@with_reading_options
def add(
    name: Name,
    files: InputFiles,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The export's date, for ratings without a time.")
    ] = None,
    vendor: Annotated[str | None, typer.Option(metavar="NAME", help="Who delivered it.")] = None,
    decisions: Annotated[Path | None, typer.Option(metavar="FILE", help="Decisions to keep with it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    workspace: Workspace = None,
    *,
    reading: ReadKeywords,
) -> None:
    """Add an export, and say what is new, changed and already known. The first export makes the project."""
    project = open_project(name, workspace)
    is_new = project.saved is None
    with progress("Reading"):
        addition = project.add(files, date=date, vendor=vendor, decisions=decisions, dry_run=dry_run, **reading)
    write(f"{addition}\n".encode(), None)
    warn(addition.notices)
    if dry_run:
        note("This was a dry run, and nothing was saved.")
    elif is_new:
        note(f"Made the project {quote(project.name)} in {project.database.path}.")


@app.command("list")
def list_projects(
    output_format: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
    workspace: Workspace = None,
) -> None:
    """List the projects, each with its exports."""
    projects = all_projects(Database(workspace_path(workspace)))
    write((projects_json if output_format == "json" else projects_text)(projects).encode(), None)


@app.command()
def edit(
    name: Name,
    export: Export,
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Its new date.")] = None,
    vendor: Annotated[str | None, typer.Option(metavar="NAME", help='Who delivered it, or "" for nobody.')] = None,
    workspace: Workspace = None,
) -> None:
    """Give an export another date or vendor."""
    if date is None and vendor is None:
        raise InputError("Say what to change, with --date or --vendor.")
    note(f"Saved: {open_project(name, workspace).edit(export, date=date, vendor=vendor)}.")


@app.command()
def remove(
    name: Name,
    export: Export,
    workspace: Workspace = None,
) -> None:
    """Take an export out again. The project is then as if it had never been added."""
    gone = open_project(name, workspace).remove(export)
    note(f"Removed {quote(gone.name)}, dated {gone.date}.")


@app.command("export")
def export_project(
    name: Name,
    output: Annotated[Path, typer.Option(metavar="FILE.agreement", help="The file to write.")],
    workspace: Workspace = None,
) -> None:
    """Write the whole project as one file, which another machine can import."""
    project = open_project(name, workspace)
    refuse_overwriting([workspace_path(workspace)], [output])
    write(archive_of(project), output)


@app.command("import")
def import_project(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `project export` wrote.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Another name for it.")] = None,
    workspace: Workspace = None,
) -> None:
    """Add a project that was exported as one file."""
    source = Source.from_path(file)
    project = import_archive(Database(workspace_path(workspace)), source, name)
    note(f"Imported the project {quote(project.name)} into {project.database.path}.")
