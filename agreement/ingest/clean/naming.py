"""Names the annotators of files that do not name them: by the file, the sheet or the folder."""

import re
from collections import Counter, defaultdict
from typing import cast

import numpy as np
import pandas as pd

from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.values import headers

_FIRST_ROWS = 1000
_FEWEST_TO_BE_A_COPY = 20
# What a tool calls its only user, when each annotator runs their own copy.
_DEFAULT_LOGIN = re.compile(r"(?i)\d{1,2}|(admin|root|user|default|owner|argilla)(@.*)?")
# `ana_round1` and `ana_2024-03-01` are both Ana.
_DATE = r"(?<!\d)(19|20)\d\d-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])(?!\d)"
_OCCASION = re.compile(rf"(?i)[ _.-]*((?<![a-z])(round|batch|week|day|part|wave|pass|v)[ _-]?\d+|{_DATE})")
# What spreadsheet programs, in their several languages, call a new sheet.
_DEFAULT_SHEET = re.compile(
    r"(?i)(sheet|table|tabelle|blatt|feuil|feuille|hoja|foglio|folha|planilha|plan|blad|ark|arkusz|list|taul|munka|sayfa|"
    r"foaie|лист|аркуш|φύλλο|工作表|シート|시트|גיליון|ورقة) ?\d*( \(\d+\))?"
)
# Two people who label the same items under one name make half its ratings repeats.
_MOST_RATED_TWICE = 0.45


def nameless_parts(export: Export, answers: pd.DataFrame) -> list[int]:
    """The parts whose annotator may have to come from their path."""
    if export.options.annotator_from in ("file", "folder"):
        return list(answers["part"].unique())
    # A lone file whose ends name two people needs no further look. A wide table's first answers are all one person's.
    ends = pd.concat([answers.head(_FIRST_ROWS), answers.tail(1)], ignore_index=True)
    if len(export.formats) == 1 and ends["annotator"][ends["left_out"] == ""].nunique() > 1:
        return []
    counted = answers[answers["left_out"].isin(["", "blank", "skipped"])]
    names = counted.groupby("part")["annotator"].agg(["nunique", "first"])
    alone = names.loc[names["nunique"] == 1, "first"]
    shared_login = alone.duplicated(keep=False) & alone.map(lambda name: bool(_DEFAULT_LOGIN.fullmatch(name))).astype(
        bool
    )
    if export.options.annotator_from is None and shared_login.any() and len(alone) == len(names):
        return list(alone.index)
    return list(alone.index[alone == ""]) if export.options.annotator_from is None else []


def name_after_paths(export: Export, answers: pd.DataFrame, parts: list[int]) -> "pd.Series[str] | None":
    """Each row's annotator, given the final item ids. None if the names in the files stand."""
    if not parts:
        return None
    own = answers[answers["part"].isin(parts) & (answers["answer"] != "")]
    logins = sorted(set(own["annotator"][own["left_out"] == ""]) - {""})
    if logins and export.options.annotator_from is None and not _are_different_people(own):
        return None
    names = _names(export, own[["part", "item"]].drop_duplicates(), parts)
    working = [names[part] for part in own["part"].unique()]
    sentence = f"Annotators are named after their files, sheets or folders: {quoted(dict.fromkeys(working), 12)}."
    if logins and export.options.annotator_from is None:
        export.remarks.warnings.append(
            f"Several files are by {quote(logins[0])}, as when each person has their own project. {sentence}"
        )
    else:
        export.remarks.notes.append(sentence)
    _warn_of_copies(export, own)
    renamed = answers["part"].isin(parts) & ~answers["left_out"].isin(["model_prediction", "review_verdict"])
    return answers["annotator"].mask(renamed, answers["part"].map(names))


def _are_different_people(answers: pd.DataFrame) -> bool:
    """One login on separate items is one person's batches; the same answers at the same times are a copy."""
    again = answers.drop_duplicates(["part", "item"])
    again = again[again.duplicated("item", keep=False)]
    timed = again[again["time"] != ""] if "time" in again else again.iloc[:0].assign(time="")
    at_once = timed[timed.duplicated(["item", "time"], keep=False)]
    is_copy = len(at_once) > 0.5 * len(again) and at_once.duplicated(["item", "time", "answer"], keep=False).all()
    return len(again) > 0 and not is_copy


def _names(export: Export, rated: pd.DataFrame, parts: list[int]) -> dict[int, str]:
    """The step of the path that best tells people apart: under one name, few items are rated twice."""
    paths = _paths(export, parts)
    people = {part: _OCCASION.sub("", path[-1]).strip(" _-.") for part, path in paths.items()}
    if all(people.values()) and 1 < len(set(people.values())) < len({path[-1] for path in paths.values()}):
        if _share_rated_twice(rated, people) >= _MOST_RATED_TWICE / 2:
            export.remarks.warnings.append(
                "Files whose names differ only in a round or a date were taken to be one person's. "
                "If they are different people's, rename the files."
            )
        return people
    steps = range(1, 1 + max(map(len, paths.values())))
    namings = [{part: path[-min(step, len(path))] for part, path in paths.items()} for step in steps]
    distinct = [names for names in namings if len(set(names.values())) > 1]
    if len(parts) == 1 or (distinct and export.options.annotator_from == "folder"):
        return (distinct or namings)[0]
    twice = [_share_rated_twice(rated, names) for names in distinct]
    if min(twice, default=1) < _MOST_RATED_TWICE:
        return distinct[twice.index(min(twice))]
    export.remarks.warnings.append("Each file counts as a different annotator. If two are one person's, rename them.")
    return {part: export.documents[part].name for part in parts}


def _paths(export: Export, parts: list[int]) -> dict[int, tuple[str, ...]]:
    """The steps of each part's path that could name a person."""
    documents = {part: export.documents[part] for part in parts}
    sheets_read = Counter(document.file for document in documents.values())
    # Beside a file that goes by its own name, a workbook's one sheet of ratings is its owner's, whatever it is called.
    has_named_files = any(not document.sheet or _is_generic(document.sheet) for document in documents.values())
    paths = {}
    for part, document in documents.items():
        path = document.path
        if export.options.annotator_from == "folder":
            path = path[: -2 if document.sheet else -1] or path
        elif document.sheet and len(sheets_read) > 1:
            is_the_owners = has_named_files and sheets_read[document.file] == 1
            path = path[:-1] if is_the_owners or _is_generic(document.sheet) else path
        paths[part] = path
    return paths


def _share_rated_twice(rated: pd.DataFrame, names: dict[int, str]) -> float:
    return float(rated.assign(part=rated["part"].map(names)).duplicated().mean()) if len(rated) else 0.0


def _warn_of_copies(export: Export, answers: pd.DataFrame) -> None:
    parts_with: dict[bytes, list[int]] = defaultdict(list)
    rows = answers.groupby(["item", "question", "answer"], sort=False).ngroup()
    for part, own in rows.groupby(answers["part"]):
        if len(own) >= _FEWEST_TO_BE_A_COPY:
            parts_with[np.sort(own.to_numpy()).tobytes()].append(cast(int, part))
    if copies := sorted(part for parts in parts_with.values() if len(parts) > 1 for part in parts):
        names = quoted(export.documents[part].name for part in copies)
        export.remarks.warnings.append(
            f"{names} hold exactly the same answers. If one is a copy, agreement is overstated."
        )


def _is_generic(sheet: str) -> bool:
    return bool(_DEFAULT_SHEET.fullmatch(sheet)) or headers.mentions("label", sheet)
