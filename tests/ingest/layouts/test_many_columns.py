"""A table with many annotators' columns is read as one long column, which must change nothing."""

import numpy as np
import pandas as pd
import pytest

import agreement
from agreement.ingest.layouts import wide


def test_stacked_columns_give_the_same_study(monkeypatch: pytest.MonkeyPatch) -> None:
    cells = np.random.default_rng(0).choice(["cat", "dog", " dog", ""], (30, 60))
    table = pd.DataFrame(cells, columns=[f"rater{number}" for number in range(60)])
    stacked = agreement.read(table)
    monkeypatch.setattr(wide, "_FEWEST_TO_STACK", 1000)
    apart = agreement.read(table)
    assert (stacked.annotators, stacked.notes, stacked.excluded) == (apart.annotators, apart.notes, apart.excluded)
    pd.testing.assert_frame_equal(agreement.per_annotator(stacked), agreement.per_annotator(apart))
