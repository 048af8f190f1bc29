"""Labels as someone typed them in terms or on a sheet, matched to the delivery's."""

from collections.abc import Iterable, Sequence

from agreement.readers.labels import as_number, is_number, label_key
from agreement.study import Study


def as_delivered(typed: Iterable[str], study: Study) -> list[str]:
    return respelled(typed, study.labels)


def respelled(typed: Iterable[str], known: Sequence[str]) -> list[str]:
    """Each in the spelling of the one known label that it can mean, or else as typed."""
    exact = set(known)
    loose: dict[object, str | None] = {}
    for label in known:
        loose[_key(label)] = None if _key(label) in loose else label
    return [label if label in exact else loose.get(_key(label)) or label for label in typed]


def _key(label: str) -> object:
    # A spreadsheet saves +1, 01 and 1.0 alike.
    return as_number(label) if is_number(label) else label_key(label)
