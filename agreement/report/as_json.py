"""The report as strict JSON. Its keys are a promise: add to them, and rename none."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict

from agreement.measures.estimates import Estimate
from agreement.readers.unmeasured import Unmeasured
from agreement.review.summary import Summary

FORMAT_VERSION = 1


def json_report(summaries: Iterable[Summary], unmeasured: Iterable[Unmeasured] = ()) -> str:
    report = {
        "format_version": FORMAT_VERSION,
        "questions": [_question(summary) for summary in summaries],
        "unmeasured": [asdict(question) for question in unmeasured],
    }
    return json.dumps(report, indent=2, allow_nan=False) + "\n"


def _question(summary: Summary) -> dict[str, object]:
    study = summary.study
    return {
        "name": study.name,
        "scale": study.scale,
        "items": study.n_items,
        "shared_items": study.n_shared_items,
        "annotators": len(study.annotators),
        "ratings": study.n_ratings,
        "labels": study.labels,
        "excluded": dict(study.excluded),
        "sampling": study.sampling,
        "filters": study.filters,
        "notes": study.notes,
        "warnings": study.warnings,
        "interval": asdict(summary.interval),
        "bands": summary.bands,
        "headline": summary.headline.name,
        "headline_reason": summary.headline_reason,
        "repeats": study.repeats,
        "headline_by_repeats": {rule: _estimate(one, summary) for rule, one in summary.headline_by_repeats.items()},
        "advice": {"action": summary.advice.action, "message": str(summary.advice)},
        "coefficients": {name: _estimate(estimate, summary) for name, estimate in summary.coefficients.items()},
        "not_applicable": dict(summary.not_applicable),
        "per_class": {
            result.label: {
                **_estimate(result.estimate, summary),
                "coefficient": result.estimate.name,
                "prevalence": result.prevalence,
                "items": result.items,
                "specific_agreement": _number(result.specific_agreement),
                "confused_with": result.confused_with,
            }
            for result in summary.classes
        },
        "findings": [
            {"code": one.code, "message": one.message, "annotators": one.annotators, "labels": one.labels}
            for one in summary.findings
        ],
    }


def _estimate(estimate: Estimate, summary: Summary) -> dict[str, object]:
    return {
        **{name: _number(getattr(estimate, name)) for name in ("value", "low", "high")},
        "band": summary.band(estimate),
        "undefined": estimate.undefined,
        **{name: _number(getattr(estimate, name)) for name in ("observed", "chance", "standard_error")},
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None
