"""The one exception that bad input raises."""


class InputError(ValueError):
    """A file or option cannot be used. The message is written for the person who supplied it."""
