"""Zips with a file for each person."""

import io
import re
import zipfile
from collections.abc import Mapping

import pandas as pd

from agreement.report.as_xlsx import xlsx_bytes
from agreement.review.assignments import Assignment

_LONGEST_NAME = 40


def workbooks_zip(assignment: Assignment, piles: Mapping[str, list[str]]) -> bytes:
    """Someone with no items gets no workbook."""
    books = {name: _workbook(assignment, name, items) if items else b"" for name, items in piles.items()}
    return zip_by_person("quiz" if assignment.is_a_quiz else "review", "xlsx", books)


def zip_by_person(start: str, ending: str, files: Mapping[str, bytes]) -> bytes:
    named = {}
    for number, (person, data) in enumerate(files.items(), 1):
        # The number keeps two names apart that differ only in what a file's name cannot hold.
        name = re.sub(r"\W+", "-", person).strip("-")[:_LONGEST_NAME]
        named[f"{start}-{number}-{name}.{ending}"] = data
    return zipped({name: data for name, data in named.items() if data})


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def _workbook(assignment: Assignment, reviewer: str, items: list[str]) -> bytes:
    table = assignment.table(reviewer, items)
    instructions = pd.DataFrame({"How to fill this in": assignment.instructions(reviewer)})
    return xlsx_bytes({"items": table, "instructions": instructions}, labels=assignment.choices(table))
