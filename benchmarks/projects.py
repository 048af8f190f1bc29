"""A project of 52 weekly exports and a million ratings: its size, and the times to add a week, reopen and filter."""

import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import agreement
from agreement.core.machine import meanwhile, multiply_on_one_core
from agreement.core.period import Period
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.project.view import Selection
from benchmarks import datasets

_WEEKS, _ITEMS, _PER_ITEM = 52, 333_372, 3
_FIRST_MONDAY, _RUNS = date(2025, 1, 6), 3


def year_of_ratings() -> tuple[pd.DataFrame, "pd.Series[int]"]:
    """With a time to the second on each, and each one's week."""
    ratings = datasets.ratings(_ITEMS, _PER_ITEM, 60, 20)
    weeks = pd.Series(np.arange(len(ratings)) * _WEEKS // len(ratings))
    seconds = weeks * 7 * 86_400 + np.random.default_rng(0).integers(5 * 86_400, size=len(ratings))
    return ratings.assign(created_at=(pd.Timestamp(_FIRST_MONDAY) + pd.to_timedelta(seconds, "s")).astype(str)), weeks


def overview(state: Session, period: Period) -> None:
    """All that the Overview works out."""
    assert state.batch
    view = state.batch.view(Selection("label", period=period))
    with meanwhile(lambda: view.coefficients):
        _ = view.findings, view.latest_week


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(title: str, seconds: list[float]) -> None:
    print(f"{title}: {min(seconds):.2f} to {max(seconds):.2f} s", flush=True)


def main(folder: Path) -> None:
    (ratings, weeks), workspace = year_of_ratings(), folder / "workspace.sqlite"
    project = agreement.open_project("Year", workspace)
    for week in range(_WEEKS - 1):
        project.add(datasets.save(ratings[weeks == week].astype(str), folder / f"{week}.csv"))

    last_week = datasets.save(ratings[weeks == _WEEKS - 1].astype(str), folder / "last week.csv")
    whole_year = datasets.save(ratings, folder / "whole year.csv")

    def adding(path: Path) -> float:
        seconds = timed(lambda: agreement.open_project("Year", workspace).add(path))
        project.remove(path.name)
        return seconds

    show("Adding an export of the last week", [adding(last_week) for _ in range(_RUNS)])
    show("Adding an export of the whole year", [adding(whole_year) for _ in range(_RUNS)])
    project.add(whole_year)
    print(f"The workspace is {workspace.stat().st_size / whole_year.stat().st_size:.2f} times the year's CSV.")

    def reopen() -> Session:
        state = Session(Store(workspace))
        state.resume()
        overview(state, Period())
        return state

    show("Reopening, to the Overview's figures and findings", [timed(reopen) for _ in range(_RUNS)])
    state = reopen()
    for length in (1, 13, 48):
        starts = [_FIRST_MONDAY + timedelta(weeks=run) for run in range(_RUNS)]
        periods = [Period(start, start + timedelta(weeks=length, days=-1)) for start in starts]
        show(f"Changing to a period of {length} weeks", [timed(partial(overview, state, one)) for one in periods])


if __name__ == "__main__":
    multiply_on_one_core()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
