"""Pulls from a real Label Studio, beside its own export: `python -m benchmarks.pulling .venv-live/bin/label-studio`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from agreement import open_project
from agreement.ingest.sources.live_tools import LABEL_STUDIO
from agreement.project.connections import Remote
from agreement.project.pulling import pull
from benchmarks import live_projects
from benchmarks.label_studio_server import Owner, running

TASKS, ROUNDS = 10_000, 3
_EXPORT = "The server's own JSON export"


def measure(owner: Owner, project: int, workspace: Path, times: dict[str, list[float]]) -> None:
    remote = Remote(LABEL_STUDIO, owner.address, str(project))

    def timed(title: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        times[title].append(time.perf_counter() - start)

    def refresh() -> None:
        pull(open_project("Pulled", workspace), remote, owner.token)

    def command() -> None:
        arguments = [sys.executable, "-m", "agreement", "pull", "--project", "Pulled", "--workspace", str(workspace)]
        environment = {**os.environ, LABEL_STUDIO.token_variable: owner.token}
        subprocess.run(arguments, env=environment, check=True, capture_output=True)

    timed(_EXPORT, lambda: owner.export(project))
    timed("A first pull", refresh)
    timed("A pull with nothing new", refresh)
    timed("The same as a command, with its start", command)
    tasks = owner.call("GET", f"/api/tasks/?project={project}&fields=all&page_size=101")["tasks"]
    for task in tasks[1:]:
        owner.call("PATCH", f"/api/annotations/{task['annotations'][0]['id']}/", {"lead_time": time.time() % 60})
    timed("A pull after 100 tasks were edited", refresh)
    owner.call("DELETE", f"/api/tasks/{tasks[0]['id']}/")
    timed("A pull after a task was deleted", refresh)


def main() -> None:
    times: dict[str, list[float]] = defaultdict(list)
    with running(Path(sys.argv[1])) as owner, tempfile.TemporaryDirectory() as folder:
        project = owner.create(*live_projects.choices(owner.team(), TASKS))
        for number in range(ROUNDS):
            measure(owner, project, Path(folder, f"{number}.sqlite"), times)
    medians = {title: statistics.median(seconds) for title, seconds in times.items()}
    for title, seconds in medians.items():
        print(f"{title:40}{seconds:6.1f} s{seconds / medians[_EXPORT]:7.2f} of the export")


if __name__ == "__main__":
    main()
