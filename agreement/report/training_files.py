"""Final labels as the files that training code loads, and what to tell whoever trains on them."""

from collections.abc import Callable

import pandas as pd

from agreement.core.estimate import Estimate
from agreement.core.phrases import count, level, percent
from agreement.report.as_csv import csv_bytes, guarded_cells

RANKING = "The column confidence is a ranking, for choosing what to check first. It is no chance of being right."
NO_ERROR_RATE = "The final labels' error rate is unknown. Votes cannot tell it: it takes gold or a random audit."

# By the ending of the file's name.
TRAINING_WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "csv": csv_bytes,
    "jsonl": lambda table: table.to_json(orient="records", lines=True, double_precision=15).encode(),
    "parquet": lambda table: table.to_parquet(index=False),
}


def reference_score(accuracy: Estimate) -> str:
    if accuracy.undefined:
        return f"There is no held-out accuracy to compare a model with. {accuracy.undefined}"
    return (
        f"One annotator matches the others' majority {percent(accuracy.value)} of the time "
        f"({level(accuracy.confidence)} interval {percent(accuracy.low)} to {percent(accuracy.high)}, on "
        f"{count(accuracy.items, 'shared item')}). That is a reference for a model's accuracy, and not a ceiling."
    )


def about_guards(table: pd.DataFrame) -> list[str]:
    if not (cells := guarded_cells(table)):
        return []
    return [
        f"In the CSV, an apostrophe stands before {count(cells, 'text')} that a spreadsheet would run as a formula. "
        "JSON Lines and Parquet hold every text exactly."
    ]
