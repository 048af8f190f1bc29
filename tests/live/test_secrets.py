"""The token goes to the address that the user named, and nowhere else."""

import logging
from contextlib import closing

import keyring
import pytest
from keyring.backend import KeyringBackend
from pages_driver import labelled, start, visit, words
from stand_in import LEGACY, PERSONAL, StandIn
from streamlit import config

from agreement.ingest.sources.addresses import cautions_on, server_address
from agreement.project.connections import read_snapshot
from agreement.ui import hosting

SECRET = "5ec2e7"


class Keyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.held = {}

    def get_password(self, service, name):
        return self.held.get((service, name))

    def set_password(self, service, name, password):
        self.held[service, name] = password

    def delete_password(self, service, name):
        del self.held[service, name]


@pytest.fixture
def ring(no_keyring, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", Keyring())
    return keyring.get_keyring().held


@pytest.fixture
def elsewhere():
    with closing(StandIn()) as other:
        yield other


@pytest.mark.parametrize("token", [LEGACY, PERSONAL])
def test_it_is_in_no_file_log_message_or_address(faulty, stand_in, command, tmp_path, monkeypatch, caplog, token):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    said = [faulty.pull("--everything"), faulty.run("push"), faulty.run("report", "--format", "html")]
    command("project", "export", faulty.name, "--workspace", faulty.workspace, "--output", tmp_path / "p.agreement")
    with faulty.project.database.transaction() as sql:
        said.append(read_snapshot(sql, faulty.project.id).export)
    stand_in.fault = lambda request: (400, {"detail": f"{request.headers} {request.body}"})
    said.append(faulty.pull())
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", f"{token}\nX: é")
    said += [faulty.pull(), *(faulty.pull(address=one) for one in (token, f"http://me:{token}@127.0.0.1:1"))]
    files = [path.read_bytes() for path in tmp_path.iterdir()]
    assert SECRET not in repr([said, files, caplog.text, [request.address for request in stand_in.requests]])


@pytest.mark.parametrize("token", [LEGACY, PERSONAL])
@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_it_does_not_follow_a_redirect_to_another_host(faulty, stand_in, elsewhere, monkeypatch, token, status):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    stand_in.fault = lambda request: (status, "", {"Location": elsewhere.address + request.address})
    assert f"redirects to {elsewhere.address}" in faulty.pull()[2]
    assert elsewhere.requests == []


def test_a_redirect_within_the_server_is_followed(faulty, stand_in):
    def moved(request):
        return 308, "", {"Location": request.address.removeprefix("/old")}

    stand_in.fault = lambda request: moved(request) if request.path.startswith("/old") else None
    assert faulty.pull(address=f"{stand_in.address}/old/")[0] == 0


def test_it_does_not_pass_a_proxy_unencrypted(faulty, elsewhere, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", elsewhere.address)
    monkeypatch.setenv("NO_PROXY", "")
    assert (faulty.pull()[0], elsewhere.requests) == (0, [])


def test_an_imported_project_does_not_get_it_until_its_address_is_named(faulty, stand_in, elsewhere, command, tmp_path):
    archive = tmp_path / "p.agreement"
    command("project", "export", faulty.name, "--workspace", faulty.workspace, "--output", archive)
    faulty.workspace, stand_in.requests = tmp_path / "other.sqlite", []
    command("project", "import", archive, "--workspace", faulty.workspace)
    assert all("was imported" in faulty.run(name)[2] for name in ("pull", "push"))
    assert stand_in.requests == []
    with faulty.project.database.transaction() as sql:
        sql.execute("UPDATE connections SET address = ?", [elsewhere.address])
    assert faulty.pulled().run("pull")[0] == 0
    assert elsewhere.requests == []


def test_the_environments_token_is_only_for_the_environments_address(faulty, stand_in, monkeypatch, ring):
    monkeypatch.setenv("LABEL_STUDIO_URL", "https://studio.invalid")
    stand_in.requests = []
    assert ("was not sent" in faulty.pull()[2], stand_in.requests) == (True, [])
    ring["agreement-label-studio", stand_in.address] = LEGACY
    assert faulty.pull()[0] == 0


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("studio.example.com", "https://studio.example.com"),
        ("HTTPS://Studio.example.com:443/", "https://studio.example.com"),
        ("https://example.com/tools/studio/projects/3/data?tab=1&token=x", "https://example.com/tools/studio"),
        ("https://hub.example/user/ana/proxy/8080/projects/3", "https://hub.example/user/ana/proxy/8080"),
        (f"https://{'a1' * 16}-12.elb.example", f"https://{'a1' * 16}-12.elb.example"),
        ("[::1]:8080/api/", "http://[::1]:8080"),
        ("http://10.0.0.2:8080/user/account", "http://10.0.0.2:8080"),
    ],
)
def test_addresses_as_people_paste_them(typed, address):
    assert server_address(typed) == address
    assert bool(cautions_on(address)) == address.startswith("http://10")


