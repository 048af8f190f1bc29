"""The report on a batch, in each format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from agreement.core.study import Study
from agreement.ingest.clean.unmeasured import Unmeasured
from agreement.ingest.parsers.files import Files
from agreement.measures.bands import BandsName
from agreement.report.as_html import rendered
from agreement.report.as_json import json_report
from agreement.report.as_text import text_report
from agreement.report.as_xlsx import xlsx_bytes
from agreement.report.sheets import report_sheets
from agreement.review.advice import SAMPLING_STATEMENTS
from agreement.review.analysis import Analysis
from agreement.review.profile import Profile
from agreement.review.pseudonyms import pseudonymised, pseudonyms_for
from agreement.review.summary import Summary, summary_of

ReportFormat = Literal["text", "json", "html", "xlsx"]


@dataclass(frozen=True)
class Report:
    title: str
    summaries: Sequence[Summary]
    unmeasured: Sequence[Unmeasured]


@dataclass(frozen=True)
class Origin:
    """What a report needs to know of the files: what to call them, and every name in their paths."""

    title: str
    names: frozenset[str]

    @classmethod
    def of(cls, files: Files) -> "Origin":
        return cls(files.name, frozenset(name for one in files.documents for name in (one.name, *one.path)))


def report_on(
    origin: Origin,
    analyses: Sequence[Analysis],
    bands: BandsName,
    unmeasured: Sequence[Unmeasured] = (),
    *,
    pseudonymise: bool = False,
) -> Report:
    if pseudonymise:
        pseudonyms = pseudonyms_for([one.study for one in analyses])
        analyses = [Analysis(pseudonymised(one.study, pseudonyms, origin.names), one.options) for one in analyses]
        unmeasured = [replace(one, per_annotator={}, items=0, reason="It could not be measured.") for one in unmeasured]
    summaries: list[Summary] = []
    for analysis in analyses:
        if summaries:
            summaries[-1].analysis.forget_resamples()
        summaries.append(summary_of(analysis, bands))
    return Report("" if pseudonymise else origin.title, summaries, unmeasured)


def key_table(studies: Sequence[Study]) -> pd.DataFrame:
    return pd.DataFrame(list(pseudonyms_for(studies).items()), columns=["annotator", "pseudonym"])


def coaching_sheet(profile: Profile, flags: Sequence[str]) -> str:
    """It names nobody else, so it can be handed over."""
    return rendered("coaching", profile=profile, flags=flags)


REPORT_WRITERS: dict[ReportFormat, Callable[[Report], bytes]] = {
    "text": lambda report: text_report(report.summaries, report.unmeasured).encode(),
    "json": lambda report: json_report(report.summaries, report.unmeasured).encode(),
    "html": lambda report: rendered("report", report=report, sampling=SAMPLING_STATEMENTS).encode(),
    "xlsx": lambda report: xlsx_bytes(report_sheets(report.summaries, report.unmeasured)),
}
