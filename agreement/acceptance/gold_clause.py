"""The clause on accuracy against gold labels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.acceptance.clause import Clause, against_floor, lot_size
from agreement.acceptance.terms import Terms
from agreement.core.phrases import count, level, quoted
from agreement.core.study import Study
from agreement.measures.delivered import NO_LABEL, Delivered
from agreement.measures.proportions import exact_bounds
from agreement.review.gold import Gold


def gold_clause(study: Study, terms: Terms, floor: float) -> Clause:
    clause = Clause(name="gold", title="Accuracy on gold", requirement=f"at least {level(floor)}", limit=floor)
    lot = lot_size(study, terms)
    if study.is_gold is not None and not study.is_gold.all():
        study = study.keep_ratings(~study.is_gold)
    graded = study if study.has_gold.any() else study.control
    if graded is None or graded.gold is None or not graded.has_gold.any():
        return clause.left_open("No item has a gold label. Supply a table of item and label as gold.")
    if study.is_continuous:
        return clause.left_open("Accuracy needs exact matches, and these scores are continuous.")
    if study.regions:
        gold = Gold(study, terms.confidence)
        if gold.obstacle:
            return clause.left_open(gold.obstacle)
        shares = np.bincount(gold.study.item_codes, gold.credits) / gold.study.ratings_per_item
        return _judged(replace(clause, title="Mean F1 on gold", items=len(shares)), terms, float(shares.sum()), lot)
    if not _uses_a_gold_label(graded, graded.gold):
        unknown = quoted(graded.gold[graded.has_gold].unique())
        return clause.left_open(
            f"No annotator uses any of the gold labels, {unknown}. Spell them as the delivery does."
        )
    clause = replace(clause, items=int(graded.has_gold.sum()))
    if graded is study:
        return _on_delivered_labels(clause, study, graded.gold, terms, lot)
    # Far more people answer a control task than an item, so their majority would flatter the delivery.
    right = graded.label_codes == graded.gold_codes[graded.item_codes]
    shares = np.bincount(graded.item_codes, right) / graded.ratings_per_item
    return _judged(replace(clause, title="Accuracy on control tasks"), terms, float(shares.sum()), lot)


def _uses_a_gold_label(study: Study, gold: "pd.Series[str]") -> bool:
    if study.kind is None:
        return bool((study.gold_codes >= 0).any())
    # A gold set that nobody gave whole can still be the delivered one.
    gold_classes = study.kind.with_answers(list(gold[study.has_gold].unique())).classes[:-1]
    return bool((study.gold_codes >= 0).any()) or not set(gold_classes).isdisjoint(study.class_labels)


def _on_delivered_labels(clause: Clause, study: Study, gold: "pd.Series[str]", terms: Terms, lot: int | None) -> Clause:
    delivered, gold_labels = Delivered(study), gold.to_numpy()
    right = int((study.has_gold & (delivered.labels == gold_labels)).sum())
    tied_items = np.flatnonzero(study.has_gold & (delivered.labels == NO_LABEL))
    ties = sum(map(delivered.could_be, tied_items.tolist(), gold_labels[tied_items]))
    judged = _judged(clause, terms, right, lot)
    if study.ratings_per_item[study.has_gold].max() > 1:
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
