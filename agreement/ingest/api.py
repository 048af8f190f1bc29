"""The public ways to make a study."""

import os
from collections.abc import Collection, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from agreement.core.errors import InputError
from agreement.core.kind import Scale
from agreement.core.phrases import quoted
from agreement.core.provenance import Sampling
from agreement.core.study import Study
from agreement.ingest.layouts.counts import default_labels
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import FilePath, ReadKeywords, ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import load_settings, overridden
from agreement.ingest.sources.databases import is_ibis_table
from agreement.ingest.sources.source import Source

Readable = FilePath | Sequence[FilePath] | pd.DataFrame


def read(source: Readable, **options: Unpack[ReadKeywords]) -> Study:
    """Read one question from files, folders, archives or a DataFrame. The keywords are the command's options.

    Raises `InputError` if the input cannot be used, or has several questions and none is named.

    >>> read(pd.DataFrame({"rater1": ["cat", "dog", "dog"], "rater2": ["cat", "dog", "cat"]}))
    Study('label', nominal, items=3, annotators=2, labels=2, ratings=6)
    """
    return only_study(open_reading(source, options))


def only_study(reading: Reading) -> Study:
    return reading.study(only_question(reading))


def only_question(reading: Reading) -> str:
    if reading.named or not reading.questions:
        return reading.named if reading.named and reading.named in reading.questions else next(iter(_studies(reading)))
    if len(reading.likely_questions) > 1:
        raise InputError(f"There are several questions: {quoted(reading.questions, 30)}. Name one with `question`.")
    return reading.likely_questions[0]


def read_questions(source: Readable, **options: Unpack[ReadKeywords]) -> dict[str, Study]:
    """As `read`, giving a study for each question that can be measured, by name."""
    return _studies(open_reading(source, options))


def ledger(source: Readable, **options: Unpack[ReadKeywords]) -> pd.DataFrame:
    """Every answer as it was read, and every row that holds none, each with its `status`.

    The status is `used`, `not_measured` (such as polygons, rankings and free text) or the reason for leaving it out.

    >>> ledger(pd.DataFrame({"rater1": ["cat", "dog"], "rater2": ["cat", None]}))["status"].tolist()
    ['header', 'used', 'used', 'used', 'blank']
    """
    return open_reading(source, options).ledger


def _studies(reading: Reading) -> dict[str, Study]:
    studies, _ = reading.outcome
    if not studies:
        raise reading.nothing_to_measure()
    return dict(studies)


def open_reading(source: Readable, keywords: ReadKeywords) -> Reading:
    stated, given = stated_options(keywords)
    options = overridden(stated or ReadOptions(), given)
    companions = companions_in(keywords, options.encoding)
    return Reading(files_of(source, options.encoding), options, companions)


def stated_options(keywords: ReadKeywords) -> tuple[ReadOptions | None, dict[str, Any]]:
    """The options in the settings file, if one is named, and those that are given outright."""
    given = {name: value for name, value in keywords.items() if name not in ("settings", "gold", "texts", "chosen")}
    settings = keywords.get("settings")
    return load_settings(Source.from_path(settings)) if settings else None, given


def companions_in(keywords: ReadKeywords, encoding: str | None) -> dict[Role, Files]:
    tables: dict[Role, FilePath | pd.DataFrame | None] = {
        "gold": keywords.get("gold"),
        "text": keywords.get("texts"),
        "chosen": keywords.get("chosen"),
    }
    return {role: Files.of_table(table, encoding) for role, table in tables.items() if table is not None}


def files_of(source: Readable, encoding: str | None) -> Files:
    if isinstance(source, pd.DataFrame):
        return Files.of_frame(source)
    if is_ibis_table(source):
        raise InputError("An Ibis table stays in its database. Give it to `summarize` or `trend` as it is.")
    paths: list[Any] = (
        list(source) if isinstance(source, Collection) and not isinstance(source, str | bytes) else [source]
    )
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("Give a path, a list of paths, or one DataFrame.")
    return Files.of_paths(paths, encoding)


def from_counts(
    table: ArrayLike, labels: Sequence[str] | None = None, *, scale: Scale = "nominal", sampling: Sampling = "unknown"
) -> Study:
    """A study of two annotators from a square table of counts, whose rows are the first annotator's labels.

    On an ordered scale the rows run from low to high. A DataFrame's rows and columns are matched by label.

    >>> from_counts([[20, 5], [10, 15]], ["yes", "no"]).n_items
    50
    """
    if not isinstance(table, pd.DataFrame) or labels is not None:
        try:
            counts = np.asarray(table, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError("A table of counts must be a square of numbers.") from error
        if counts.ndim != 2 or counts.shape[0] != counts.shape[1] or not np.isfinite(counts).all():
            raise InputError("A table of counts must be square, with a count for each pair of labels.")
        names = default_labels(len(counts)) if labels is None else list(map(str, labels))
        if len(names) != len(counts):
            raise InputError(f"The table has {len(counts)} rows and {len(names)} labels.")
        table = pd.DataFrame(counts, index=names, columns=names)
    return read(table.rename_axis("first \\ second"), layout="table", scale=scale, sampling=sampling)
