"""The checks on people, in an order that keeps one person's fault from being laid on another."""

from collections.abc import Iterator

from agreement.review.analysis import Analysis
from agreement.review.findings import copying, drift, habits, speed, weakness
from agreement.review.findings.finding import Finding
from agreement.review.findings.peers import Peers

# What a table calls each finding about a person.
FLAGS = {
    "swapped_labels": "swapped labels",
    "one_label_annotator": "one label",
    "copied_answers": "not independent",
    "weak_annotator": "differs from the rest",
    "weak_pair": "differs from partner",
    "annotator_drift": "changed partway",
    "implausible_speed": "very fast",
}


def about_people(analysis: Analysis) -> Iterator[Finding]:
    if analysis.study.ratings.is_anonymous:
        yield from drift.team_drift(analysis, Peers(analysis.study, analysis.team.comparisons))
        return
    slips = [*habits.swapped_labels(analysis), *habits.one_label_annotator(analysis)]
    yield from slips
    peers = Peers(analysis.study, analysis.team.comparisons).without(_named(slips))
    if copies := copying.copies_in(peers.ratings):
        yield copying.copied_answers(copies)
    # Beside a pair who always match, everyone else would look weak.
    weak = list(weakness.weak_annotators(analysis, peers.without({one.names[1] for one in copies if one.is_sure})))
    yield from weak
    drifting = list(drift.annotator_drift(analysis, peers, _named(weak)))
    yield from drifting
    yield from speed.implausible_speed(analysis)
    yield from drift.team_drift(analysis, peers.without(_named(drifting)))


def _named(findings: list[Finding]) -> set[str]:
    return {name for finding in findings for name in finding.annotators}
