"""The public interface, which `agreement` offers under its own name."""

from agreement.acceptance.audit import Audit
from agreement.acceptance.clause import Clause
from agreement.acceptance.overlap import OverlapPlan, plan_overlap
from agreement.acceptance.plans import AuditPlan, plan_audit
from agreement.acceptance.sample import audit_sheet
from agreement.acceptance.terms import Terms, read_terms
from agreement.acceptance.verdict import Verdict, accept
from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.study import Study
from agreement.ingest.api import from_counts, ledger, read, read_questions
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
from agreement.measures.intervals import IntervalOptions
from agreement.project.addition import Addition
from agreement.project.projects import Project, open_project
from agreement.review.advice import Advice
from agreement.review.annotators import pairwise, per_annotator
from agreement.review.causes import Cause
from agreement.review.comparison import Comparison, compare
from agreement.review.consensus import consensus
from agreement.review.disagreements import disagreements
from agreement.review.findings import Finding
from agreement.review.gold import GoldResult, against_gold
from agreement.review.judges import Judgement, compare_judges, judge
from agreement.review.model_differences import ModelComparison
from agreement.review.next_work.dealing import WorkPlan, assign
from agreement.review.next_work.extra_votes import ExtraVotes, extra_votes
from agreement.review.position_bias import position_bias
from agreement.review.slices import per_slice
from agreement.review.subsets import Subset, within_classes, without_dominant
from agreement.review.summary import Summary
from agreement.review.training import held_out_accuracy
from agreement.review.trends.trend import Trend
from agreement.version import __version__
from agreement.warehouse.api import summarize, trend

__all__ = [
    "Addition",
    "Advice",
    "Audit",
    "AuditPlan",
    "Cause",
    "ClassResult",
    "Clause",
    "Comparison",
    "Estimate",
    "ExtraVotes",
    "Finding",
    "GoldResult",
    "InputError",
    "IntervalOptions",
    "Judgement",
    "ModelComparison",
    "OverlapPlan",
    "Project",
    "Study",
    "Subset",
    "Summary",
    "Terms",
    "Trend",
    "Verdict",
    "WorkPlan",
    "__version__",
    "accept",
    "against_gold",
    "assign",
    "audit_sheet",
    "brennan_prediger",
    "coefficient",
    "cohen_kappa",
    "compare",
    "compare_judges",
    "confusion_matrix",
    "conger_kappa",
    "consensus",
    "cronbach_alpha",
    "disagreements",
    "extra_votes",
    "fleiss_kappa",
    "from_counts",
    "gwet_ac1",
    "gwet_ac2",
    "held_out_accuracy",
    "icc",
    "judge",
    "krippendorff_alpha",
    "ledger",
    "light_kappa",
    "open_project",
    "pairwise",
    "per_annotator",
    "per_class",
    "per_slice",
    "percent_agreement",
    "plan_audit",
    "plan_overlap",
    "position_bias",
    "read",
    "read_questions",
    "read_terms",
    "scott_pi",
    "summarize",
    "trend",
    "within_classes",
    "without_dominant",
]
