"""The engines that these tests run on. `make test` has DuckDB, and `make test-engines` PostgreSQL and Spark."""

import os

import pytest
from engines import STARTERS

from agreement.warehouse import reading


@pytest.fixture(scope="session", params=os.environ.get("AGREEMENT_ENGINES", "duckdb").split(","))
def engine(request, tmp_path_factory):
    with STARTERS[request.param](tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    """So that a few hundred rows are added up by the engine, as millions are."""
    monkeypatch.setattr(reading, "SAMPLED_ROWS", 150)
