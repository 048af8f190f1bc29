"""How the command tells the dashboard, which Streamlit runs on its own terms, what to open."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from agreement.core.period import Period

_FILES, _WORKSPACE = "AGREEMENT_OPEN_AT_START", "AGREEMENT_WORKSPACE_AT_START"
_PROJECT = "AGREEMENT_PROJECT_AT_START"


def request(files: Sequence[Path], options: Mapping[str, object]) -> None:
    os.environ[_FILES] = json.dumps([files, options], default=str)


def requested() -> tuple[list[str], Any] | None:
    """The files and the reading options."""
    return tuple(json.loads(os.environ[_FILES])) if _FILES in os.environ else None


def request_project(project: str, period: Period) -> None:
    os.environ[_PROJECT] = json.dumps([project, period.start, period.end], default=str)


def requested_project() -> tuple[str, Period] | None:
    if _PROJECT not in os.environ:
        return None
    project, start, end = json.loads(os.environ[_PROJECT])
    return project, Period.of(start, end)


def fulfil() -> None:
    """From now on a reload continues from the workspace."""
    os.environ.pop(_PROJECT, None)
    os.environ.pop(_FILES, None)


def keep_in(workspace: Path) -> None:
    os.environ[_WORKSPACE] = str(workspace.absolute())


def workspace() -> Path | None:
    """None under a bare `streamlit run`, which stores nothing."""
    return Path(os.environ[_WORKSPACE]) if _WORKSPACE in os.environ else None
