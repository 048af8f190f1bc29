"""The commands. Results go to standard output and notes to standard error; bad input exits with 2."""

import sys
import traceback
from typing import Annotated

import typer

from agreement.cli import accepting, assigning, final_labels, judging, live, planning, projects, reporting, trending
from agreement.cli.inputs import FileList, FirstDay, Input, LastDay, ProjectName, Workspace, refuse_mixed_input
from agreement.cli.options import with_flags, with_reading_options
from agreement.cli.output import note
from agreement.core.errors import InputError
from agreement.core.machine import multiply_on_one_core
from agreement.core.period import Period
from agreement.ingest.options import ReadKeywords
from agreement.project.database import workspace_path
from agreement.project.projects import open_project
from agreement.version import __version__

BAD_INPUT, OUR_FAULT = 2, 70

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


@app.callback(invoke_without_command=True)
def _overview(show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """See whether a batch of labels can be trusted. With no command, opens the dashboard on FILE, if given."""
    if show_version:
        print(__version__)
        raise typer.Exit


@app.command()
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


for _command in (
    reporting.report,
    trending.trend,
    final_labels.consensus,
    accepting.accept,
    accepting.sample,
    planning.plan,
    assigning.assign,
    assigning.more_votes,
    judging.judge,
    live.pull,
    live.push,
):
    app.command()(_command)
app.add_typer(projects.app, name="project")


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    commands = [one.callback.__name__.replace("_", "-") for one in app.registered_commands if one.callback]
    if not arguments or arguments[0] not in (*commands, "project", "-h", "--help", "--version"):
        arguments = ["dashboard", *arguments]
    multiply_on_one_core()
    try:
        app(arguments, prog_name="agreement")
    except InputError as error:
        note(f"Error: {with_flags(str(error))}")
        sys.exit(BAD_INPUT)
    except Exception:  # Python would exit with 1, which means that a delivery was rejected
        traceback.print_exc()
        sys.exit(OUR_FAULT)
