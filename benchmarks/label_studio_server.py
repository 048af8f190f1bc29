"""A real Label Studio on loopback, with its telemetry off, and synthetic projects in it."""

import os
import secrets
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

OWNER, TEAM = "lead@example.com", ("ana@example.com", "bo@example.com", "cy@example.com")
_SILENT = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
_PATIENCE_SECONDS = 900


class Owner:
    """Does through the API what the people in a project would do."""

    def __init__(self, address: str, token: str, password: str = "") -> None:
        self.address, self.token, self.password = address, token, password
        headers = {"Authorization": f"Token {token}"}
        self.client = httpx.Client(base_url=address, headers=headers, timeout=_PATIENCE_SECONDS, trust_env=False)

    def call(self, method: str, path: str, body: object = None) -> Any:
        response = self.client.request(method, path, json=body).raise_for_status()
        return response.json() if response.content else None

    def team(self) -> list[int]:
        ids = {user["email"]: user["id"] for user in self.call("GET", "/api/users/")}
        return [ids[email] for email in TEAM]

    def create(self, config: str, tasks: list[dict[str, Any]]) -> int:
        settings = {"title": f"Synthetic {secrets.token_hex(3)}", "label_config": config, "maximum_annotations": 3}
        project: int = self.call("POST", "/api/projects/", settings)["id"]
        if tasks:
            self.call("POST", f"/api/projects/{project}/import", tasks)
        return project

    def export(self, project: int, form: str = "JSON") -> bytes:
        return self.client.get(f"/api/projects/{project}/export?exportType={form}").raise_for_status().content


@contextmanager
def running(executable: Path) -> Iterator[Owner]:
    """The first start takes about two minutes, since it builds a database."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    owner = Owner(f"http://127.0.0.1:{port}", secrets.token_hex(20), secrets.token_urlsafe(16))
    account = {
        "LABEL_STUDIO_USERNAME": OWNER,
        "LABEL_STUDIO_PASSWORD": owner.password,
        "LABEL_STUDIO_USER_TOKEN": owner.token,
    }
    flags = ["--no-browser", "--enable-legacy-api-token", "--internal-host", "127.0.0.1", "--port", str(port)]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        environment = {**os.environ, **_SILENT, **account, "LABEL_STUDIO_BASE_DATA_DIR": folder}
        server = subprocess.Popen([executable.absolute(), "start", *flags], env=environment, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not _listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"Label Studio did not start:\n{Path(log.name).read_text()[-2000:]}")
                time.sleep(1)
            for email in TEAM:
                owner.call("POST", "/api/users/", {"email": email, "username": email.partition("@")[0]})
            yield owner
        finally:
            server.kill()
            server.wait()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
