from contextlib import closing

import pytest

from agreement.workspace.batches import Batches
from agreement.workspace.database import Database


@pytest.fixture
def database():
    with closing(Database(None)) as opened:
        yield opened


@pytest.fixture
def batches(database):
    return Batches(database)
