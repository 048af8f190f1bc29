"""The tools that can be connected. A new one is a module whose `connect` gives a `LiveTool`, and an entry here."""

from dataclasses import dataclass
from importlib import import_module

from agreement.core.errors import InputError
from agreement.core.phrases import listing
from agreement.ingest.sources.live import LiveTool


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    title: str
    # The environment's variables for the token, and for the one address that it is meant for.
    token_variable: str
    address_variable: str
    where_the_token_is: str
    # It is imported only when needed, since httpx would slow the start of every command.
    module: str

    def connect(self, address: str, token: str) -> LiveTool:
        connected: LiveTool = import_module(self.module).connect(address, token)
        return connected


LABEL_STUDIO = Tool(
    name="label-studio",
    title="Label Studio",
    token_variable="LABEL_STUDIO_API_KEY",
    address_variable="LABEL_STUDIO_URL",
    where_the_token_is="Label Studio gives one under Account & Settings.",
    module="agreement.ingest.sources.label_studio.tool",
)
TOOLS = {tool.name: tool for tool in (LABEL_STUDIO,)}


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise InputError(f"The tools that can be connected are: {listing(TOOLS)}. Name one before the address.")
    return TOOLS[name]
