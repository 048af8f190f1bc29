"""How far annotators agree, and where they do not. The names in `__all__` are the public interface."""

from agreement.errors import InputError
from agreement.measures.api import (
    brennan_prediger,
    coefficient,
    cohen_kappa,
    confusion_matrix,
    conger_kappa,
    cronbach_alpha,
    fleiss_kappa,
    gwet_ac1,
    gwet_ac2,
    icc,
    krippendorff_alpha,
    light_kappa,
    per_class,
    percent_agreement,
    scott_pi,
)
from agreement.measures.classes import ClassResult
from agreement.measures.estimates import Estimate
from agreement.measures.intervals import IntervalOptions
from agreement.readers.api import from_counts, ledger, read, read_questions
from agreement.review.advice import Advice
from agreement.review.disagreements import disagreements
from agreement.review.findings import Finding
from agreement.review.subsets import Subset, within_classes, without_dominant
from agreement.review.summary import Summary, summarize
from agreement.study import Study

__all__ = [
    "Advice",
    "ClassResult",
    "Estimate",
    "Finding",
    "InputError",
    "IntervalOptions",
    "Study",
    "Subset",
    "Summary",
    "brennan_prediger",
    "coefficient",
    "cohen_kappa",
    "confusion_matrix",
    "conger_kappa",
    "cronbach_alpha",
    "disagreements",
    "fleiss_kappa",
    "from_counts",
    "gwet_ac1",
    "gwet_ac2",
    "icc",
    "krippendorff_alpha",
    "ledger",
    "light_kappa",
    "per_class",
    "percent_agreement",
    "read",
    "read_questions",
    "scott_pi",
    "summarize",
    "within_classes",
    "without_dominant",
]
