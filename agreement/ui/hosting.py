"""Whether the dashboard is its starter's own, and whether it may connect to other servers."""

import os
from urllib.parse import urlsplit

import streamlit as st

from agreement.ingest.sources.addresses import is_loopback

SWITCH = "AGREEMENT_CONNECTIONS"
_ADDED_BY_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def is_own() -> bool:
    """It is set up for this machine alone, and so is this visit. Any sign of others makes it a hosted one."""
    headers = st.context.headers
    if any(name in headers for name in _ADDED_BY_PROXIES) or not st.get_option("server.enableCORS"):
        return False
    places = [
        st.get_option("server.address") or "0.0.0.0",
        st.get_option("browser.serverAddress"),
        *(st.get_option("server.allowedHosts") or ["*"]),
        *st.get_option("server.corsAllowedOrigins"),
        *(headers[name] for name in ("host", "origin") if name in headers),
    ]
    return all(map(_is_local, places))


def may_connect() -> bool:
    """A hosted one would let any visitor make requests from inside the host's network."""
    setting = os.environ.get(SWITCH, "").strip().lower()
    return setting == "on" if setting else is_own()


def _is_local(place: str) -> bool:
    try:
        return is_loopback(place) or is_loopback(urlsplit(place if "://" in place else f"//{place}").hostname or "")
    except ValueError:
        return False
