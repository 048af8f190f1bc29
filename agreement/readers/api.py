"""The public ways to make a study."""

import os
from collections.abc import Sequence
from typing import Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from agreement.errors import InputError
from agreement.phrases import quoted
from agreement.readers.assemble import assemble
from agreement.readers.counts import default_labels, ratings_from_counts
from agreement.readers.document import Document
from agreement.readers.options import ReadKeywords, ReadOptions
from agreement.readers.ratings import Remarks
from agreement.readers.source import Source
from agreement.study import Sampling, Scale, Study

FilePath = str | os.PathLike[str]
Readable = FilePath | Sequence[FilePath] | pd.DataFrame
# The environment variable through which the command tells the dashboard what to open.
OPEN_AT_START = "AGREEMENT_OPEN_AT_START"


def read(source: Readable, **options: Unpack[ReadKeywords]) -> Study:
    """Read one question from a file or a DataFrame. The keywords are the command's reading options.

    Raises `InputError` if the input cannot be used, or has several questions and none is named.

    >>> read(pd.DataFrame({"rater1": ["cat", "dog", "dog"], "rater2": ["cat", "dog", "cat"]}))
    Study('label', nominal, items=3, annotators=2, labels=2, ratings=6)
    """
    studies = read_questions(source, **options)
    if len(studies) > 1:
        raise InputError(f"There are several questions: {quoted(studies, 30)}. Name one with `question`.")
    return next(iter(studies.values()))


def read_questions(source: Readable, **options: Unpack[ReadKeywords]) -> dict[str, Study]:
    """As `read`, giving a study for each question, by name."""
    settings = ReadOptions(**options)
    document = Document.open(source if isinstance(source, pd.DataFrame) else only_file(source), settings)
    ratings = document.ratings(settings)
    return {name: document.study(ratings, name, settings) for name in document.questions(ratings, settings.question)}


def only_file(paths: FilePath | Sequence[FilePath]) -> Source:
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if len(paths) != 1:
        raise InputError(f"One file is read at a time, and {len(paths)} were given. Put all the ratings in one table.")
    return Source.from_path(paths[0])


def from_counts(
    table: ArrayLike, labels: Sequence[str] | None = None, *, scale: Scale = "nominal", sampling: Sampling = "unknown"
) -> Study:
    """A study of two annotators from a square table of counts, whose rows are the first annotator's labels.

    On an ordered scale the rows run from low to high. A DataFrame's rows and columns are matched by label.

    >>> from_counts([[20, 5], [10, 15]], ["yes", "no"]).n_items
    50
    """
    if isinstance(table, pd.DataFrame) and labels is None:
        return read(table.rename_axis("label"), layout="table", scale=scale, sampling=sampling)
    try:
        counts = np.asarray(table, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("A table of counts must be a square of numbers.") from error
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1]:
        raise InputError("A table of counts must be square, with a row and a column for each label.")
    names = default_labels(len(counts)) if labels is None else [str(label).strip() for label in labels]
    if len(names) != len(counts):
        raise InputError(f"The table has {len(counts)} rows and {len(names)} labels.")
    options = ReadOptions(scale=scale, sampling=sampling)
    return assemble(ratings_from_counts(counts, names, options, Remarks()), "label", options)
