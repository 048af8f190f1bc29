"""The report as plain text, for a terminal or an email."""

import math
from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType

from agreement.core.estimate import Estimate
from agreement.core.phrases import figure, listing, percent, quote, shorten, span
from agreement.ingest.clean.unmeasured import Unmeasured
from agreement.report import sentences, tables
from agreement.report.causes import remarks_on
from agreement.report.judgements import position_section
from agreement.report.plain_text import columns, laid_out, section
from agreement.review.advice import SAMPLING_STATEMENTS
from agreement.review.causes import TITLES
from agreement.review.summary import Summary

_MOST_ANNOTATORS = 20


def text_report(summaries: Sequence[Summary], unmeasured: Iterable[Unmeasured] = ()) -> str:
    parts = [*_all_questions(summaries), *(part for summary in summaries for part in _question(summary))]
    return laid_out([*parts, *section("Not measured", map(str, unmeasured))])


def _all_questions(summaries: Sequence[Summary]) -> Iterator[RenderableType]:
    rows = [
        (shorten(one.study.name, 30), one.headline.title, *_figures(one.headline), f"{one.headline.items:,}")
        for one in summaries
    ]
    if len(rows) > 1:
        yield from section("All questions", [columns(("question", "coefficient", "value", "interval", "items"), rows)])


def _question(summary: Summary) -> Iterator[RenderableType]:
    study = summary.study
    yield f"\nQuestion {quote(study.name)}\n{'=' * 60}"
    yield from section(str(summary.headline), _headline_notes(summary))
    yield from section("Check how the file was read", study.warnings)
    findings = [f"{rank}. {finding.message}" for rank, finding in enumerate(summary.findings, 1)]
    yield from section("Findings", findings)
    if study.n_shared_items:
        yield from section("Causes", _causes(summary))
    if summary.classes:
        rows = [
            (
                shorten(result.label, 28),
                *_figures(result.estimate),
                percent(result.prevalence),
                f"{result.items:,}",
                percent(result.specific_agreement),
                shorten(result.confused_with or "", 20),
            )
            for result in summary.classes
        ]
        table = columns(("label", "value", "interval", "share", "items", "specific", "confused with"), rows)
        yield from section(f"Each class against the rest: {summary.classes[0].estimate.title}", [table])
    if study.n_shared_items and len(study.annotators) > 2 and not study.ratings.is_anonymous:
        yield from _annotators(summary)
    yield from position_section(summary.analysis)
    yield from section("Gold", [sentences.against_gold(summary.analysis.graded)] if summary.analysis.graded else [])
    if study.n_shared_items:
        yield from section("All coefficients", _coefficients(summary))
    read = [sentences.size_of(study), sentences.left_out(study), *study.notes]
    yield from section(
        "Data and method",
        [*read, sentences.method_of(summary.interval), sentences.convention(summary.study, summary.bands)],
    )


def _headline_notes(summary: Summary) -> Iterator[str]:
    study, headline = summary.study, summary.headline
    yield from study.filters
    if not headline.undefined:
        yield f"Band: {summary.band(headline)}. {summary.advice}"
        yield f"Why this coefficient: {summary.headline_reason}"
    if (raw := summary.coefficients.get("percent_agreement")) and not raw.undefined:
        credit = (
            f"; with partial credit, {percent(headline.observed)}"
            if headline.observed > raw.value + 1e-9 and study.kind.gives_partial_credit
            else ""
        )
        chance = f"{credit}; by chance, {percent(headline.chance)}" if not math.isnan(headline.chance) else ""
        yield f"Raw agreement: {percent(raw.value)}{chance}."
    if common := sorted(summary.classes, key=lambda result: -result.prevalence):
        yield f"Label mix: {listing(f'{quote(result.label)} {percent(result.prevalence)}' for result in common)}."
    yield SAMPLING_STATEMENTS[study.sampling]


def _causes(summary: Summary) -> Iterator[RenderableType]:
    rows = [(TITLES[one.code], one.subject, one.size.with_interval, one.size.title) for one in summary.causes]
    if rows:
        yield columns(("search", "cause", "size", "measure"), rows)
    yield from remarks_on(summary.analysis.causes)


def _annotators(summary: Summary) -> Iterator[RenderableType]:
    team = summary.per_annotator.dropna(subset="value")
    rows = [
        (shorten(str(name), 28), figure(one["value"]), span(one["low"], one["high"]), f"{one['items']:,}", one["flags"])
        for name, one in tables.most_informative(team, _MOST_ANNOTATORS).iterrows()
    ]
    part = f", {len(rows)} of {len(summary.study.annotators):,}" if len(rows) < len(summary.study.annotators) else ""
    table = columns(("annotator", "value", "interval", "items", "flags"), rows)
    yield from section(f"Each annotator against the rest{part}: {summary.analysis.team.title}", [table] if rows else [])


def _coefficients(summary: Summary) -> Iterator[RenderableType]:
    estimates = summary.coefficients.values()
    rows = [
        (
            estimate.title,
            *_figures(estimate),
            summary.band(estimate) or "",
            "" if math.isnan(estimate.standard_error) else f"{estimate.standard_error:.3f}",
        )
        for estimate in estimates
    ]
    yield columns(("coefficient", "value", "interval", "band", "standard error"), rows)
    yield from (f"Undefined: {reason}" for reason in dict.fromkeys(one.undefined for one in estimates) if reason)
    for reason, titles in tables.by_reason(summary.not_applicable).items():
        yield f"Not given: {titles[0]}{f' and {len(titles) - 1} more' if titles[1:] else ''}. {reason}"


def _figures(estimate: Estimate) -> tuple[str, str]:
    return figure(estimate.value), "" if estimate.undefined else span(estimate.low, estimate.high)
