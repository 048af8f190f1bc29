"""UTF-8 that was taken for Windows-1252, as in `âœ“` for `✓`.

Version 0.1.0 read some files so, and what users stored then is still spelled that way.
"""

from collections.abc import Iterable


def garbled(text: str) -> str:
    """The text itself if Windows-1252 lacks one of its bytes, since it was then read rightly."""
    try:
        return text.encode().decode("windows-1252")
    except UnicodeError:
        return text


def ungarbled(text: str) -> str:
    """The text itself unless the whole of it is garbled."""
    if text.isascii():
        return text
    try:
        return text.encode("windows-1252").decode().removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeError:
        return text


def meant_by(stored: Iterable[str], current: Iterable[str]) -> dict[str, str]:
    """For each stored text that is a current one garbled, that current one."""
    if not (suspects := {text for text in stored if not text.isascii()}):
        return {}
    known = {text for text in current if not text.isascii()}
    # Some garbled characters end in a no-break space, which was then trimmed or made a plain one.
    by_garbling = {"".join(garbled(text).split()): text for text in known}
    return {text: meant for text in suspects - known if (meant := by_garbling.get("".join(text.split())))}
