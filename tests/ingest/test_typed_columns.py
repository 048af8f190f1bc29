"""A DataFrame's numbers, times and durations reach the study as they were."""

import numpy as np
import pandas as pd
import pytest

import agreement


def long_table(**columns):
    size = len(next(iter(columns.values())))
    keys = {"item": np.arange(size) // 2, "annotator": ["ana", "bo"] * (size // 2)}
    return pd.DataFrame({**keys, "label": ["x", "y"] * (size // 2), **columns})


@pytest.fixture(params=["frame", "parquet"])
def read(request, tmp_path):
    def study(frame, **options):
        if request.param == "frame":
            return agreement.read(frame, **options)
        frame.to_parquet(tmp_path / "ratings.parquet")
        return agreement.read(tmp_path / "ratings.parquet", **options)

    return study


def scores_in(study):
    return study.kind.scores[study.ratings.label_codes].tolist()


def test_numbers_that_would_be_ambiguous_as_text(read):
    scores = [1.234, 2.345, 3.456, 150.0]
    assert scores_in(read(long_table(label=scores), scale="interval")) == scores
    with pytest.raises(agreement.InputError, match="decimals or thousands"):
        read(long_table(label=["1.234", "2.345", "3.456", "150"]), scale="interval")


@pytest.mark.parametrize("seed", range(3))
def test_scores_keep_every_bit(read, seed):
    rng = np.random.default_rng(seed)
    scores = [*(rng.normal(size=58) * 10.0 ** rng.integers(-12, 12, 58)), 1.234, 0.1 + 0.2]
    assert scores_in(read(long_table(label=scores), scale="interval")) == scores


def test_durations_and_times_with_gaps(read):
    times = pd.to_datetime(["2025-03-04 10:00:00.25", None, "2025-03-05 00:00:00.0", "2025-03-06 00:00:00.0"])
    durations = pd.to_timedelta([5, 90.5, None, 2 * 86_400], unit="s")
    ratings = read(long_table(created_at=times.tz_localize("Asia/Tokyo"), duration=durations)).ratings
    np.testing.assert_array_equal(ratings.seconds, [5, 90.5, np.nan, 172_800])
    np.testing.assert_array_equal(ratings.times, [1741050000.25, np.nan, 1741100400, 1741186800])
