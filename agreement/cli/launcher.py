"""Starts the dashboard on loopback, from a checkout or an installed wheel."""

import socket
import time
import webbrowser
from pathlib import Path

from streamlit.web import cli as streamlit_cli

from agreement.cli.inputs import Input
from agreement.cli.output import note, progress
from agreement.core.errors import InputError
from agreement.core.machine import in_background
from agreement.project import startup
from agreement.project.database import Database

_HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8600)


def launch(source: Input, port: int | None, open_browser: bool, workspace: Path | None) -> None:
    files, reading = source.files, source.reading
    if files:
        # A file that cannot be opened is refused here. One that only needs mapping can be put right on the page.
        with progress("Opening"):
            source.open()
        startup.request(files, reading)
    elif reading:
        raise InputError(f"`{next(iter(reading))}` says how to read a file, and none is named. Name one before it.")
    elif source.project:
        source.project.require()
        startup.request_project(source.project.id, source.period)
    port = _free_port([port] if port else list(_USUAL_PORTS))
    if workspace:
        Database(workspace).close()
        startup.keep_in(workspace)
    note(f"Your work is kept in {workspace}." if workspace else "Nothing is stored.")
    if open_browser:
        in_background(lambda: _open_when_ready(port))
    # Flags outrank the environment, so these hold whatever it says.
    flags = [f"--server.address={_HOST}", f"--server.port={port}", "--server.headless=true"]
    streamlit_cli.main(["run", str(_entry_point()), *flags])


def _entry_point() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _free_port(ports: list[int]) -> int:
    for port in ports:
        try:
            socket.create_server((_HOST, port)).close()
        except OSError:
            continue
        return port
    raise InputError(f"Port {ports[0]} is in use or not allowed. Choose another with --port.")


def _open_when_ready(port: int) -> None:
    while True:
        try:
            socket.create_connection((_HOST, port)).close()
        except OSError:
            time.sleep(0.2)
        else:
            webbrowser.open(f"http://{_HOST}:{port}")
            return
