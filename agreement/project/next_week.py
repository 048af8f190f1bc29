"""What the work so far says about the next: the overlap that it needs, and the gold that can be mixed in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from agreement.acceptance.overlap import MOST_CLASSES, plan_overlap
from agreement.core.phrases import count, figure, quoted
from agreement.core.study import Study
from agreement.project.calibration import Calibration
from agreement.project.view import View
from agreement.review.calibration import Seen
from agreement.review.next_work.dealing import ENOUGH_SHARED, WorkPlan

_USUAL_MIX, _USUAL_KAPPA, _MARGIN = {"common": 80.0, "rare": 20.0}, 0.7, 0.05
_MOST_OVERLAP = 0.5


@dataclass(frozen=True)
class Expectation:
    """The label mix in per cent, and the kappa."""

    mix: dict[str, float]
    kappa: float
    is_measured: bool

    @classmethod
    def of(cls, view: View | None) -> "Expectation":
        if view is None or view.study.kind.has_parts or not 2 <= len(view.classes) <= MOST_CLASSES:
            return cls(_USUAL_MIX, _USUAL_KAPPA, is_measured=False)
        mix = {one.label: float(f"{100 * one.prevalence:.3g}") for one in view.classes}
        kappa = _USUAL_KAPPA if view.unweighted.undefined else min(max(round(view.unweighted.value, 2), 0.0), 0.99)
        return cls(mix, kappa, is_measured=True)


def overlap_needed(view: View | None, items: int, people: int) -> tuple[float, str]:
    """The share of the items to double-label, and why."""
    expected, target = Expectation.of(view), view and view.target
    if sum(share > 0 for share in expected.mix.values()) < 2:
        expected = Expectation.of(None)
    needs = {f"to know kappa to within ±{_MARGIN}": plan_overlap(expected.mix, expected.kappa, within=_MARGIN).items}
    if target and target < expected.kappa:
        needs[f"to show that the target of {figure(target)} is met"] = plan_overlap(
            expected.mix, expected.kappa, floor=target
        ).items
    # A figure just above its target would take any number of items to tell from it.
    goal, shared = min(needs.items(), key=lambda need: need[1])
    if shared < people * ENOUGH_SHARED / 2:
        goal, shared = f"for everyone to share {ENOUGH_SHARED}", people * ENOUGH_SHARED // 2
    basis = "" if expected.is_measured else "without a batch to go by, "
    reason = f"{basis}it takes about {count(shared, 'double-labelled item')} {goal}."
    if shared > _MOST_OVERLAP * items:
        reason += " That is over half of these items, so half is suggested. Measure several such batches together."
    return min(shared / max(items, 1), _MOST_OVERLAP) if people > 1 else 0.0, reason[0].upper() + reason[1:]


def gold_to_mix_in(
    calibration: Calibration, names: Sequence[str], further: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, set[str]]]:
    """The stated, the promoted and `further` gold; and by name, the items that each has met before."""
    study = calibration.queue.whole.with_every_vote
    gold: dict[str, str] = {}
    if study.gold is not None:
        has_gold = study.item_details.has_gold
        gold = dict(zip(study.items[has_gold], study.gold[has_gold], strict=True))
    gold |= {**calibration.gold, **further}
    rated = [pair for part in (study, calibration.queue.whole.control) if part for pair in _who_rated(part, list(gold))]
    # Gold in a plan that has not come back is dealt again, so that a plan can be made afresh.
    met = Seen([*rated, *calibration.asked])
    return gold, {name: met.by(name) | calibration.seen.perhaps_by(name) for name in names}


def _who_rated(study: Study, items: list[str]) -> list[tuple[str, str]]:
    part = study.keep_ratings(study.items.isin(items)[study.ratings.item_codes]).to_frame()
    return list(zip(part["item"], part["annotator"], strict=True))


def still_to_label(items: Sequence[str], study: Study) -> tuple[list[str], list[str]]:
    """Without those that have ratings already, and a sentence if there were any."""
    listed = pd.Index(items, dtype=str)
    done = listed[listed.isin(study.items)].unique()
    notes = [f"Not dealt, being labelled already: {count(len(done), 'item')}, such as {quoted(done[:1])}."]
    return listed[~listed.isin(done)].tolist(), notes if len(done) else []


def key_for(plan: WorkPlan, study: Study) -> pd.DataFrame:
    """With the question, and the ratings that each item has so far, by which a stray one is noticed."""
    so_far = pd.Series(study.ratings.per_item, study.items).reindex(plan.key["item"], fill_value=0)
    return plan.key.assign(question=study.name, ratings=so_far.to_numpy())
