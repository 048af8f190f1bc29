"""A real server and a real Chromium. Without a browser these tests skip, unless CI requires them."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("AGREEMENT_REQUIRE_BROWSER") else pytest.skip
        give_up("the browser tests need Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture(scope="session")
def serve(browser, tmp_path_factory):
    @contextmanager
    def run(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        arguments = arguments if "--workspace" in arguments else (*arguments, "--no-workspace")
        command = [sys.executable, "-m", "agreement", *map(str, arguments), "--port", str(port), "--no-browser"]
        server = subprocess.Popen(command, cwd=tmp_path_factory.mktemp("elsewhere"))
        try:
            while not _answers(port):
                assert server.poll() is None, "the server stopped"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            server.wait()

    return run


def _answers(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def address(serve):
    with serve() as address:
        yield address


class Visitor:
    def __init__(self, page):
        self.page = page
        self.main = page.get_by_test_id("stMain")
        self.requests = []
        page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        self.page.wait_for_timeout(400)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    def open(self, address):
        self.page.goto(address)
        expect(self.page.locator("h1")).to_be_visible()
        self.settle()
        return self

    def upload(self, *paths, then):
        self.page.locator("input[type=file]").first.set_input_files(paths)
        self.sees(then)

    def sees(self, text):
        expect(self.main).to_contain_text(text)
        self.settle()

    def visit(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        expect(self.page.locator("h1")).to_have_text(title)
        self.settle()

    def choose(self, label, *options):
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.settle()  # a list that opens while the page still moves closes again
        box.click()
        for option in options:
            self.page.get_by_role("option", name=option, exact=True).click()
            self.settle()
        self.page.locator("h1").click()

    def click_cell(self, row, column, size):
        """Clicks well off the cell's centre, as people do."""
        plot = self.page.locator(".nsewdrag").first
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        x, y = box["x"] + box["width"] * (column + 0.8) / size, box["y"] + box["height"] * (row + 0.25) / size
        self.page.mouse.move(x, y)
        self.page.wait_for_timeout(200)
        self.page.mouse.click(x, y)

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).first.click()
        return started.value.path()

    def export(self, label):
        self.page.locator(".st-key-export").get_by_role("button").first.click()
        path = self.download(label)
        self.page.keyboard.press("Escape")
        self.settle()
        return path


@pytest.fixture
def visitor(browser):
    page = browser.new_page(viewport={"width": 1366, "height": 1100})
    visitor = Visitor(page)
    yield visitor
    origin = "/".join(page.url.split("/")[:3]) + "/"
    page.close()
    assert [url for url in visitor.requests if not url.startswith((origin, "data:", "blob:"))] == []
    assert not [url for url in visitor.requests if "beacon" in url], "text from the data made the page fetch something"
