import pytest

from agreement.acceptance.plans import plan_for


@pytest.fixture(autouse=True)
def _no_remembered_plans():
    """A plan left by an earlier run would hide a fault that `make mutate` puts in its making."""
    plan_for.cache_clear()
