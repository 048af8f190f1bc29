"""The commands that pull a project from a live tool, and send work back to it."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from agreement.cli.inputs import Workspace
from agreement.cli.output import counted_progress, note, warn, write
from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quote
from agreement.ingest.sources import tokens
from agreement.ingest.sources.addresses import cautions_on, server_address
from agreement.ingest.sources.live_tools import LABEL_STUDIO, TOOLS, Tool, tool_named
from agreement.project import pulling
from agreement.project.connections import Remote
from agreement.project.projects import Project, open_project
from agreement.project.pushing import Push, Wanted
from agreement.report.plain_text import printable

ToolName = Annotated[str, typer.Argument(metavar="TOOL", help=f"Which tool: {listing(TOOLS, joiner='or')}.")]
_PROJECT_HELP = "The project here."


def pull(
    tool: ToolName = LABEL_STUDIO.name,
    address: Annotated[str | None, typer.Argument(metavar="[URL]", help="Needed only the first time.")] = None,
    remote_id: Annotated[
        str | None, typer.Option("--id", metavar="N", help="The project there. Without it, they are listed.")
    ] = None,
    project: Annotated[str | None, typer.Option(metavar="NAME", help=_PROJECT_HELP)] = None,
    everything: Annotated[bool, typer.Option("--everything", help="Fetch all tasks, not only those changed.")] = False,
    workspace: Workspace = None,
) -> None:
    """Pull a live project, or bring it up to date. The token is in LABEL_STUDIO_API_KEY, or the keyring."""
    chosen, named = tool_named(tool), server_address(address) if address else None
    if project is None and named and remote_id is None:
        _list_projects(chosen, named)
        return
    if project is None:
        raise InputError("Name the project here with --project. The first pull makes it.")
    here = open_project(project, workspace)
    remote, is_new = _remote(here, chosen, named, remote_id), here.saved is None
    token = tokens.for_a_command(remote.tool, remote.address)
    with counted_progress() as progress:
        done = pulling.pull(here, remote, token, progress, everything=everything)
    _print([str(done)])
    warn(done.notices)
    if is_new:
        note(f"Made the project {quote(here.name)} in {here.database.path}.")


def _list_projects(tool: Tool, address: str) -> None:
    with closing(tool.connect(address, tokens.for_a_command(tool, address))) as server:
        projects = server.projects()
    _print([f"{one.id:>6}  {one.title}, {count(one.tasks, 'task')}" for one in projects] or ["There are no projects."])
    warn(cautions_on(address))
    note("To pull one, add --id N --project NAME.")


def _remote(project: Project, tool: Tool, address: str | None, remote_id: str | None) -> Remote:
    """What is not given is as it was the last time."""
    known = project.connection
    if known is None and not (address and remote_id):
        raise InputError(
            f"{quote(project.name)} has not been pulled yet. Give the address, and the project there with --id. "
            f"“agreement pull {tool.name} URL” lists them."
        )
    if known is None:
        return Remote(tool, address or "", remote_id or "")
    return Remote(tool, address or pulling.named_remote(project).address, remote_id or known.remote.id)


def push(
    project: Annotated[str, typer.Option(metavar="NAME", help=_PROJECT_HELP)],
    tool: ToolName = LABEL_STUDIO.name,
    question: Annotated[str | None, typer.Option(metavar="NAME", help="Only its disputes, and its quiz.")] = None,
    ground_truth: Annotated[
        bool, typer.Option("--ground-truth", help="Also write the decisions as ground-truth annotations.")
    ] = False,
    quiz: Annotated[bool, typer.Option("--quiz", help="Also make a calibration project of the latest quiz.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: Workspace = None,
) -> None:
    """Send the disputed tasks of a pulled project back, as a review queue. No annotator's work is changed."""
    here = open_project(project, workspace)
    remote = pulling.named_remote(here)
    if tool_named(tool) != remote.tool:
        raise InputError(f"{quote(here.name)} is pulled from {remote.tool.title}.")
    token = tokens.for_a_command(remote.tool, remote.address)
    pushing = Push(here, token, Wanted(question=question, ground_truth=ground_truth, quiz=quiz))
    with counted_progress() as progress:
        plan = pushing.plan(progress)
    for change in plan:
        _print([change.summary, *(f"  {line}" for line in change.details if dry_run)])
    warn(cautions_on(remote.address))
    if dry_run:
        note("This was a dry run, and nothing was sent.")
    elif not any(change.send for change in plan):
        note("There is nothing to send.")
    elif yes or _is_agreed(remote, is_only_a_queue=not (ground_truth or quiz)):
        with counted_progress() as progress:
            addresses = pushing.send(plan, progress)
        note(f"Sent. See {listing(addresses)}")
    else:
        note("Nothing was sent.")


def _is_agreed(remote: Remote, *, is_only_a_queue: bool) -> bool:
    """A script cannot be asked. A review queue changes no task, so it goes ahead."""
    if sys.stdin.isatty():
        return typer.confirm(f"Send this to {remote.address}?", err=True)
    if not is_only_a_queue:
        raise InputError("Nothing was sent, since there is no terminal to ask at. To send this, add --yes.")
    return True


def _print(lines: list[str]) -> None:
    write("".join(f"{printable(line)}\n" for line in lines).encode(), None)
    sys.stdout.flush()
