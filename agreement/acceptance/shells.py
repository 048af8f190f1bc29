"""One command, as each shell must be given it."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import Literal

Shell = Literal["posix", "powershell", "cmd"]
SHELL_TITLES: dict[Shell, str] = {"posix": "Linux and macOS", "powershell": "PowerShell", "cmd": "Command Prompt"}
# Both Windows shells pass these on as they are.
_BARE = re.compile(r"--[a-z-]+|[A-Za-z0-9_][A-Za-z0-9_./\\:=-]*")
# PowerShell takes the typographic single quotes for quotes too.
_SINGLE_QUOTE = re.compile("['\u2018-\u201b]")


def command_line(words: Sequence[str], shell: Shell) -> str:
    return " ".join(map(_QUOTING[shell], words))


def _for_powershell(word: str) -> str:
    return word if _BARE.fullmatch(word) else "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"


def _for_cmd(word: str) -> str:
    """A percent sign names a variable even between quotes, so it stands outside them behind a caret."""
    if _BARE.fullmatch(word):
        return word
    return "^%".join(part and _double_quoted(part) for part in word.split("%")) or '""'


def _double_quoted(text: str) -> str:
    """Backslashes escape only before a quote. A doubled quote, unlike an escaped one, keeps cmd inside the quotes."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'


_QUOTING: dict[Shell, Callable[[str], str]] = {"posix": shlex.quote, "powershell": _for_powershell, "cmd": _for_cmd}
