"""Times reports on many questions, and on many annotators' columns, beside as many ratings of one question.

python -m benchmarks.many_columns [PART...], where a part is a function in `PARTS`
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import datasets
from benchmarks.speed import _report, _row

_ITEMS, _CLASSES = 1000, 5
_QUESTIONS, _TEAM = 200, 5
_CROWD = 2000


def _many_questions() -> pd.DataFrame:
    """A row for each answer of a team who all answer every question about every item."""
    answers = datasets.ratings(_QUESTIONS * _ITEMS, _TEAM, _TEAM, _CLASSES)
    question, item = divmod(pd.factorize(answers["item"])[0], _ITEMS)
    return answers.assign(item=[f"item{one}" for one in item], question=[f"q{one + 1}" for one in question])


def questions(folder: Path) -> Iterator[str]:
    one = datasets.ratings(_QUESTIONS * _ITEMS, _TEAM, _TEAM, _CLASSES)
    base = _report(datasets.save(one, folder / "one_question.csv"))
    long = _many_questions()
    wide = long.pivot(index=["item", "annotator"], columns="question", values="label").reset_index()
    for title, name, table in (("in a column", "question_column", long), ("a column each", "question_each", wide)):
        path = datasets.save(table, folder / f"{name}.csv")
        yield _row(f"200 questions, {title}", _report(path), "one question", base)


def columns(folder: Path) -> Iterator[str]:
    for name, votes in (("dense", _CROWD), ("sparse", 20)):
        long = datasets.ratings(_ITEMS, votes, _CROWD, _CLASSES)
        wide = long.pivot(index="item", columns="annotator", values="label").reset_index()
        base = _report(datasets.save(long, folder / f"{name}_long.csv"))
        ours = _report(datasets.save(wide, folder / f"{name}_wide.csv"))
        yield _row(f"2,000 annotators' columns, {name}", ours, "a row for each rating", base)


PARTS = (questions, columns)

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            for line in parts[name](Path(scratch)):
                print(line, flush=True)
