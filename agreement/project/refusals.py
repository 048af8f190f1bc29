"""Refusals of an export that have a remedy, which the dashboard offers as a button."""

from agreement.core.errors import InputError


class UntidyLabelsError(InputError):
    """The export would fit once the project's labels were renamed or reordered."""


class OtherItemsError(InputError):
    """The export's ids are missing, or seem to stand for other items than the project's do."""

    may_be_the_same = False


class OtherRatingsError(OtherItemsError):
    """There is no content to go by, and many ratings differ."""

    may_be_the_same = True
