"""The server asks nobody outside for anything. The lookups are replaced by mocks, so no test can either."""

import asyncio
import importlib.metadata
import tomllib
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from helpers import ROOT
from packaging.requirements import Requirement
from streamlit import net_util
from streamlit.web import cli as streamlit_cli
from streamlit.web.server.server_util import is_url_from_allowed_origins

import app
from agreement.ui.origins import OwnPagesOnly


@pytest.fixture
def lookup(monkeypatch):
    mock = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_external_ip", mock)
    monkeypatch.setattr(net_util, "get_internal_ip", mock)
    return mock


def connect(origin):
    """What a WebSocket handshake is answered with, where the application behind checks the origin as Streamlit does."""
    sent = []

    async def streamlit(scope, receive, send):
        is_allowed = origin == "http://127.0.0.1:8501" or is_url_from_allowed_origins(origin)
        await send({"type": "websocket.accept" if is_allowed else "websocket.close"})

    async def send(message):
        sent.append(message["type"])

    scope = {"type": "websocket", "headers": [(b"host", b"127.0.0.1:8501"), (b"origin", origin.encode())]}
    # Playwright leaves its event loop running on this thread once a browser test has run.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, OwnPagesOnly(streamlit)(scope, None, send)).result()
    return sent


def test_streamlit_alone_would_look_up_the_address(lookup):
    assert not is_url_from_allowed_origins("https://elsewhere.example")
    assert lookup.called


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://localhost.example", "null", "http://[", ""])
def test_a_foreign_origin_is_refused_without_a_lookup(lookup, origin):
    assert connect(origin) == ["websocket.close"]
    assert not lookup.called


@pytest.mark.parametrize("origin", ["http://127.0.0.1:8501", "http://localhost:8501"])
def test_the_dashboards_own_pages_connect(lookup, origin):
    assert connect(origin) == ["websocket.accept"]
    assert not lookup.called


def test_the_dashboard_has_the_guard():
    assert [middleware.cls for middleware in app.app._user_middleware] == [OwnPagesOnly]


def test_every_start_is_headless(command, monkeypatch):
    assert tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())["server"]["headless"]
    started = Mock()
    monkeypatch.setattr(streamlit_cli, "main", started)
    command("--no-browser", "--no-workspace")
    assert "--server.headless=true" in started.call_args.args[0]


def test_streamlit_is_capped_at_the_release_that_is_tested():
    """A few of its private modules are in use, and its way of checking origins is relied on."""
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (streamlit,) = (one for one in map(Requirement, declared) if one.name == "streamlit")
    major, minor, *_ = (installed := importlib.metadata.version("streamlit")).split(".")
    assert installed in streamlit.specifier
    assert f"{major}.{int(minor) + 1}" not in streamlit.specifier
