"""The decision on a whole delivery."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from agreement.acceptance.agreement_clauses import agreement_clauses
from agreement.acceptance.audit import Audit, audited
from agreement.acceptance.clause import Clause, Outcome
from agreement.acceptance.delivery_clauses import delivery_clauses, distribution_clause, label_mix
from agreement.acceptance.gold_clause import gold_clause
from agreement.acceptance.terms import Terms
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import count, listing
from agreement.core.study import Study
from agreement.ingest.options import FilePath
from agreement.ingest.parsers.files import Files
from agreement.measures.intervals import IntervalOptions
from agreement.review.advice import SAMPLING_STATEMENTS, renaming
from agreement.review.findings.copying import copied_answers, copies_in
from agreement.review.gold import Gold

VerdictName = Literal["accept", "reject", "inconclusive"]
_INCOMPARABLE = "The label mix is not the one that the floor was written for, and kappa changes with the mix."


@dataclass(frozen=True, kw_only=True, eq=False)
class Verdict:
    """`audit` is None unless the terms ask for one. `label_distribution` is indexed by label."""

    study: Study
    terms: Terms
    seed: int
    clauses: tuple[Clause, ...]
    audit: Audit | None
    label_distribution: pd.DataFrame
    # Cautions that come from the vendor's other deliveries.
    history: tuple[str, ...] = ()

    @property
    def verdict(self) -> VerdictName:
        if self.titles("fail"):
            return "reject"
        return "inconclusive" if self.titles("inconclusive") or not self.clauses else "accept"

    @property
    def reason(self) -> str:
        total = count(len(self.clauses), "clause")
        if failed := self.titles("fail"):
            return f"The delivery fails {len(failed):,} of {total}: {listing(failed)}."
        if unsettled := self.titles("inconclusive"):
            return (
                f"Nothing fails, but the evidence does not settle {len(unsettled):,} of {total}: {listing(unsettled)}."
            )
        return "The delivery meets every clause of the terms." if self.clauses else "The terms ask for nothing."

    @cached_property
    def cautions(self) -> tuple[str, ...]:
        """What a reader must know before relying on the decision."""
        return (*self.history, *self._cautions(), *(self.audit.notes if self.audit else ()), *self.study.warnings)

    def __str__(self) -> str:
        return f"{self.verdict.capitalize()}. {self.reason}"

    def titles(self, outcome: Outcome) -> list[str]:
        return [clause.title for clause in self.clauses if clause.outcome == outcome]

    def _cautions(self) -> Iterator[str]:
        terms, on_agreement = self.terms, self.terms.agreement or self.terms.classes
        if terms.judge_by == "estimate" and (on_agreement or terms.gold):
            yield (
                "These terms bind the point estimate, not its bound. A delivery just under a floor then passes "
                "about half the time, and more often on a small sample."
            )
        if terms.gold and (unmatched := Gold(self.study, terms.confidence).unmatched):
            yield unmatched
        if self.study.provenance.renames:
            yield renaming(self.study)
        if on_agreement and self.study.sampling == "enriched":
            yield SAMPLING_STATEMENTS["enriched"]
        if on_agreement and (copies := copies_in(self.study.ratings)):
            yield copied_answers(copies).message
        if self.verdict == "accept" and not (terms.gold or terms.audit):
            yield "The terms have no gold or audit clause, so nothing here shows that the labels are correct."


def accept(study: Study, terms: Terms, *, audit: FilePath | pd.DataFrame | None = None, seed: int = 0) -> Verdict:
    """Judges a whole delivery. `audit` is the filled-in `audit_sheet`, as a file or a DataFrame.

    >>> from agreement import from_counts, read_terms
    >>> terms = read_terms({"agreement": {"at_least": 0.7}})
    >>> [accept(from_counts([[45 * k, 5 * k], [5 * k, 45 * k]]), terms).verdict for k in (1, 10)]
    ['inconclusive', 'accept']
    """
    return verdict_on(study, terms, None if audit is None else Files.of_table(audit), seed)


def verdict_on(study: Study, terms: Terms, sheet: Files | None, seed: int) -> Verdict:
    IntervalOptions(seed=seed)
    if not isinstance(terms, Terms):
        raise InputError("Give terms as `read_terms` makes them from a file or a mapping.")
    if study.filters:
        raise InputError("A verdict covers the whole delivery, and this study is filtered.")
    audit_clause, audit = audited(study, terms, sheet, seed) if terms.audit or sheet else (None, None)
    mix = label_mix(study, terms)
    on_mix = distribution_clause(study, mix, terms.distribution) if terms.distribution else None
    on_agreement = list(agreement_clauses(study, terms, seed))
    if on_mix and on_mix.outcome != "pass":
        on_agreement = [clause.left_open(_INCOMPARABLE) if clause.bounds else clause for clause in on_agreement]
    clauses = (
        *on_agreement,
        gold_clause(study, terms, terms.gold.accuracy_at_least) if terms.gold else None,
        audit_clause,
        *(delivery_clauses(study, terms.delivery) if terms.delivery else ()),
        on_mix,
    )
    return Verdict(
        study=study, terms=terms, seed=seed, clauses=tuple(filter(None, clauses)), audit=audit, label_distribution=mix
    )
