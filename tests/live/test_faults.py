"""Each fault gets a message that names its cause, and leaves the project as it was."""

import socket
import ssl
import time
from contextlib import closing
from datetime import timedelta
from email.utils import formatdate

import pytest
import trustme
from helpers import ratings_of
from stand_in import DIE, DIE_MIDWAY, LEGACY, StandIn, replay

from agreement.ingest.sources import server
from agreement.ingest.sources.label_studio import mirror
from benchmarks import live_projects
from benchmarks.label_studio_server import Owner

LOGIN_PAGE = '<!doctype html><title>Sign in</title><form><input type="password"></form>'


def on(path, *replies, method="GET", page=None):
    """A fault that gives these replies in turn, and the last of them for ever."""
    waiting = list(replies)

    def fault(request):
        if path in request.path and method in (None, request.method) and page in (None, request.query.get("page")):
            return waiting.pop(0) if waiting[1:] else waiting[0]
        return None

    return fault


def refusal(project, **how):
    before = project.workspace.read_bytes()
    status, output, notes = project.pull("--everything", **how)
    assert (status, output, "Traceback" in notes) == (2, "", False)
    assert project.workspace.read_bytes() == before
    return notes


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (on("", (200, LOGIN_PAGE), method=None), "login page"),
        (on("/api/tasks", (200, LOGIN_PAGE), page="2"), "login page"),
        (on("", (401, LOGIN_PAGE), method=None), "login page"),
        (on("/api/projects", (302, "", {"Location": "/user/login/?next=/api"})), "login page"),
        (on("", (200, "<h1>It works!</h1>"), method=None), "in place of JSON"),
        (on("/api/projects", (404, "<h1>Not found</h1>")), "Check the address"),
        (on("/api/token", (404, "<h1>Not found</h1>"), method="POST"), "only a legacy token"),
        (on("", (200, {"hello": "world"}), method=None), "does not answer as Label Studio does"),
        (on("/api/tasks", (200, {"tasks": [{"id": 1, "data": 3}], "total": 1})), "another shape"),
        (on("/api/users", (403, {"detail": "No."})), "no permission to list the users"),
        (on("/api/tasks", (403, {"detail": "No."})), "no permission to read the tasks"),
        (on("/api/tasks", (403, "<h1>Forbidden</h1>")), "no permission to read the tasks"),
        (on("/api/projects", replay("legacy tokens off")), "legacy tokens switched off"),
        (on("/api/tasks", replay("expired token")), "does not accept the token"),
        (on("/api/tasks", DIE, page="2"), "connection was lost"),
        (on("/api/tasks", DIE_MIDWAY, page="3"), "connection was lost"),
        (on("/api/tasks", (200, '{"tasks": [{"id"'), page="2"), "breaks off"),
        (on("/api/tasks", (502, "Bad gateway"), page="2"), "failing or down (HTTP 502)"),
        (on("/api/tasks", (429, "")), "busy"),
        (on("/api/tasks", (503, "", {"Retry-After": "3600"})), "3,600 seconds"),
        (on("/api/projects", (307, "", {"Location": "/api/projects/1/"})), "redirects without end"),
    ],
)
def test_a_fault_is_named(faulty, stand_in, monkeypatch, fault, cause):
    monkeypatch.setattr(mirror, "TASKS_A_PAGE", 7)
    stand_in.tasks[1]["annotations"].pop()
    stand_in.fault, asked = fault, len(stand_in.requests)
    assert cause in refusal(faulty)
    assert len(stand_in.requests) - asked < 15


def test_a_first_pull_that_fails_makes_no_project(faulty, stand_in):
    faulty.name, stand_in.fault = "New", on("/api/tasks", DIE)
    assert "connection was lost" in refusal(faulty)
    assert faulty.project.saved is None


