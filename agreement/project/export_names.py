"""Exports and vendors, by the names that users type."""

from collections.abc import Sequence

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.values.labels import respelled
from agreement.project.exports import SavedExport
from agreement.project.saved_projects import tidy_name


def export_meant_by(given: str, exports: Sequence[SavedExport]) -> SavedExport:
    meant = [
        one for one in exports if given in (one.name, str(one.date)) or (len(given) >= 6 and one.id.startswith(given))
    ]
    if len(meant) == 1:
        return meant[0]
    choices = "; ".join(f"{one.id[:8]} is {quote(one.name)} of {one.date}" for one in meant or exports[-12:])
    problem = "Several exports go by" if meant else "No export goes by"
    raise InputError(f"{problem} {quote(given)}. Name one by its id: {choices or 'there are none'}.")


def spelled_vendor(name: str, exports: Sequence[SavedExport]) -> str:
    if not name.strip():
        return ""
    return respelled([tidy_name(name, "vendor")], [*{one.vendor for one in exports}])[0]
