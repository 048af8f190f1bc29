"""Turns away connections from other sites' pages before Streamlit sees them.

Streamlit would refuse them too, but only after asking an outside host for this machine's public address.
"""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK = ("localhost", "127.0.0.1")
_POLICY_VIOLATION = 1008


class OwnPagesOnly:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = scope["type"] == "websocket" and not _is_allowed(Headers(scope=scope))
        handler = WebSocketClose(_POLICY_VIOLATION) if is_refused else self._app
        await handler(scope, receive, send)


def _is_allowed(headers: Headers) -> bool:
    """These are the cases that Streamlit accepts without a lookup. Whoever hosts the dashboard may add origins."""
    if "origin" not in headers or not st.get_option("server.enableCORS"):
        return True
    configured = [*st.get_option("server.corsAllowedOrigins"), st.get_option("browser.serverAddress")]
    try:
        origin = urlsplit(headers["origin"])
        allowed = [urlsplit(name if "://" in name else f"//{name}").hostname for name in (*_LOOPBACK, *configured)]
    except ValueError:
        return False
    return origin.netloc == headers.get("host") or (origin.hostname is not None and origin.hostname in allowed)
