"""Reading options saved as a TOML file, to be used again on the next export."""

from dataclasses import asdict, replace
from typing import Any

import tomli_w

from agreement.core.errors import naming
from agreement.ingest.options import LabelOptions, ReadOptions
from agreement.ingest.sources.source import Source
from agreement.ingest.versioned import check_version, toml_table, validated

FORMAT_VERSION = 1
_REMEDY = "Save it again from the Data page"


def settings_text(options: ReadOptions) -> str:
    """Only what differs from the defaults, so that all else is guessed afresh."""
    defaults = asdict(ReadOptions())
    chosen = {name: value for name, value in asdict(options).items() if value != defaults[name]}
    for question, own in chosen.get("questions", {}).items():
        chosen["questions"][question] = {name: value for name, value in own.items() if value is not None}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **chosen})


def load_settings(source: Source, encoding: str | None = None) -> ReadOptions:
    with naming(source.name):
        stored = toml_table(source, "settings", _REMEDY, encoding)
        check_version(stored.pop("format_version", None), FORMAT_VERSION, "settings", _REMEDY)
        return validated(ReadOptions, stored)


def overridden(saved: ReadOptions, given: dict[str, Any]) -> ReadOptions:
    """What is given outright wins over the settings, also over those for single questions."""
    given = {name: value for name, value in given.items() if value is not None}
    for_labels = {name: given[name] for name in vars(LabelOptions()) if name in given}
    if "order" in given and "scale" not in given:
        unordered = {name: replace(own, scale=None) for name, own in saved.questions.items() if own.scale == "nominal"}
        saved = replace(
            saved, scale=None if saved.scale == "nominal" else saved.scale, questions={**saved.questions, **unordered}
        )
    questions = {name: replace(own, **for_labels) for name, own in saved.questions.items()}
    return replace(saved, questions=questions, **given)
