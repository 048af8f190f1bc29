"""The causes, in words."""

from collections.abc import Collection, Iterator, Sequence

from agreement.core.estimate import Estimate
from agreement.core.phrases import count, figure, listing, percent, quote, quoted
from agreement.review.analysis import Analysis
from agreement.review.causes import Cause
from agreement.review.causes.camps import Camps
from agreement.review.causes.scheme import EASIER_QUESTION
from agreement.review.findings.finding import Finding

_MOST_NAMED = 4
_NUMBERS = {2: "two", 3: "three", 4: "four"}


def camps(analysis: Analysis) -> Iterator[Finding]:
    if (found := analysis.causes.camps) is None:
        return
    word, places = analysis.study.kind.wording.figure, range(len(found.groups))
    members = " ".join(f"Camp {place + 1} is {quoted(found.groups[place])}." for place in places)
    within = listing(figure(found.kappas[place, place].value) for place in places)
    between = listing(figure(one.value) for (first, second), one in found.kappas.items() if first != second)
    yield Finding(
        code="camps",
        title=f"The team falls into {_NUMBERS[len(found.groups)]} camps",
        evidence=f"{members} Their {word} is {within} within the camps and {between} between them, a gap of "
        f"{found.cause.size.with_interval}.{_parting(found)}",
        action="They follow different rules, and nobody is at fault for that. Decide the items on which they part, "
        "and write down the rule.",
        labels=found.parting.labels if found.parting else (),
        groups=found.groups,
    )


def _parting(found: Camps) -> str:
    if (parting := found.parting) is None:
        return ""
    sides = [f"camp {camp + 1} gives {quote(label)}" for camp, label in zip(parting.camps, parting.labels, strict=True)]
    return (
        f" In {percent(parting.share)} of their differences {sides[0]} where {sides[1]}, "
        f"and in {percent(parting.reverse_share)} the reverse."
    )


def strictness(analysis: Analysis, explained: Collection[str] = (), weak: Collection[str] = ()) -> Iterator[Finding]:
    """A slip in set-up accounts for the lean of those `explained`. The `weak` have a finding of their own too."""
    found = analysis.causes.strictness
    causes = [one for one in found.causes if one.facts["annotator"] not in explained] if found else []
    if not found or not causes:
        return
    first, share = causes[0], found.share
    names = tuple(str(one.facts["annotator"]) for one in causes)
    others = analysis.study.annotators if analysis.study.ratings.is_a_pair else ()
    whom = next((quote(name) for name in others if name != names[0]), "the others")
    leaning = set(found.leans.loc[found.leans["stands_out"], "annotator"]) - set(explained)
    also = f" Also: {listing(one.subject for one in causes[1:_MOST_NAMED])}." if causes[1:] else ""
    more = f" In all, {len(leaning):,} people lean one way or the other." if len(leaning) > _MOST_NAMED else ""
    title, evidence = f"{first.subject} than {whom}", f"{lean_in_words(first)}{also}{more}"
    if (camps := analysis.causes.camps) and all(map(camps.camp_of, names)):  # nobody is singled out for their camp
        title = "The line is drawn higher by some than by others"
        evidence = f"{listing((one.subject for one in causes), 8)} than the rest."
    both = [name for name in names if name in weak]
    link = f" That may be all that sets {quoted(both)} apart from the rest." if both else ""
    yield Finding(
        code="strictness",
        title=title,
        evidence=f"{evidence} Such steady leans make {percent(share.value)} of all disagreement "
        f"({percent(share.low)} to {percent(share.high)}), and the rest varies from item to item.{link}",
        action="Agree on where the line lies, with examples just on either side of it. To lean is not to be wrong.",
        annotators=names,
        labels=tuple(dict.fromkeys(str(one.facts["label"]) for one in causes if one.facts["label"])),
    )


def lean_in_words(cause: Cause) -> str:
    size, own, others = cause.size, float(str(cause.facts["own"])), float(str(cause.facts["others"]))
    items = count(size.items, "shared item")
    if cause.facts["label"] is None:
        return f"On {items} they average {figure(own)} against {figure(others)}, a lean of {size.with_interval}."
    value, low, high = (f"{100 * part:+.0f}" for part in (size.value, size.low, size.high))
    return f"They gave it on {percent(own)} of {items} against {percent(others)}: {value} points ({low} to {high})."


def hard_words(analysis: Analysis) -> Iterator[Finding]:
    if found := analysis.causes.words:
        yield Finding(
            code="hard_words",
            title=f"Items with {listing((one.subject for one in found), 4, 'or')} are disputed more",
            evidence=_marked(found, "text"),
            action="Read those items. They may be a case that the guideline does not cover.",
        )


def hard_slice(analysis: Analysis) -> Iterator[Finding]:
    if found := analysis.causes.slices:
        yield Finding(
            code="hard_slice",
            title=f"Items are disputed more where {found[0].subject}",
            evidence=_marked(found, "item"),
            action="Read those items. They may need a rule of their own, or more context.",
        )


def _marked(found: Sequence[Cause], unit: str) -> str:
    first, *others = found
    where = "with" if unit == "text" else "where"
    also = f" Also: {listing((f'{one.subject} ({one.size.value:.1f} times)' for one in others), 8)}." if others else ""
    return (
        f"The {count(first.size.items, unit)} {where} {first.subject} draw {times(first.size)} the disagreement "
        f"of the rest, or {first.facts['beyond_labels']:.1f} times allowing for how rare their labels are.{also}"
    )


def times(ratio: Estimate) -> str:
    return f"{ratio.value:.1f} times ({ratio.low:.1f} to {ratio.high:.1f})"


def label_scheme(analysis: Analysis) -> Iterator[Finding]:
    if (best := next(iter(analysis.causes.better_schemes), None)) is None:
        return
    would_be = f"{best.figure.title} would be {best.figure.with_interval}, in place of {figure(best.now.value)}."
    if best.cause.code == "looks_ordered":
        yield Finding(
            code="looks_ordered",
            title="The labels behave like an ordered scale",
            evidence=f"People mostly mix up neighbours in {best.cause.subject}. Taken so, {would_be} {EASIER_QUESTION}",
            action="If a near miss really matters less to you, declare the order. Nothing has been changed.",
            labels=best.labels,
        )
    else:
        yield Finding(
            code="merge_would_help",
            title=f"Merging {quoted(best.labels)} would raise agreement",
            evidence=f"{would_be} {EASIER_QUESTION}",
            action="Merge them only if nobody needs them told apart. Nothing has been changed.",
            labels=best.labels,
        )
