"""The command that opens the dashboard."""

from typing import Annotated

import typer

from agreement.cli.inputs import FileList, FirstDay, Input, LastDay, ProjectName, Workspace, refuse_mixed_input
from agreement.cli.options import with_reading_options
from agreement.core.errors import InputError
from agreement.core.period import Period
from agreement.ingest.options import ReadKeywords
from agreement.project.database import workspace_path
from agreement.project.projects import open_project


@with_reading_options
def dashboard(
    files: FileList = None,
    project: ProjectName = None,
    start: FirstDay = None,
    end: LastDay = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    workspace: Workspace = None,
    no_workspace: Annotated[bool, typer.Option("--no-workspace", help="Store nothing.")] = False,
    *,
    reading: ReadKeywords,
) -> None:
    """Open the dashboard. The word `dashboard` can be left out."""
    from agreement.cli.launcher import launch  # Streamlit is slow to import, and only this command needs it

    if workspace and no_workspace:
        raise InputError("Give either --workspace or --no-workspace.")
    if project is not None and no_workspace:
        raise InputError("A project is kept in a workspace. Give either --project or --no-workspace.")
    period = Period.of(start, end)
    refuse_mixed_input(files or [], project, period)
    source = Input(files or [], reading, None if project is None else open_project(project, workspace), period)
    launch(source, port, browser, None if no_workspace else workspace_path(workspace))