def test_wrong_addresses(faulty, stand_in, monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert "Cannot connect" in refusal(faulty, address=f"127.0.0.1:{held.getsockname()[1]}")
    assert "write http://" in refusal(faulty, address=stand_in.address.replace("http", "https"))
    for nonsense in ("ftp://example", "http://", "http://[", "label studio", "http://a:port", "http://a..b"):
        assert "not a server's address" in refusal(faulty, address=nonsense)

    def no_such_host(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", no_such_host)
    assert "was not found" in refusal(faulty, address="http://studio.invalid")


def test_a_silent_server_is_given_up_on(faulty, stand_in, monkeypatch):
    monkeypatch.setattr(server, "READ_SECONDS", 0.2)
    stand_in.fault = lambda request: (time.sleep(1) or DIE) if "tasks" in request.path else None
    assert "did not answer in time" in refusal(faulty)


def test_a_certificate_must_be_trusted(make, pauses, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with closing(StandIn()) as plain, closing(StandIn(tls)) as secure:
        owner = Owner(plain.address, LEGACY)
        owner.personal_token = LEGACY
        project = make(owner, *live_projects.choices(owner.team(), 5)).pulled()
        secure.projects, secure.tasks = plain.projects, plain.tasks
        assert "certificate of" in refusal(project, address=secure.address)
        assert (secure.requests, pauses) == ([], [])
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert project.pull(address=secure.address)[0] == 0
    assert project.project.connection.remote.address == secure.address


@pytest.mark.parametrize(
    ("headers", "slept"),
    [({}, 0.5), ({"Retry-After": "7"}, 7), ({"Retry-After": "soon"}, 0.5), ({"Retry-After": "-3"}, 0.5)],
)
def test_a_read_is_tried_again_after_the_pause_that_is_asked_for(faulty, stand_in, pauses, headers, slept):
    stand_in.fault = on("/api/tasks", (429, "", headers), (503, ""), DIE, None)
    assert faulty.pull()[0] == 0
    assert pauses == [slept, 1, 2]


def test_a_pause_may_be_given_as_a_date(faulty, stand_in, pauses):
    stand_in.fault = on("/api/tasks", (503, "", {"Retry-After": formatdate(time.time() + 100, usegmt=True)}), None)
    assert faulty.pull()[0] == 0
    assert 60 < pauses[0] <= 100


def test_a_token_that_expires_mid_pull_is_renewed(faulty, stand_in, monkeypatch):
    monkeypatch.setattr(mirror, "TASKS_A_PAGE", 7)
    expiries = {"2", "3"}

    def expire(request):
        if request.query.get("page") in expiries:
            expiries.remove(request.query["page"])
            stand_in.bearers.clear()

    stand_in.fault, stand_in.requests = expire, []
    assert "60 ratings" in faulty.pull("--everything")[1]
    assert sum("token" in request.path for request in stand_in.requests) == 3


@pytest.mark.parametrize("fault", [DIE_MIDWAY, DIE, (503, ""), (500, "")])
def test_a_write_is_not_sent_twice_and_the_next_push_finishes(faulty, stand_in, fault):
    for item in "123":
        faulty.queue().decide(item, "neutral", "")
    stand_in.fault, stand_in.requests = on("/annotations", None, fault, method="POST"), []
    status, _, notes = faulty.run("push", "--ground-truth", "--yes")
    assert (status, "Of 3 annotations, 1 had been written" in notes) == (2, True)
    assert sum("/annotations" in request.path for request in stand_in.requests) == 2
    stand_in.fault = lambda request: None
    faulty.push("--ground-truth", "--yes")
    assert [len(stand_in.tasks[id]["annotations"]) for id in (1, 2, 3, 4)] == [4, 4, 4, 3]


def test_a_write_that_was_turned_away_is_sent_again(faulty, stand_in, pauses):
    stand_in.fault = on("/views", (429, "", {"Retry-After": "3"}), replay("expired token"), None, method="POST")
    faulty.push()
    assert (len(stand_in.views), pauses) == (1, [3])


def test_another_project_under_the_same_id_is_refused(faulty, stand_in):
    stand_in.projects[1]["created_at"] = "2030-01-01T00:00:00Z"
    assert "not the one that was pulled before" in refusal(faulty)


def test_a_project_past_the_limit_is_refused_before_its_tasks_are_fetched(faulty, stand_in, monkeypatch):
    monkeypatch.setattr(mirror, "MOST_TASKS", 19)
    stand_in.requests = []
    assert "the limit is 19" in refusal(faulty)
    assert not any("tasks" in request.path for request in stand_in.requests)


def test_tasks_that_the_account_cannot_see_are_pointed_out(faulty, stand_in):
    before = ratings_of(faulty.project.study())
    counted = stand_in.get_api_projects_n(None, 1)[1] | {"task_number": 25}
    stand_in.fault = on("/api/projects/1", (200, counted))
    assert "counts 25 tasks and gave 20" in faulty.pull()[2]
    assert ratings_of(faulty.project.study()) == before
    assert "counts 25 tasks" in " ".join(faulty.project.study().warnings)


def test_tasks_that_have_gone_out_of_sight_are_not_taken_as_deleted(faulty, stand_in, monkeypatch):
    monkeypatch.setattr(mirror, "_TRUSTED_FOR", timedelta(0))
    faulty.queue().decide("20", "neutral", "")
    counted = stand_in.get_api_projects_n(None, 1)[1]
    del stand_in.tasks[20]
    stand_in.fault = lambda request: (200, counted) if request.path == "/api/projects/1/" else None
    assert "would be taken as deleted" in faulty.pull()[2]
    assert list(faulty.queue().decisions) == ["20"]
    assert faulty.pull("--everything")[0] == 0


def test_a_push_that_is_refused_gives_no_answer_away(faulty, stand_in):
    faulty.queue().decide("1", "neutral", "")
    stand_in.fault = on("/api/tasks/1/annotations", (403, {"detail": "No."}), method="POST")
    assert faulty.run("push", "--ground-truth", "--yes")[0] == 2
    session = faulty.session()
    assert not session.calibration(faulty.queue()).seen.by("ana")
    stand_in.fault = lambda request: None
    faulty.push("--ground-truth", "--yes")
    assert session.calibration(faulty.queue()).seen.by("ana") == {"1"}


def test_a_missing_file_of_certificates_is_named(faulty, stand_in, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    assert "SSL_CERT_FILE" in faulty.pull(address=stand_in.address.replace("http", "https"))[2]
