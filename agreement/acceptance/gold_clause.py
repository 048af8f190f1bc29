"""The clause on accuracy against gold labels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.acceptance.clause import Clause, against_floor, lot_size
from agreement.acceptance.terms import Terms
from agreement.core.kind import NO_LABEL
from agreement.core.phrases import count, level, quoted
from agreement.core.study import Study
from agreement.measures.proportions import exact_bounds
from agreement.review.gold import Gold


def gold_clause(study: Study, terms: Terms, floor: float) -> Clause:
    clause = Clause(name="gold", title="Accuracy on gold", requirement=f"at least {level(floor)}", limit=floor)
    lot = lot_size(study, terms)
    if study.ratings.is_gold is not None and not study.ratings.is_gold.all():
        study = study.keep_ratings(~study.ratings.is_gold)
    graded = study if study.item_details.has_gold.any() else study.control
    if graded is None or graded.gold is None or not graded.item_details.has_gold.any():
        return clause.left_open("No item has a gold label. Supply a table of item and label as gold.")
    if not study.kind.has_classes:
        return clause.left_open("Accuracy needs exact matches, and these scores are continuous.")
    if not study.kind.answers_recur:
        gold = Gold(study, terms.confidence)
        if gold.obstacle:
            return clause.left_open(gold.obstacle)
        shares = np.bincount(gold.study.ratings.item_codes, gold.credits) / gold.study.ratings.per_item
        return _judged(
            replace(clause, title=f"{study.kind.wording.gold_figure} on gold", items=len(shares)),
            terms,
            float(shares.sum()),
            lot,
        )
    if not _uses_a_gold_label(graded, graded.gold):
        unknown = quoted(graded.gold[graded.item_details.has_gold].unique())
        return clause.left_open(
            f"No annotator uses any of the gold labels, {unknown}. Spell them as the delivery does."
        )
    clause = replace(clause, items=int(graded.item_details.has_gold.sum()))
    if graded is study:
        return _on_delivered_labels(clause, study, graded.gold, terms, lot)
    # Far more people answer a control task than an item, so their majority would flatter the delivery.
    right = graded.ratings.label_codes == graded.gold_codes[graded.ratings.item_codes]
    shares = np.bincount(graded.ratings.item_codes, right) / graded.ratings.per_item
    return _judged(replace(clause, title="Accuracy on control tasks"), terms, float(shares.sum()), lot)


def _uses_a_gold_label(study: Study, gold: "pd.Series[str]") -> bool:
    # A gold set that nobody gave whole can still be the delivered one.
    gold_labels = {
        label for answer in gold[study.item_details.has_gold].unique() for label in study.kind.labels_in(answer)
    }
    return bool((study.gold_codes >= 0).any()) or not gold_labels.isdisjoint(study.ratings.class_labels)


def _on_delivered_labels(clause: Clause, study: Study, gold: "pd.Series[str]", terms: Terms, lot: int | None) -> Clause:
    delivered, gold_labels = study.kind.final_labels(study.ratings), gold.to_numpy()
    right = int((study.item_details.has_gold & (delivered == gold_labels)).sum())
    tied_items = np.flatnonzero(study.item_details.has_gold & (delivered == NO_LABEL))
    ties = sum(
        study.kind.could_merge_into(study.ratings.answers_to(item), gold_labels[item]) for item in tied_items.tolist()
    )
    judged = _judged(clause, terms, right, lot)
    if study.ratings.per_item[study.item_details.has_gold].max() > 1:
        judged = replace(judged, reason=f"{judged.reason} Each item counts once, by its majority label.")
    if not ties:
        return judged
    counted = f"{count(ties, 'tie')} between the gold label and another counted as wrong."
    if judged.outcome == "fail" and _judged(clause, terms, right + ties, lot).outcome != "fail":
        return judged.left_open(f"{counted} It would not fail without them: have the vendor settle its ties.")
    return replace(judged, reason=f"{judged.reason} {counted}")


def _judged(clause: Clause, terms: Terms, right: float, lot: int | None) -> Clause:
    def bounds_at(growth: float) -> tuple[float, float]:
        low, high = exact_bounds(right * growth, clause.items * growth, 1 - terms.confidence)
        return round(float(low), 12), round(float(high), 12)

    return against_floor(replace(clause, value=right / clause.items), terms, bounds_at, "gold item", lot, share=True)
