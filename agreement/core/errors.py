"""The one exception that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file or option cannot be used. The message is written for the person who supplied it."""


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Says where an `InputError` arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
