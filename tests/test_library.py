"""The library as scripts call it."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pandas as pd
import pytest
from helpers import ROOT, synthetic_ratings

import agreement
from agreement.core.caching import cached_property

FRAME = synthetic_ratings(0, labels=12)


def test_a_study_and_its_summary_travel_between_processes():
    summary = agreement.summarize(agreement.read(FRAME))
    copy = pickle.loads(pickle.dumps(summary))
    assert str(agreement.fleiss_kappa(copy.study)) == str(copy.headline) == str(summary.headline)


def test_gold_from_a_frame():
    own = FRAME.loc[FRAME["annotator"] == "r0", ["item", "label"]]
    assert agreement.against_gold(agreement.read(FRAME, gold=own)).per_annotator.loc["r0", "accuracy"] == 1


def test_one_name_is_not_split():
    study = agreement.read(FRAME)
    pd.testing.assert_frame_equal(
        agreement.disagreements(study, labels="12"), agreement.disagreements(study, labels=["12"])
    )
    named = FRAME.replace({"annotator": {"r0": "Silva, Ana"}})
    assert agreement.read(named, drop_annotators="Silva, Ana").annotators == ("r1", "r2")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: agreement.cohen_kappa(FRAME), "which `read` makes"),
        (lambda: agreement.read(FRAME, item=["item"]), "one name"),
        (lambda: agreement.accept(agreement.read(FRAME), {}), "`read_terms`"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(agreement.InputError, match=cause):
        call()


def test_threads_share_one_result_and_wait_for_no_other():
    both, calls = Barrier(2, timeout=60), []

    class Slow:
        @cached_property
        def result(self):
            calls.append(both.wait())
            return object()

    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda one: one.result, [Slow(), Slow()] * 2))
    assert (len(calls), results[:2]) == (2, results[2:])


def test_nothing_needs_the_package_to_be_installed():
    """`pip install -r requirements.txt` and `streamlit run app.py` leave no package metadata."""
    assert [path.name for path in ROOT.glob("agreement/**/*.py") if b"importlib.metadata" in path.read_bytes()] == []
