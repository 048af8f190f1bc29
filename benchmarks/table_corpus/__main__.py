"""Prints the score, and names each table that was misread."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.table_corpus import scoring

_SHARED = Path(__file__).parents[3] / "shared"


def report(title: str, outcomes: list[scoring.Outcome]) -> None:
    score = scoring.Score.of(outcomes)
    print(
        f"{title}: {score.right} of {score.tables} read rightly ({score.right / score.tables:.1%}), "
        f"{score.silently_wrong} wrongly without doubt, and doubt on {score.needless_doubts} of the "
        f"{score.right_ratings} tables of ratings that were read rightly."
    )
    for one in outcomes:
        if one.verdict != "right":
            print(f"  {one.name}: {one.verdict}" + (", with doubt" if one.is_doubted else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--tables", type=int, default=scoring.TABLES)
    parser.add_argument("--keep", type=Path, help="A folder in which to leave the tables.")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.tables)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        report("Synthetic tables", list(scoring.synthetic(folder, seeds)))
    if outcomes := list(scoring.real(_SHARED)):
        report("Real tables", outcomes)


if __name__ == "__main__":
    main()
