"""How a batch is read and judged, and how two tabs' changes to that are combined."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import tomli_w

from agreement.core.errors import InputError
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.settings import load_settings
from agreement.ingest.sources.source import Source

COMPANIONS: tuple[Role, ...] = ("gold", "text", "chosen")


@dataclass(frozen=True)
class Setup:
    """`settings` is a settings file's text. `attachments` are by role: gold, text, chosen, terms and sheet."""

    settings: str = ""
    attachments: Mapping[str, tuple[Source, ...]] = field(default_factory=dict)
    seed: int = 0
    revision: int = field(default=0, compare=False)

    @property
    def options(self) -> ReadOptions:
        return (
            load_settings(Source("Saved settings", self.settings.encode()), "utf-8") if self.settings else ReadOptions()
        )


def companions_of(setup: Setup) -> dict[Role, Files]:
    """Its tables of gold labels, of texts and of chosen ratings."""
    roles = [role for role in COMPANIONS if setup.attachments.get(role)]
    return {role: Files.of_sources(setup.attachments[role], setup.options.encoding) for role in roles}


def merged(base: Setup, winner: Setup, other: Setup) -> tuple[Setup, bool]:
    """The changes that each made to `base`, and whether any of the other's had to give way."""
    table, clash = _merged(*map(_as_table, (base, winner, other)))
    settings, attachments = table.get("settings"), table.get("attachments", {})
    both = Setup(tomli_w.dumps(settings) if settings else "", attachments, table.get("seed", 0))
    try:
        _ = both.options
    except InputError:  # each makes sense alone, such as one's long form and the other's wide
        return Setup(winner.settings, attachments, both.seed), True
    return both, clash


def _as_table(setup: Setup) -> dict[str, Any]:
    return {"settings": tomllib.loads(setup.settings), "attachments": dict(setup.attachments), "seed": setup.seed}


def _merged(base: Any, winner: Any, other: Any) -> tuple[Any, bool]:
    if other in (base, winner):
        return winner, False
    if winner == base:
        return other, False
    if not all(isinstance(side, dict | None) for side in (base, winner, other)):
        return winner, True
    tables = [side or {} for side in (base, winner, other)]
    parts = {key: _merged(*(table.get(key) for table in tables)) for key in {**tables[1], **tables[2]}}
    return {key: value for key, (value, _) in parts.items() if value is not None}, any(one[1] for one in parts.values())
