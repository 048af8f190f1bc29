"""The dashboard on a large export, timed in Chromium."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

_CLICKS = {
    "Classes": (),
    "Confusion": (),
    "Disagreements": (),
    "Causes": (),
    "Decide": ("Final labels",),
    "Annotators": ("One annotator", "Pairs"),
    **dict.fromkeys(("Gold", "Trends", "Acceptance", "Judges", "Planner", "Data", "Overview"), ()),
}
# Counts the runs that have ended, so that a wait cannot slip through before the next has begun.
_WATCH = """() => {
    const app = document.querySelector("[data-testid=stApp]");
    window.runs = 0;
    new MutationObserver(() => { window.runs += app.dataset.testScriptState == "notRunning" })
        .observe(app, {attributeFilter: ["data-test-script-state"]});
}"""


@contextmanager
def dashboard(folder: Path) -> Iterator[tuple[Page, int]]:
    """A page on a new server with a workspace, and the server's process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "agreement",
        "--no-browser",
        f"--port={port}",
        f"--workspace={folder / f'{port}.sqlite'}",
    ]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while server.poll() is None and not _answers(port):
            time.sleep(0.1)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            page = browser.new_page(viewport={"width": 1366, "height": 1100})
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_text("Or try an example").wait_for()
            page.wait_for_timeout(4000)  # as if choosing a file
            page.evaluate(_WATCH)
            yield page, server.pid
    finally:
        server.kill()


def _answers(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def _timed(page: Page, action: Callable[[], object], until: str = "", pause: int = 700) -> float:
    page.wait_for_timeout(pause)
    before, start = page.evaluate("runs"), time.perf_counter()
    action()
    page.wait_for_function(f"runs > {before}", timeout=120_000)
    if until:
        page.get_by_text(until).first.wait_for(timeout=120_000)
        page.locator("[data-test-script-state=notRunning]").wait_for(timeout=120_000)
    seconds = time.perf_counter() - start
    assert not page.get_by_test_id("stException").count()
    return seconds


def _upload(page: Page, export: Path) -> float:
    return _timed(page, lambda: page.locator("input[type=file]").first.set_input_files(export), f"Read “{export.name}”")


def clicks(export: Path) -> dict[str, float]:
    """Seconds until each step has been worked out and sent."""
    with dashboard(export.parent) as (page, _):
        seconds = {"upload to Overview": _upload(page, export)}
        seconds["upload to Overview"] += _timed(
            page, page.get_by_role("button", name="See the results").click, "Findings", pause=0
        )
        for title, tabs in _CLICKS.items():
            seconds[title] = _timed(page, page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click)
            seconds |= {tab: _timed(page, page.get_by_role("tab", name=tab).click) for tab in tabs}
        page.get_by_role("combobox", name="Annotators").click()
        for place in range(2):
            seconds[f"filter {place + 1}"] = _timed(page, page.get_by_role("option").nth(place + 1).click)
        return seconds


def memory_over_uploads(export: Path, uploads: int = 20) -> list[float]:
    """The server's gigabytes after each different upload has been measured."""
    sizes, data = [], export.read_bytes()
    with dashboard(export.parent) as (page, server):
        menu = page.get_by_test_id("stSidebarNav")
        for number in range(uploads):
            other = export.with_name(f"upload-{number}.csv")
            other.write_bytes(data + f"extra_{number},annotator_0,label_0\n".encode())
            _upload(page, other)
            other.unlink()
            for title in ("Overview", "Data"):
                _timed(page, menu.get_by_text(title, exact=True).click)
            sizes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server)])) * 1024 / 1e9)
    return sizes
