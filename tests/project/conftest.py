from contextlib import closing

import pytest

from agreement.project.database import Database
from agreement.project.saved_batches import Batches


@pytest.fixture
def database():
    with closing(Database(None)) as opened:
        yield opened


@pytest.fixture
def batches(database):
    return Batches(database)
