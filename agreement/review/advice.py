"""What to do about a headline figure, and how far it reaches."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from agreement.core.estimate import Estimate
from agreement.core.phrases import displayed, figure, listing, quote
from agreement.core.provenance import Sampling
from agreement.core.study import Study
from agreement.measures.bands import NEEDS_FIXING, WELL_POSED
from agreement.review.findings import Finding

Action = Literal["fix_guideline", "read_disagreements", "well_posed", "not_measurable"]

SAMPLING_STATEMENTS: dict[Sampling, str] = {
    "unknown": "How the items were chosen is not recorded.",
    "all": "These are all the items of the batch.",
    "random": "These items are a random sample, so the figures describe the batch that they were drawn from.",
    "enriched": "These items were enriched for hard cases, so the figures describe only this sample, not the batch.",
}

_WORDING: dict[Action, tuple[str, str]] = {
    "fix_guideline": (
        "Fix the guideline before labelling more",
        "Agreement is low, under 0.40: people are not applying the same rules. Suspect the guideline first.",
    ),
    "read_disagreements": (
        "Read the disagreements",
        "Agreement is middling, so part of the task is unclear. The disputed items show which part.",
    ),
    "well_posed": (
        "The task is well posed",
        "Agreement is above 0.60, so people read the task alike. They may still share a mistake.",
    ),
}
_RANGES: dict[Action, str] = {
    "fix_guideline": "a guideline that needs fixing (under 0.40)",
    "read_disagreements": "a partly unclear task (0.40 to 0.60)",
    "well_posed": "a well-posed task (above 0.60)",
}


@dataclass(frozen=True, kw_only=True)
class Advice:
    """`doubt` is set when the interval, or a finding, may call for another action."""

    action: Action
    title: str
    reason: str
    doubt: str | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.title}.", self.reason, self.doubt]))


def advise(headline: Estimate, findings: Iterable[Finding], target: float | None = None) -> Advice:
    if headline.undefined:
        return Advice(action="not_measurable", title="Agreement cannot be measured", reason=headline.undefined)
    action, title, reason, doubt = _by_convention(headline) if target is None else _by_target(headline, target)
    doubts = [doubt] if doubt else []
    if doubt:
        title += ", though this is not settled"
    if action != "well_posed" and any(one.code in ("swapped_labels", "one_label_annotator") for one in findings):
        doubts.append("But start with the findings: one person's slip may explain much of this.")
    return Advice(action=action, title=title, reason=reason, doubt=" ".join(doubts) or None)


def _by_convention(headline: Estimate) -> tuple[Action, str, str, str | None]:
    action, at_worst, at_best = map(_action, (headline.value, headline.low, headline.high))
    doubt = None if at_worst == at_best else f"The interval spans from {_RANGES[at_worst]} to {_RANGES[at_best]}."
    return action, *_WORDING[action], doubt


def _by_target(headline: Estimate, target: float) -> tuple[Action, str, str, str | None]:
    is_open = displayed(headline.low) < target <= displayed(headline.high)
    doubt = "The interval reaches both sides of the target, and more shared items would narrow it." if is_open else None
    standing = f"Agreement is {figure(headline.value)}, against a target of {figure(target)}."
    if displayed(headline.value) >= target:
        return "well_posed", "The team meets its target", f"{standing} People may still share a mistake.", doubt
    if displayed(headline.value) < NEEDS_FIXING:
        reason = f"{standing} People are not applying the same rules, so suspect the guideline first."
        return "fix_guideline", "The team is below its target", reason, doubt
    reason = f"{standing} The disputed items show which part of the task is unclear."
    return "read_disagreements", "The team is below its target", reason, doubt


def renaming(study: Study) -> str:
    renames = listing(f"{quote(old)} as {quote(new)}" for old, new in study.provenance.renames.items())
    return f"The figures are for labels that were renamed or merged: {renames}."


def _action(value: float) -> Action:
    shown = displayed(value)
    return "fix_guideline" if shown < NEEDS_FIXING else "read_disagreements" if shown <= WELL_POSED else "well_posed"


def shortfall_doubt(high: float, target: float) -> str:
    """What to add on saying that a figure is below its target, given the top of its interval."""
    return ", though that is not settled" if displayed(high) >= target else ""
