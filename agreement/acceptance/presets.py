"""Terms to start from."""

from dataclasses import dataclass

from agreement.acceptance.terms import AgreementTerms, AuditTerms, DeliveryTerms, Terms
from agreement.core.kind import Kind


@dataclass(frozen=True, kw_only=True)
class Preset:
    """`floor` is on agreement. It stands in for the audit where answers cannot be audited."""

    title: str
    suits: str
    audit: AuditTerms
    floor: float
    # The share of items to be labelled twice, if the floor applies beside the audit too.
    overlap: float | None = None

    def terms(self, kind: Kind | None = None) -> Terms:
        can_be_audited = kind is None or kind.has_classes
        return Terms(
            audit=self.audit if can_be_audited else None,
            agreement=AgreementTerms(at_least=self.floor) if self.overlap or not can_be_audited else None,
            delivery=DeliveryTerms(overlap_at_least=self.overlap) if self.overlap else None,
        )


PRESETS = (
    Preset(
        title="Spot check",
        suits="For a pilot, or for bulk training data in which some noise does little harm.",
        audit=AuditTerms(acceptable_error=0.05, rejectable_error=0.15),
        floor=0.6,
    ),
    Preset(
        title="Standard",
        suits="For regular deliveries that you pay for and train on.",
        audit=AuditTerms(acceptable_error=0.02, rejectable_error=0.06),
        floor=0.7,
    ),
    Preset(
        title="Strict",
        suits="For test sets, and for labels on which a mistake harms someone.",
        audit=AuditTerms(acceptable_error=0.01, rejectable_error=0.03, buyer_risk=0.05),
        floor=0.8,
        overlap=0.1,
    ),
)