def connected(address, token, *, remembers=False):
    app = start()
    labelled(app.text_input, "Address").input(address)
    labelled(app.text_input, "Token").input(token)
    if remembers:
        labelled(app.checkbox, "Remember it in this machine's keyring").check()
    return labelled(app.button, "Connect").click().run()


def test_the_dashboard_keeps_it_in_the_keyring_only_on_request(faulty, stand_in, ring, monkeypatch):
    monkeypatch.delenv("LABEL_STUDIO_API_KEY")
    assert "does not accept the token" in words(connected(stand_in.address, "0" * 40, remembers=True))
    assert ("has 1 project" in words(connected(stand_in.address, LEGACY)), ring) == (True, {})
    app = connected(stand_in.address, LEGACY, remembers=True)
    assert list(ring.values()) == [LEGACY]
    assert "60 new" in words(labelled(app.button, "Pull").click().run())
    assert SECRET not in words(app)
    labelled(app.button, "Forget the token").click().run()
    assert (ring, "Refresh" in [button.label for button in app.button]) == ({}, False)


def test_without_a_keyring_it_says_so_and_goes_on(faulty, stand_in):
    said = words(connected(stand_in.address, LEGACY, remembers=True))
    assert ("no keyring" in said, "has 1 project" in said) == (True, True)


def test_a_token_that_stops_working_is_asked_for_again(faulty, stand_in):
    app = labelled(connected(stand_in.address, LEGACY).button, "Pull").click().run()
    stand_in.fault = lambda request: (401, {"detail": "Invalid token."})
    assert "does not accept the token" in words(labelled(app.button, "Refresh").click().run())
    stand_in.fault = lambda request: None
    app.text_input[0].input(PERSONAL)
    labelled(app.button, "Use this token").click().run()
    assert "No rating" in words(labelled(app.button, "Refresh").click().run())
    assert "Open the task" in str([one.proto for one in visit(app, "disagreements").get("html")])


HOSTED = [
    ("server.address", "0.0.0.0"),
    ("server.address", None),
    ("server.allowedHosts", ["localhost", "agreement.example.com"]),
    ("server.corsAllowedOrigins", ["https://agreement.example.com"]),
    ("server.enableCORS", False),
    ("browser.serverAddress", "agreement.example.com"),
]


def hosted_with(monkeypatch, name, value):
    monkeypatch.setattr(hosting.st, "get_option", lambda key: value if key == name else config.get_option(key))


@pytest.mark.parametrize(("name", "value"), HOSTED)
def test_a_hosted_dashboard_has_connections_off(monkeypatch, name, value):
    hosted_with(monkeypatch, name, value)
    app = start()
    assert "Connections are off" in words(app)
    assert "Address" not in [field.label for field in app.text_input]


@pytest.mark.parametrize("headers", [{"x-forwarded-for": "192.0.2.1"}, {"origin": "https://agreement.example.com"}])
def test_a_visit_through_a_proxy_is_a_hosted_one(monkeypatch, headers):
    assert hosting.may_connect()
    monkeypatch.setattr(type(hosting.st.context), "headers", headers)
    assert not hosting.may_connect()


def test_an_operator_can_turn_them_on_and_visitors_still_do_not_get_the_operators_token(faulty, stand_in, monkeypatch):
    monkeypatch.setenv("AGREEMENT_CONNECTIONS", "off")
    assert "Connections are off" in words(start())
    monkeypatch.setenv("AGREEMENT_CONNECTIONS", "on")
    assert "has 1 project" in words(connected(stand_in.address, ""))
    hosted_with(monkeypatch, *HOSTED[0])
    stand_in.requests = []
    assert ("Give a token too" in words(connected(stand_in.address, "")), stand_in.requests) == (True, [])
    assert "has 1 project" in words(connected(stand_in.address, LEGACY))
