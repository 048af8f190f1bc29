from contextlib import closing

import pandas as pd
import pytest

import agreement
from agreement.project.database import Database
from agreement.project.saved_batches import Batches


@pytest.fixture
def database():
    with closing(Database(None)) as opened:
        yield opened


@pytest.fixture
def batches(database):
    return Batches(database)


@pytest.fixture
def project(tmp_path):
    return agreement.open_project("Support", workspace=tmp_path / "work.sqlite")


@pytest.fixture
def add(project, save):
    def run(content, name="export.csv", **options):
        text = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        return project.add(save(text, name), **options)

    return run
