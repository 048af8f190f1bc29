"""Every coefficient: its name, its formula, and what it needs. A new one is one more entry."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from agreement.core.errors import InputError
from agreement.core.kind import Scale
from agreement.core.study import Study
from agreement.measures import alpha, kappas, matching
from agreement.measures import requirements as needs
from agreement.measures.distances import Distance, Jaccard, LabelDistance, Linear, Masi, Nominal, Quadratic, Ratio
from agreement.measures.formula import Formula
from agreement.measures.intraclass import intraclass
from agreement.measures.patterns import Patterns

_SINGLE: tuple[Scale, ...] = ("nominal", "ordinal", "interval", "ratio")
# These also serve whole sets and rankings, as exact matches.
_ON_WHOLE_SETS = ("percent_agreement", "cohen_kappa", "fleiss_kappa", "krippendorff_alpha_nominal")
_OVERLAPPING: tuple[tuple[str, str, Scale, str], ...] = (
    ("box_f1", "Box F1", "boxes", "Boxes"),
    ("mask_f1", "Mask F1", "masks", "Polygons and masks"),
    ("segment_f1", "Segment F1", "segments", "Segments"),
)


@dataclass(frozen=True)
class Coefficient:
    name: str
    title: str
    meaning: str
    formula: Callable[[Distance], Formula]
    requirements: tuple[needs.Requirement, ...]
    distance: type[LabelDistance] = Nominal
    # False for figures that are not chance-corrected agreement, to which the bands do not apply.
    banded: bool = True
    # The scales on which it is offered. For marks, the units that it is worked out on, and whether label by label too.
    scales: tuple[Scale, ...] = _SINGLE
    units: str | None = None
    per_label: bool = False

    @property
    def is_a_distance(self) -> bool:
        """Lower is better, and it has no upper end, so it shares no axis or floor with the rest."""
        return self.formula is matching.median_score

    @property
    def is_an_alpha(self) -> bool:
        return self.name.startswith("krippendorff")

    @property
    def ignores_names(self) -> bool:
        """It needs each item's labels, and not who gave which."""
        return self.formula in (
            kappas.percent_agreement,
            kappas.fleiss,
            kappas.gwet,
            kappas.brennan_prediger,
            alpha.alpha,
            alpha.ordinal_alpha,
            matching.f1,
            matching.mean_score,
            matching.median_score,
        )

    def build(self, patterns: Patterns) -> Formula:
        return self.formula(self.distance(patterns))

    def build_for_resampling(self, patterns: Patterns) -> Formula:
        return self.formula(self.distance(patterns).for_resampling())

    def why_not(self, study: Study) -> str | None:
        """Why the coefficient does not apply to this study, or None if it does."""
        if study.scale not in self.scales:
            return f"It does not apply on a {study.scale} scale."
        # The one-way ICC is for annotators who vary from item to item, so it needs no names either.
        needs_no_names = self.ignores_names or needs.balanced in self.requirements
        requirements = self.requirements if needs_no_names else (needs.named_annotators, *self.requirements)
        return next(filter(None, (requirement(study) for requirement in requirements)), None)


def _with_weights(plain: Coefficient, name: str = "", title: str = "") -> Iterator[Coefficient]:
    yield plain
    for weights, distance, cost in (("linear", Linear, "distance"), ("quadratic", Quadratic, "squared distance")):
        yield Coefficient(
            f"{name or plain.name}_{weights}",
            f"{title or plain.title}, {weights} weights",
            f"A miss costs its {cost} on the scale.",
            plain.formula,
            (needs.ordered, *plain.requirements),
            distance,
        )


