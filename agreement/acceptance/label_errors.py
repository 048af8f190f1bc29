"""How often the final labels are wrong. Only gold or a random audit can tell, and votes cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from agreement.acceptance.filled_sheet import read_whole_sheet
from agreement.acceptance.inspection import RIGHT, WRONG, is_inspected
from agreement.acceptance.plans import error_rate_limits
from agreement.acceptance.sample import Draw, Sample
from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.kind import NO_LABEL
from agreement.core.phrases import count, level
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files
from agreement.ingest.values.labels import label_key
from agreement.measures.proportions import exact_bounds

USUAL_AUDIT_SIZE = 200
_CONFIDENCE = 0.95
_TAIL = (1 - _CONFIDENCE) / 2


@dataclass(frozen=True)
class LabelErrors:
    """The share of wrong ones among the final labels that were checked."""

    source: Literal["gold", "audit"]
    wrong: int
    rate: Estimate
    cautions: tuple[str, ...]

    def __str__(self) -> str:
        rate, basis = self.rate, "Against gold" if self.source == "gold" else "In a random audit"
        return (
            f"{basis}, {self.wrong:,} of {count(rate.items, 'final label')} are wrong: {rate.value:.1%} "
            f"({level(rate.confidence)} interval {rate.low:.1%} to {rate.high:.1%})."
        )


def why_no_check(study: Study) -> str | None:
    return None if study.kind.has_classes else "An error rate counts exact matches, and these scores are continuous."


def errors_on_gold(labels: pd.DataFrame, study: Study) -> LabelErrors | None:
    """None without gold, and where the gold is itself one of the votes."""
    checked = labels[(labels["gold"] != "") & (labels["label"] != NO_LABEL)]
    is_a_vote = study.ratings.is_gold is not None and study.ratings.is_gold.any()
    if checked.empty or is_a_vote or why_no_check(study):
        return None
    if not study.kind.has_parts and not checked["gold"].isin(study.labels).any():  # it is spelled in another way
        return None
    if is_inspected(study):
        codes, answers = pd.factorize(pd.concat([checked["label"], checked["gold"]]))
        wrong = int(np.count_nonzero(study.kind.with_answers(list(answers)).distances(*codes.reshape(2, -1))))
    else:
        wrong = _differences(checked["label"], checked["gold"])
    low, high = map(float, exact_bounds(wrong, len(checked), _TAIL))
    cautions = _unresolved(int((labels["gold"] != "").sum()) - len(checked))
    if len(checked) < (labels["label"] != NO_LABEL).sum():
        cautions.append("This holds for the other items only if the gold ones are a random sample of them.")
    return LabelErrors("gold", wrong, _rate(wrong, len(checked), low, high), tuple(cautions))


def audit_sheet_for(labels: pd.DataFrame, study: Study, size: int, seed: int = 0) -> pd.DataFrame:
    """A blind sheet of random items. Its stamp is of the final labels, so that a later change to them shows."""
    if obstacle := why_no_check(study):
        raise InputError(obstacle)
    if size < 1:
        raise InputError(f"An audit needs at least one item, not {size}.")
    draw = Draw.of_labels(study, final := pd.Index(labels["label"]), seed)
    return Sample(study, draw, draw.items(study, min(size, study.n_items)), final).sheet()


def choices_for(study: Study) -> Sequence[str]:
    """What its sheet offers in a drop-down."""
    if is_inspected(study):
        return RIGHT, WRONG
    return () if study.kind.has_parts else study.labels


def errors_in_audit(labels: pd.DataFrame, study: Study, sheet: Files) -> LabelErrors:
    if obstacle := why_no_check(study):
        raise InputError(obstacle)
    filled = read_whole_sheet(sheet, study, Draw.of_labels(study, pd.Index(labels["label"]), 0))
    final, audited = labels["label"].take(filled.items).to_numpy(), np.array(filled.labels, dtype=object)
    is_checked, is_blank = (final != NO_LABEL) & (audited != ""), (final != NO_LABEL) & (audited == "")
    if not is_checked.any():
        raise InputError(f"{sheet.name}: Its column label is empty. Fill it in with each item's right label.")
    wrong, checked = _differences(pd.Series(final[is_checked]), pd.Series(audited[is_checked])), int(is_checked.sum())
    wrong = int((audited[is_checked] == WRONG).sum()) if is_inspected(study) else wrong
    cautions = [*filled.notes, *_unresolved(int((final == NO_LABEL).sum()))]
    if is_blank.any():
        cautions.append(
            f"Left blank: {count(int(is_blank.sum()), 'row')}. If those are the hard ones, the rate is too low."
        )
    if filled.relabelled:
        cautions.append(
            "The final labels have changed since the sheet was drawn. If its own items were corrected, the rate is "
            "too low for the rest, so draw a new sheet."
        )
    low, high = error_rate_limits(wrong, checked, int((labels["label"] != NO_LABEL).sum()), _TAIL)
    return LabelErrors("audit", wrong, _rate(wrong, checked, low, high), tuple(cautions))


def _differences(final: "pd.Series[str]", right: "pd.Series[str]") -> int:
    pairs = pd.DataFrame({"final": final, "right": right}).value_counts().reset_index().to_numpy().tolist()
    return int(sum(number for one, other, number in pairs if label_key(one) != label_key(other)))


def _unresolved(items: int) -> list[str]:
    return [f"Not counted, having no final label: {count(items, 'unresolved item')}."] if items else []


def _rate(wrong: int, checked: int, low: float, high: float) -> Estimate:
    return Estimate(
        name="error_rate",
        title="Error rate",
        items=checked,
        confidence=_CONFIDENCE,
        value=wrong / checked,
        low=low,
        high=high,
    )
