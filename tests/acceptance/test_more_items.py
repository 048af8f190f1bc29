"""What an inconclusive clause says about further evidence."""

import pandas as pd
import pytest
from helpers import study_of

import agreement


def delivery(single_items):
    """Kappa is 0.8 on 100 double-labelled items."""
    first = "a" * 50 + "b" * 50 + "a" * single_items
    return study_of({"x": first, "y": "a" * 45 + "b" * 5 + "a" * 5 + "b" * 45})


def clause_on(study, floor, **more):
    return agreement.accept(study, agreement.read_terms({"agreement": {"at_least": floor}, **more})).clauses[0]


def test_more_items_are_not_advised_beyond_the_lot():
    clause = clause_on(delivery(900), 0.798)
    assert (clause.outcome, clause.more_items) == ("inconclusive", None)
    assert "more items will not settle it" in clause.reason
    assert "1,000 items" in clause.reason


def test_the_lot_may_be_the_one_in_the_terms():
    assert clause_on(delivery(0), 0.78).more_items is None
    assert clause_on(delivery(0), 0.78, delivery={"items": 50_000}).more_items > 1000


@pytest.mark.parametrize(("single_items", "ending"), [(900, "would make it pass."), (5, "has only 5 left.")])
def test_advice_says_when_the_delivery_runs_out(single_items, ending):
    assert clause_on(delivery(single_items), 0.7).reason.endswith(ending)


def test_more_gold_is_not_advised_beyond_the_lot():
    gold = pd.DataFrame({"item": range(100), "label": ["a"] * 90 + ["b"] * 10})
    study = study_of({"x": "a" * 100 + "b" * 100}, gold=gold)
    (clause,) = agreement.accept(study, agreement.read_terms({"gold": {"accuracy_at_least": 0.89}})).clauses
    assert (clause.outcome, clause.more_items) == ("inconclusive", None)


def test_a_table_of_counts_does_not_show_the_size_of_the_lot():
    clause = clause_on(agreement.from_counts([[45, 5], [5, 45]]), 0.78)
    assert clause.more_items > 100
    assert "If the delivery does not have that many" in clause.reason
