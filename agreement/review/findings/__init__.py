"""What a reader of the batch should know, most pressing first. A new finding is one more check."""

from collections.abc import Iterable, Iterator

from agreement.review.analysis import Analysis
from agreement.review.disagreements import ItemQuery
from agreement.review.findings import causes, labels, people, position, sample
from agreement.review.findings.finding import Finding, as_sampled

__all__ = ["Finding", "findings_of", "flags_of", "items_behind"]

_ABOUT_DEFINITIONS = ("class_boundary", "weak_class", "merge_would_help")
_SLIPS = ("swapped_labels", "one_label_annotator")


def _checks(analysis: Analysis, *, searches: bool) -> Iterator[Finding]:
    """Faults that make the figure meaningless come first, then causes of a low figure, then caveats."""
    yield from sample.doubtful_reading(analysis)
    yield from sample.single_label(analysis)
    yield from sample.changed_answers(analysis)
    part = analysis.sample
    can_be_searched = bool(part.study.n_shared_items)
    about_people = list(people.about_people(part)) if can_be_searched else []
    if can_be_searched:
        yield from as_sampled(_on_people_and_gold(part, about_people), part.study)
    yield from labels.prevalence_paradox(analysis)
    yield from labels.usual_fault(analysis)
    yield from labels.weak_class(analysis)
    if can_be_searched:
        yield from as_sampled(_on_causes(part, about_people, searches=searches), part.study)
    yield from sample.small_sample(analysis)
    yield from sample.unchecked_annotators(analysis)


def _on_people_and_gold(analysis: Analysis, about_people: list[Finding]) -> Iterator[Finding]:
    yield from (one for one in about_people if one.code in _SLIPS)
    yield from causes.camps(analysis)
    yield from (one for one in about_people if one.code not in _SLIPS)
    yield from position.leaning_to_a_position(analysis)
    yield from labels.shared_mistake(analysis)


def _on_causes(analysis: Analysis, about_people: list[Finding], *, searches: bool) -> Iterator[Finding]:
    yield from labels.class_boundary(
        analysis, [one.labels for one in analysis.causes.better_schemes] if searches else ()
    )
    if searches:
        yield from causes.label_scheme(analysis)
        slipped = {name for one in about_people if one.code in _SLIPS for name in one.annotators}
        weak = {name for one in about_people if one.code == "weak_annotator" for name in one.annotators}
        yield from causes.strictness(analysis, slipped, weak)
        yield from causes.hard_words(analysis)
        yield from causes.hard_slice(analysis)


def findings_of(analysis: Analysis, *, searches: bool = True) -> tuple[Finding, ...]:
    """Without `searches` it leaves out the causes that no other finding depends on, which saves time."""
    if not analysis.study.n_shared_items:
        checks = (sample.doubtful_reading, sample.no_overlap, position.leaning_to_a_position)
        return tuple(finding for check in checks for finding in check(analysis))
    findings = list(_checks(analysis, searches=searches))
    # A swap explains the trouble with its two labels, so blaming their definitions would mislead.
    swapped = {label for finding in findings if finding.code == "swapped_labels" for label in finding.labels}
    findings = [one for one in findings if one.code not in _ABOUT_DEFINITIONS or not swapped >= set(one.labels)]
    tiny = analysis.study.n_shared_items < sample.FEWEST_ITEMS
    return tuple(
        sorted(
            findings,
            key=lambda finding: (finding.code != "doubtful_reading", not (tiny and finding.code == "small_sample")),
        )
    )


def flags_of(findings: Iterable[Finding]) -> dict[str, list[str]]:
    """A few words for each finding about a person, by name."""
    flags: dict[str, list[str]] = {}
    for finding in findings:
        for name in finding.annotators if finding.code in people.FLAGS else ():
            flags.setdefault(name, []).append(people.FLAGS[finding.code])
    return flags


def items_behind(finding: Finding) -> ItemQuery:
    """The items that show a finding's strongest case."""
    annotator = next(iter(finding.annotators), None)
    match finding.code:
        case "missed_marks" | "boundary_marks" | "label_marks":
            return ItemQuery(fault=finding.code.removesuffix("_marks"))
        case "swapped_labels" | "class_boundary":
            return ItemQuery(finding.labels[:2], annotator, or_labels=finding.labels[2:4])
        case "weak_class" | "one_label_annotator":
            return ItemQuery(finding.labels[:1], annotator)
        case "prevalence_paradox" | "changed_answers":
            return ItemQuery()
    return ItemQuery(annotator=annotator, include_agreed=True)
