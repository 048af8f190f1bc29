"""The one exception that bad input raises."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from agreement.core.phrases import quoted


class InputError(ValueError):
    """A file or option cannot be used. The message is written for the person who supplied it."""


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Says where an `InputError` arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def codes_of(names: Collection[str], known: tuple[str, ...], noun: str) -> list[int]:
    """The position of each name among `known`."""
    if unknown := [str(name) for name in names if name not in known]:
        raise InputError(f"There is no {noun} {quoted(unknown)}. There are: {quoted(known, 12) or 'none'}.")
    return [known.index(name) for name in names]
