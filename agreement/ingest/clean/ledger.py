"""Accounts for every row of every file."""

from collections.abc import Collection, Mapping

import pandas as pd

from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.merging import Merged
from agreement.ingest.parsers.files import Files
from agreement.ingest.values.reasons import in_words

USED = "used"
_COLUMNS = ["file", "row", "status", "question", "item", "annotator", "answer", "time", "seconds", "gold", "content"]


def ledger_table(
    files: Files, merged: Merged, questions: Mapping[str, Counted], measured: Collection[str]
) -> pd.DataFrame:
    """A line for each answer and for each row that holds none, in file order. A whole file has no row number."""
    answers = merged.answers
    status = answers["question"].isin(measured).map({True: USED, False: "not_measured"}).astype(str)
    for counted in questions.values():
        for reason, rows in counted.left_out.items():
            status.loc[rows] = reason
    answers = answers.assign(status=status)
    if merged.content is not None:
        answers["content"] = answers["item"].map(merged.content)
    others = pd.DataFrame(merged.export.unused, columns=["part", "row", "status"]).astype({"part": int, "row": int})
    lines = pd.concat([answers, others]).sort_values(["part", "row"], kind="stable")
    lines["file"] = lines["part"].map(dict(enumerate(document.name for document in files.documents)))
    lines = pd.concat([lines, pd.DataFrame(files.passed_over, columns=["file", "status"])], ignore_index=True)
    table = lines.reindex(columns=_COLUMNS).astype(str).fillna("")
    table["row"] = lines["row"].where(lines["row"] > 0).astype("Int64")
    metadata = merged.fields.reindex(table["item"]).fillna("").reset_index(drop=True)
    return pd.concat([table, metadata.rename(columns={name: f"{name} (metadata)" for name in _COLUMNS})], axis=1)


def file_table(merged: Merged) -> pd.DataFrame:
    """What each file or sheet gave, and how many of its items another one has too."""
    answers, export = merged.answers, merged.export
    given = answers[(answers["left_out"] == "") & (answers["answer"] != "")]
    rated = given[["part", "item"]].drop_duplicates()
    people = given.groupby("part")["annotator"].agg(["nunique", "first"])
    reasons = {part: f"no ratings: {in_words(reason)}" for part, row, reason in export.unused if not row}
    table = pd.DataFrame(
        {
            "file": pd.Series([document.name for document in export.documents]),
            "read as": pd.Series(export.formats | reasons),
            "annotators": people["first"].where(people["nunique"] == 1, people["nunique"].astype(str) + " people"),
            "items": rated.groupby("part").size(),
            "also in another file": rated.duplicated("item", keep=False).groupby(rated["part"]).sum(),
        }
    )
    return table.fillna({"annotators": "", "items": 0, "also in another file": 0}).astype(
        {"items": int, "also in another file": int}
    )
