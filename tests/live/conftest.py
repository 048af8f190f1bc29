"""`owner` is on a real Label Studio under `make test-live`, and otherwise on the stand-in."""

import os
from contextlib import closing
from pathlib import Path

import keyring
import pytest
from keyring.backends import fail
from pulled import Pulled
from stand_in import LEGACY, PERSONAL, StandIn

from agreement.ingest.sources import server
from benchmarks import live_projects
from benchmarks.label_studio_server import Owner, running

EXECUTABLE = os.environ.get("AGREEMENT_LABEL_STUDIO")


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    """No test may read or write the developer's own."""
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY", "AGREEMENT_CONNECTIONS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that would have been slept."""
    slept = []
    monkeypatch.setattr(server, "sleep", slept.append)
    return slept


@pytest.fixture(scope="session")
def real_owner():
    if not EXECUTABLE:
        pytest.skip("it needs a real Label Studio: run make test-live")
    with running(Path(EXECUTABLE)) as owner:
        owner.personal_token = owner.call("POST", "/api/token/")["token"]
        yield owner


@pytest.fixture
def stand_in():
    with closing(StandIn()) as started:
        yield started


@pytest.fixture
def stand_in_owner(stand_in):
    owner = Owner(stand_in.address, LEGACY)
    owner.personal_token = PERSONAL
    return owner


@pytest.fixture
def owner(request):
    return request.getfixturevalue("real_owner" if EXECUTABLE else "stand_in_owner")


@pytest.fixture
def make(command, tmp_path, monkeypatch):
    """Creates a project on the owner's server, and gives the means to pull it."""

    def run(owner, config, tasks):
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", owner.personal_token)
        return Pulled(owner, owner.create(config, tasks), command, tmp_path)

    return run


@pytest.fixture
def reviews(make, owner):
    """Twenty tasks of choices, already pulled."""
    return make(owner, *live_projects.choices(owner.team(), 20)).pulled()


@pytest.fixture
def faulty(make, stand_in_owner, pauses):
    """The same, always on the stand-in."""
    return make(stand_in_owner, *live_projects.choices(stand_in_owner.team(), 20)).pulled()
