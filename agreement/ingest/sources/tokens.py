"""Where a server's token is kept: in the environment, or in the system's keyring under the server's address."""

import os
import re
from contextlib import suppress

from agreement.core.errors import InputError
from agreement.ingest.sources.addresses import server_address
from agreement.ingest.sources.live import TokenError
from agreement.ingest.sources.live_tools import Tool

# People copy it together with the word before it in a header, or with its quotes.
_TOKEN = re.compile(r"""(?i)\s*["']?(?:(?:token|bearer)\s+)?([\w.~+/=-]+)["']?\s*""", re.ASCII)


def tidy_token(typed: str) -> str:
    """Anything else in a header would be refused by the HTTP library, in an error that repeats it."""
    if match := _TOKEN.fullmatch(typed):
        return match[1]
    raise TokenError("The token is empty, or has a space or another character that no token has. Copy it again.")


def in_environment(tool: Tool, address: str) -> str | None:
    meant_for = os.environ.get(tool.address_variable, "").strip()
    if meant_for and server_address(meant_for) != address:
        return None
    return os.environ.get(tool.token_variable, "").strip() or None


def in_keyring(tool: Tool, address: str) -> str | None:
    import keyring  # slow to import

    # Each system's keyring fails in its own ways, and a server often has none.
    with suppress(Exception):
        return keyring.get_password(_service(tool), address)
    return None


def remember(tool: Tool, address: str, token: str) -> None:
    import keyring

    try:
        keyring.set_password(_service(tool), address, tidy_token(token))
    except Exception:
        raise InputError(
            "This machine has no keyring that can be used, so the token is kept only until you reload. "
            f"To be spared typing it, set {tool.token_variable} before you start Agreement."
        ) from None


def forget(tool: Tool, address: str) -> None:
    import keyring

    try:
        if in_keyring(tool, address):
            keyring.delete_password(_service(tool), address)
    except Exception:
        raise InputError(f"The keyring would not delete the token. Remove “{_service(tool)}” from it.") from None


def for_a_command(tool: Tool, address: str) -> str:
    if token := in_environment(tool, address) or in_keyring(tool, address):
        return token
    if os.environ.get(tool.token_variable, "").strip():
        raise TokenError(f"The token in {tool.token_variable} was not sent: {tool.address_variable} is not {address}.")
    raise TokenError(f"There is no token for {address}. Set {tool.token_variable}. {tool.where_the_token_is}")


def _service(tool: Tool) -> str:
    return f"agreement-{tool.name}"
