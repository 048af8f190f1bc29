"""How the command tells the dashboard, which Streamlit runs on its own terms, what to open."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_VARIABLE = "AGREEMENT_OPEN_AT_START"


def request(files: Sequence[Path], options: Mapping[str, object]) -> None:
    os.environ[_VARIABLE] = json.dumps([files, options], default=str)


def requested() -> tuple[list[str], Any] | None:
    """The files and the reading options."""
    return tuple(json.loads(os.environ[_VARIABLE])) if _VARIABLE in os.environ else None
