"""A zip with a workbook for each reviewer."""

import io
import re
import zipfile
from collections.abc import Mapping

import pandas as pd

from agreement.report.as_xlsx import xlsx_bytes
from agreement.review.assignments import Assignment

_LONGEST_NAME = 40


def workbooks_zip(assignment: Assignment, piles: Mapping[str, list[str]]) -> bytes:
    """A reviewer with no items gets no workbook."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (reviewer, items) in enumerate(piles.items(), 1):
            if items:
                # The number keeps two names apart that differ only in what a file's name cannot hold.
                name = re.sub(r"\W+", "-", reviewer).strip("-")[:_LONGEST_NAME]
                archive.writestr(f"review-{number}-{name}.xlsx", _workbook(assignment, reviewer, items))
    return file.getvalue()


def _workbook(assignment: Assignment, reviewer: str, items: list[str]) -> bytes:
    table = assignment.table(reviewer, items)
    instructions = pd.DataFrame({"How to fill this in": assignment.instructions(reviewer)})
    return xlsx_bytes({"items": table, "instructions": instructions}, labels=assignment.choices(table))
