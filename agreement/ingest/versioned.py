"""Versioned TOML files, checked so that an error names its key."""

import tomllib
from typing import Any, TypeVar

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.sources.source import Source

_Stored = TypeVar("_Stored")
_CAUSES = {
    "unexpected_keyword_argument": "There is no such setting",
    "extra_forbidden": "There is no such key",
    "missing": "It is needed, and missing",
    "model_type": "It must be a section, with its name in square brackets",
    "float_type": "It must be a number, without quotes or a percent sign",
    "int_type": "It must be a whole number, without quotes",
    "tuple_type": "It must be a list in square brackets",
}


def toml_table(source: Source, kind: str, remedy: str, encoding: str | None = None) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text(encoding))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"It is not a {kind} file: {error}. {remedy}.") from error


def check_version(version: object, current: int, kind: str, remedy: str) -> None:
    if version != current or isinstance(version, bool):
        newer = isinstance(version, int) and version > current
        remedy = "It was saved by a newer Agreement; upgrade" if newer else remedy
        raise InputError(f"A {kind} file must start with format_version = {current}. {remedy}.")


def validated(kind: type[_Stored], table: object) -> _Stored:
    from pydantic import TypeAdapter, ValidationError  # slow to import, and most runs read no such file

    try:
        return TypeAdapter(kind).validate_python(table)
    except ValidationError as error:
        # A misspelt key also leaves the real one missing, and the misspelling is the cause.
        first = min(error.errors(), key=lambda one: one["type"] == "missing")
        cause = _CAUSES.get(first["type"], first["msg"]).removeprefix("Value error, ").rstrip(".")
        place = f"{quote('.'.join(map(str, first['loc'])))}: " if first["loc"] else ""
        raise InputError(f"{place}{cause}.") from error