def _kappa_family() -> Iterator[Coefficient]:
    pair, anyone = (needs.two_annotators, needs.classes), (needs.classes,)
    by_label_count = (needs.classes, needs.known_label_count)
    yield Coefficient(
        "percent_agreement",
        "Raw agreement",
        "How often two ratings of an item are the same. Not corrected for chance.",
        kappas.percent_agreement,
        anyone,
        banded=False,
    )
    meaning = "Chance comes from each annotator's own label mix."
    yield from _with_weights(Coefficient("cohen_kappa", "Cohen's kappa", meaning, kappas.cohen, pair))
    meaning = "Chance comes from the two annotators' pooled label mix."
    yield Coefficient("scott_pi", "Scott's pi", meaning, kappas.scott, pair)
    meaning = "Chance comes from everyone's pooled label mix. Allows gaps."
    yield from _with_weights(Coefficient("fleiss_kappa", "Fleiss' kappa", meaning, kappas.fleiss, anyone))
    meaning = "Cohen's kappa extended to any number of annotators."
    conger = Coefficient("conger_kappa", "Conger's kappa", meaning, kappas.conger, (*anyone, needs.few_label_mixes))
    yield from _with_weights(conger)
    yield Coefficient(
        "light_kappa",
        "Light's kappa (mean of pairs)",
        "The plain mean of Cohen's kappa over all pairs of annotators.",
        kappas.light,
        (needs.classes, needs.every_pair_overlaps),
    )
    meaning = "Expects little chance agreement when one label dominates, so it stays high on skewed data."
    gwet = Coefficient("gwet_ac1", "Gwet's AC1", meaning, kappas.gwet, by_label_count)
    yield from _with_weights(gwet, "gwet_ac2", "Gwet's AC2")
    meaning = "Chance is a uniform guess among the labels, whatever their real mix."
    uniform = Coefficient(
        "brennan_prediger", "Brennan-Prediger (PABAK)", meaning, kappas.brennan_prediger, by_label_count
    )
    yield from _with_weights(uniform, title="Brennan-Prediger")


def _alphas() -> Iterator[Coefficient]:
    ranked = (needs.ordered, needs.few_distinct_scores)
    for level, meaning, formula, requirements, distance in (
        ("nominal", "Any annotators, any gaps; every miss costs alike.", alpha.alpha, (needs.classes,), Nominal),
        ("ordinal", "A miss costs more the more ratings lie between.", alpha.ordinal_alpha, ranked, Nominal),
        ("interval", "A miss costs its squared difference.", alpha.alpha, (needs.ordered,), Quadratic),
        ("ratio", "A miss costs its size relative to the scores.", alpha.alpha, (*ranked, needs.true_zero), Ratio),
    ):
        title = f"Krippendorff's alpha ({level})"
        yield Coefficient(f"krippendorff_alpha_{level}", title, meaning, formula, requirements, distance)


def _correlations() -> Iterator[Coefficient]:
    for model, kind, design in (
        (1, "Agreement among annotators who vary from item to item", needs.balanced),
        (2, "Absolute agreement", needs.complete),
        (3, "Consistency, which forgives a constant offset", needs.complete),
    ):
        for size, unit in (("1", "one rating"), ("k", "the mean of an item's ratings")):
            formula = partial(intraclass, model=model, averaged=size == "k")
            requirements = (needs.ordered, design, needs.several_items)
            yield Coefficient(
                f"icc_{model}_{size}", f"ICC({model},{size})", f"{kind}, for {unit}.", formula, requirements
            )
    yield Coefficient(
        "cronbach_alpha",
        "Cronbach's alpha (not agreement)",
        "Answers another question: whether scores rise and fall together. It can be 1 when no two match.",
        partial(intraclass, model=3, averaged=True),
        (needs.ordered, needs.complete, needs.several_items),
        banded=False,
    )


def _indices() -> Iterator[Coefficient]:
    two_by_two = (needs.two_annotators, needs.two_labels)
    for kind, meaning, formula in (
        ("prevalence", "How far one label dominates, from 0 to 1. Not agreement.", kappas.prevalence_index),
        ("bias", "How far the two annotators' label rates differ. Not agreement.", kappas.bias_index),
    ):
        yield Coefficient(f"{kind}_index", f"{kind.title()} index", meaning, formula, two_by_two, banded=False)


def _on_sets() -> Iterator[Coefficient]:
    for name, title, distance, meaning in (
        ("masi", "MASI", Masi, "Sets earn credit for what they share, and more where one holds the other."),
        ("jaccard", "Jaccard", Jaccard, "Sets earn credit for the share of their labels that they have in common."),
    ):
        yield Coefficient(
            f"krippendorff_alpha_{name}",
            f"Krippendorff's alpha ({title})",
            meaning,
            alpha.alpha,
            (),
            distance,
            scales=("multilabel",),
        )


