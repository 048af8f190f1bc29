"""The names of YOLO's classes: a line for each, or the `names` of a data.yaml."""

import re

from agreement.core.errors import InputError

_NAME = r"""'(?:[^']|'')*'|"[^"]*"|[^\s,'"\[\]{}#][^,\[\]{}#\n]*"""
_ENTRY = re.compile(rf"""(?:-\s+|['"]?(\d{{1,9}})['"]?\s*:\s*)?({_NAME})""")
# The rest of the line of `names:`, and the lines under it that are indented, blank, comments or members of a list.
_NAMES = re.compile(r"(?m)^names\s*:(.*(?:\n(?:[ \t#\]}-].*|$))*)")
_COMMENT = re.compile(r"(?m)(^|\s)#.*$")


def classes_in(name: str, content: str) -> dict[int, str]:
    lines = content.rstrip().splitlines()
    if not name.lower().endswith((".yaml", ".yml")):
        return dict(enumerate(line.strip() for line in lines))
    names = _NAMES.search("\n".join(lines))
    entries = _ENTRY.findall(_COMMENT.sub("", names[1])) if names else []
    if not entries:
        raise InputError("It lists no classes under “names”. List them there, or remove the file.")
    return {int(number or position): _unquoted(text.strip()) for position, (number, text) in enumerate(entries)}


def _unquoted(text: str) -> str:
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    return text.strip('"')
