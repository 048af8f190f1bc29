"""The report as strict JSON. Its keys are a promise: add to them, and rename none."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict

from agreement.core.estimate import Estimate
from agreement.core.study import Study
from agreement.ingest.clean.unmeasured import Unmeasured
from agreement.measures.bands import band_of
from agreement.measures.classes import ClassResult
from agreement.report import sentences, tables
from agreement.review.causes import Causes
from agreement.review.findings import Finding
from agreement.review.gold import Gold
from agreement.review.position_bias import position_bias
from agreement.review.summary import Summary

FORMAT_VERSION = 1


def json_report(summaries: Iterable[Summary], unmeasured: Iterable[Unmeasured] = ()) -> str:
    questions = [_question(summary) for summary in summaries]
    return strict_json({"questions": questions, "unmeasured": [asdict(question) for question in unmeasured]})


def strict_json(report: Mapping[str, object]) -> str:
    return json.dumps(_finite({"format_version": FORMAT_VERSION, **report}), indent=2, allow_nan=False) + "\n"


def _finite(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _finite(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def study_keys(study: Study) -> dict[str, object]:
    return {
        "name": study.name,
        "scale": study.scale,
        "items": study.n_items,
        "shared_items": study.n_shared_items,
        "annotators": None if study.ratings.is_anonymous else len(study.annotators),
        "ratings": study.kind.number_given(study.ratings),
        "answers": study.n_ratings,
        "labels": study.kind.class_labels,
        "models": study.models,
        "excluded": dict(study.excluded),
        "sampling": study.sampling,
        "filters": study.filters,
        "notes": study.notes,
        "warnings": study.warnings,
    }


def class_keys(result: ClassResult) -> dict[str, object]:
    own = ("prevalence", "items", "specific_agreement", "confused_with")
    return {"coefficient": result.estimate.name, **{name: getattr(result, name) for name in own}}


def estimate_keys(estimate: Estimate) -> dict[str, object]:
    return {name: getattr(estimate, name) for name in ("value", "low", "high", "undefined")}


def sized_keys(estimate: Estimate) -> dict[str, object]:
    return {**estimate_keys(estimate), "items": estimate.items}


def finding_keys(finding: Finding) -> dict[str, object]:
    keys = {name: getattr(finding, name) for name in ("code", "message", "annotators", "labels")}
    if finding.since:
        keys["since"] = finding.since.isoformat()
    if finding.groups:
        keys["groups"] = finding.groups
    return keys


def _question(summary: Summary) -> dict[str, object]:
    study = summary.study
    return {
        **study_keys(study),
        "interval": asdict(summary.interval),
        "bands": summary.bands,
        "target": summary.study.provenance.target,
        "headline": summary.headline.name,
        "headline_reason": summary.headline_reason,
        "repeats": study.provenance.repeats,
        "headline_by_repeats": {rule: _estimate(one, summary) for rule, one in summary.headline_by_repeats.items()},
        "advice": {"action": summary.advice.action, "message": str(summary.advice)},
        "coefficients": {name: _estimate(estimate, summary) for name, estimate in summary.coefficients.items()},
        "not_applicable": dict(summary.not_applicable),
        "per_class": {one.label: _estimate(one.estimate, summary) | class_keys(one) for one in summary.classes},
        "per_class_by": {
            family: {one.label: estimate_keys(one.estimate) for one in summary.analysis.classes_by(family)}
            for family in summary.analysis.class_families[1:]
        },
        "differences": summary.analysis.disagreements.fault_counts,
        "findings": [finding_keys(one) for one in summary.findings],
        "causes": _causes(summary.analysis.causes),
        "per_annotator": summary.per_annotator.to_dict("index"),
        "position_bias": position_bias(study, confidence=summary.interval.confidence).to_dict("index"),
        "gold": summary.analysis.graded and _gold(summary.analysis.graded),
        "data_card": sentences.data_card(summary),
    }


def _causes(causes: Causes) -> dict[str, object]:
    found = [
        {"code": one.code, "subject": one.subject, "measure": one.size.title, **sized_keys(one.size), **one.facts}
        for one in causes.found
    ]
    return {
        "found": found,
        "strictness_share": causes.strictness and sized_keys(causes.strictness.share),
        "not_searched": causes.missing,
        "sampling": causes.sampling,
    }


def _gold(gold: Gold) -> dict[str, object]:
    return {
        "accuracy": sized_keys(gold.accuracy),
        "per_annotator": tables.gold_by_annotator(gold).set_index("annotator").to_dict("index"),
        "per_class": gold.per_class.to_dict("index"),
        "shared_mistakes": len(gold.all_wrong),
        "sampling": gold.sampled or None,
    }


def _estimate(estimate: Estimate, summary: Summary) -> dict[str, object]:
    terms = {name: getattr(estimate, name) for name in ("observed", "chance", "standard_error")}
    return {**estimate_keys(estimate), "band": band_of(estimate, summary.bands), **terms}