def _on_spans() -> Iterator[Coefficient]:
    spans = partial(Coefficient, scales=("spans",), per_label=True)
    for rule, title, meaning in (
        ("exact", "exact", "Spans match on start, end and label."),
        ("overlap", "overlapping", "Spans match if they overlap and have one label."),
        ("boundaries", "label-blind", "Spans match on start and end, whatever their labels."),
    ):
        yield spans(
            f"span_f1_{rule}", f"Span F1, {title}", meaning, matching.f1, (), units=rule, per_label=rule != "boundaries"
        )
    for ending, which, units in (
        ("", "all tokens", "tokens"),
        ("_without_shared_outside", "marked tokens", "marked tokens"),
    ):
        meaning = "The unit is a token. " + (
            "Those that nobody marked are left out." if ending else "Unmarked ones agree, which flatters it."
        )
        yield spans(
            f"token_cohen_kappa{ending}",
            f"Cohen's kappa, {which}",
            meaning,
            kappas.cohen,
            (needs.two_annotators, needs.texts),
            units=units,
        )
        yield spans(
            f"token_fleiss_kappa{ending}",
            f"Fleiss' kappa, {which}",
            meaning,
            kappas.fleiss,
            (needs.texts,),
            units=units,
        )
        yield spans(
            f"token_krippendorff_alpha_nominal{ending}",
            f"Krippendorff's alpha, {which}",
            meaning,
            alpha.alpha,
            (needs.texts,),
            units=units,
        )


def _on_overlapping_marks() -> Iterator[Coefficient]:
    marks = partial(Coefficient, requirements=(), scales=("boxes", "masks", "segments"))
    for name, title, scale, plural in _OVERLAPPING:
        meaning = f"{plural} match on place and label."
        yield marks(name, title, meaning, matching.f1, scales=(scale,), units="labelled", per_label=True)
    yield marks(
        "detection_f1", "Detection F1", "Marks match on place, whatever their labels.", matching.f1, units="detections"
    )
    meaning = "How closely the marks that match on place overlap. Unmatched ones are left out."
    yield marks("mean_iou", "Mean IoU of matches", meaning, matching.mean_score, units="overlaps", banded=False)
    meaning = "Twice the area that two matched shapes share, over both their areas. Unmatched ones are left out."
    yield marks(
        "mean_dice", "Mean Dice of matches", meaning, matching.mean_score, scales=("masks",), units="dice", banded=False
    )
    meaning = "Cohen's kappa on the labels of the marks that match on place. Unmatched ones are left out."
    for name, _, scale, _ in _OVERLAPPING:
        name = name.replace("f1", "label_kappa")
        yield marks(name, "Label kappa on matches", meaning, kappas.cohen, scales=(scale,), units="matches")


def _on_time() -> Iterator[Coefficient]:
    time = partial(Coefficient, requirements=(), scales=("segments",))
    meaning = "Fleiss' kappa on the label of every moment, or on its having none."
    yield time("time_kappa", "Kappa by time", meaning, kappas.fleiss, units="moments", per_label=True)
    meaning = "How far apart two matched starts or ends usually are, in the export's unit of time. Lower is better."
    yield time(
        "median_boundary_offset",
        "Median boundary offset",
        meaning,
        matching.median_score,
        units="offsets",
        banded=False,
    )


def _on_rankings() -> Iterator[Coefficient]:
    rankings = partial(Coefficient, requirements=(), scales=("rankings",))
    meaning = "Pairs of options in the same order, less those reversed, allowing for ties. Every item weighs the same."
    yield rankings("kendall_tau", "Kendall's tau", meaning, matching.mean_score, units="taus")
    meaning = "How often one person's first choice is the other's too. Not corrected for chance."
    yield rankings(
        "top_choice_agreement",
        "Same top choice",
        meaning,
        matching.f1,
        units="first choices",
        per_label=True,
        banded=False,
    )


def _for_whole_answers(entry: Coefficient) -> Coefficient:
    if entry.name not in _ON_WHOLE_SETS:
        return entry
    return replace(entry, scales=(*_SINGLE, "multilabel", "rankings"), per_label=entry.banded)


_FAMILIES = (
    *(_on_sets, _on_rankings, _kappa_family, _alphas, _correlations, _indices),
    *(_on_spans, _on_overlapping_marks, _on_time),
)
COEFFICIENTS = {entry.name: _for_whole_answers(entry) for family in _FAMILIES for entry in family()}


def lookup(name: str) -> Coefficient:
    if name not in COEFFICIENTS:
        raise InputError(f"There is no coefficient {name!r}. There are: {', '.join(COEFFICIENTS)}.")
    return COEFFICIENTS[name]
