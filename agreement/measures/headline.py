"""Which coefficient leads a report, and why."""

from dataclasses import dataclass

from agreement.core.study import Study
from agreement.measures.requirements import few_distinct_sets

_ALPHA = "krippendorff_alpha_nominal"


@dataclass(frozen=True)
class Headline:
    name: str
    reason: str
    # The unweighted coefficient of the same family, which measures each class against the rest.
    class_family: str


def choose_headline(study: Study) -> Headline:
    people = len(study.annotators)
    family = "cohen_kappa" if people == 2 else _ALPHA
    if study.regions:
        name = "span_f1_exact" if study.scale == "spans" else "box_f1"
        return Headline(name, study.regions.unit, name)
    if study.kind and not (limit := few_distinct_sets(study)):
        return Headline("krippendorff_alpha_masi", study.kind.unit, _ALPHA)
    if study.kind:
        return Headline(
            _ALPHA, f"The unit of agreement is the whole set, and only exact matches count. Of MASI: {limit}", _ALPHA
        )
    if study.scale in ("interval", "ratio"):
        if study.is_complete:
            return Headline("icc_2_1", "The labels are scores, and everyone scored every item.", family)
        reason = "The labels are scores, and not everyone scored every item."
        return Headline("krippendorff_alpha_interval", reason, family)
    if study.is_ordered:
        credit = "the labels are ordered, so a near miss earns partial credit."
        if people == 2:
            return Headline("cohen_kappa_quadratic", f"There are two annotators and {credit}", family)
        return Headline("krippendorff_alpha_ordinal", f"It allows any number of annotators, and {credit}", family)
    if people == 2:
        return Headline(family, "There are two annotators, and the labels have no order.", family)
    if study.is_balanced and study.n_shared_items:
        reason = f"Every item has {study.ratings_per_item[0]} ratings, and the labels have no order."
        return Headline("fleiss_kappa", reason, "fleiss_kappa")
    return Headline(family, "It allows any number of ratings on an item, and the labels have no order.", family)
