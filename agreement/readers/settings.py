"""Reading options saved as a TOML file, to be used again on the next export."""

import tomllib
from dataclasses import asdict, replace
from typing import Any

import tomli_w

from agreement.errors import InputError, naming
from agreement.phrases import quote
from agreement.readers.options import LabelOptions, ReadOptions
from agreement.readers.source import Source

FORMAT_VERSION = 1


def settings_text(options: ReadOptions) -> str:
    """Only what differs from the defaults, so that all else is guessed afresh."""
    defaults = asdict(ReadOptions())
    chosen = {name: value for name, value in asdict(options).items() if value != defaults[name]}
    for question, own in chosen.get("questions", {}).items():
        chosen["questions"][question] = {name: value for name, value in own.items() if value is not None}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **chosen})


def load_settings(source: Source) -> ReadOptions:
    from pydantic import TypeAdapter, ValidationError  # slow to import, and needed only here

    with naming(source.name):
        try:
            stored = tomllib.loads(source.text(None))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"It is not a settings file: {error}. Save it again from the Data page.") from error
        if (version := stored.pop("format_version", None)) != FORMAT_VERSION:
            newer = isinstance(version, int) and version > FORMAT_VERSION
            remedy = "It was saved by a newer Agreement; upgrade" if newer else "Save it again from the Data page"
            raise InputError(f"A settings file must start with format_version = {FORMAT_VERSION}. {remedy}.")
        try:
            return TypeAdapter(ReadOptions).validate_python(stored)
        except ValidationError as error:
            first = error.errors()[0]
            cause = "There is no such setting" if first["type"] == "unexpected_keyword_argument" else first["msg"]
            place = f"{quote('.'.join(map(str, first['loc'])))}: " if first["loc"] else ""
            raise InputError(f"{place}{cause.removeprefix('Value error, ').rstrip('.')}.") from error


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
