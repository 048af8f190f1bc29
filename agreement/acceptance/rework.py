"""What a vendor is asked to do again after a rejection.

Nothing here looks at which items are gold or at their gold labels, so the list is the same whichever they are.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.acceptance.delivery_clauses import stray_labels
from agreement.acceptance.inspection import is_inspected
from agreement.acceptance.verdict import Verdict
from agreement.core.arrays import Mask
from agreement.core.errors import InputError
from agreement.core.kind import NO_LABEL
from agreement.core.phrases import count, quote
from agreement.core.study import Study
from agreement.review.disagreements import Disagreements

_ON_CORRECTNESS = {"audit", "gold"}
_THE_REST = "Check it again with the rest of the delivery"


@dataclass(frozen=True, eq=False)
class Rework:
    """`items` has the columns item, reason, delivered, audited and content. The most pressing come first."""

    items: pd.DataFrame
    advice: str


def rework_for(verdict: Verdict) -> Rework:
    if verdict.verdict != "reject":
        raise InputError("Only a rejected delivery has a rework list.")
    # Control tasks are listed by the same rules as other items, or their absence would mark them.
    parts = [_listed(study, verdict) for study in (verdict.study, verdict.study.control) if study]
    table = pd.concat(parts).sort_values(["rank", "item"]).drop_duplicates("item", ignore_index=True)
    return Rework(table.drop(columns="rank"), " ".join(_advice(verdict, table)))


def _listed(study: Study, verdict: Verdict) -> pd.DataFrame:
    """An item gets the first reason that applies to it, and that reason's `rank`."""
    reasons = dict(_reasons(study, verdict))
    ranks = np.select(list(reasons.values()), range(len(reasons)), -1)
    listed = np.flatnonzero(ranks >= 0)
    return pd.DataFrame(
        {
            "rank": ranks[listed],
            "item": study.items.take(listed),
            "reason": pd.Index(list(reasons), dtype=str).take(ranks[listed]),
            "delivered": study.kind.final_labels(study.ratings).take(listed),
            "audited": _audited_labels(verdict).reindex(study.items.take(listed), fill_value="").to_numpy(),
            "content": "" if study.content is None else study.content.take(listed).to_numpy(),
        }
    )


def _failed(verdict: Verdict) -> set[str]:
    return {clause.name for clause in verdict.clauses if clause.outcome == "fail"}


def _audited_labels(verdict: Verdict) -> "pd.Series[str]":
    return verdict.audit.defects.set_index("item")["audited"] if verdict.audit else pd.Series(dtype=str)


def _reasons(study: Study, verdict: Verdict) -> Iterator[tuple[str, Mask]]:
    terms, failed = verdict.terms, _failed(verdict)
    disputed = Disagreements(study).disputed
    found = "The auditor found it wrong" if is_inspected(study) else "The auditor gave another label"
    yield found, np.asarray(study.items.isin(_audited_labels(verdict).index))
    if "labels" in failed and terms.delivery and terms.delivery.labels:
        strays = stray_labels(study, terms.delivery.labels).index
        yield "It has a label that the terms do not allow", _holding(study, list(strays))
    if failed & {"agreement", *_ON_CORRECTNESS}:
        yield "The annotators tie, so it has no label", np.asarray(study.kind.final_labels(study.ratings) == NO_LABEL)
    for clause in verdict.clauses:
        if clause.name == "class" and clause.outcome == "fail" and clause.label is not None:
            yield f"The annotators differ on {quote(clause.label)}", disputed & _holding(study, [clause.label])
    if failed & {"agreement", *_ON_CORRECTNESS}:
        yield "The annotators differ", disputed
    if failed & _ON_CORRECTNESS:
        yield _THE_REST, np.ones(study.n_items, dtype=bool)


def _holding(study: Study, labels: list[str]) -> Mask:
    classes = study.ratings.by_class
    return classes.items_holding(pd.Index(classes.labels).isin(labels)[classes.label_codes])


def _advice(verdict: Verdict, table: pd.DataFrame) -> Iterator[str]:
    failed, marked = _failed(verdict), int(table["reason"].ne(_THE_REST).sum())
    if failed & _ON_CORRECTNESS:
        first = f", starting with the {marked:,} that {'is' if marked == 1 else 'are'} wrong or in dispute"
        yield f"All {count(len(table), 'item')} must be checked again{first if marked else ''}."
        yield "Only a sample was checked, so most of the errors lie among items that nobody has looked at."
    elif marked:
        yield f"The vendor should look again at {count(marked, 'item')}."
    if failed & {"agreement", "class"}:
        yield "Making the annotators' answers match would raise agreement and prove nothing: they must relabel apart."
    if "items" in failed:
        yield "The missing items cannot be listed, since the delivery does not name them."
    if "overlap" in failed:
        yield "More items need a second label. They should be drawn at random, so they are not listed."
