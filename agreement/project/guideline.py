"""A question's rules, their publishing, and what came of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from agreement.core.caching import cached_property, once
from agreement.core.errors import InputError
from agreement.core.markers import Marker
from agreement.project import saved_projects
from agreement.project.deciding import DecisionQueue
from agreement.project.projects import Project
from agreement.project.saved_calibration import SavedCalibration
from agreement.review.analysis import Analysis
from agreement.review.calibration import EVERYONE
from agreement.review.guideline import Boundary, Pair, boundaries_of
from agreement.review.trends.around_markers import sides_of
from agreement.review.trends.pair_change import PairChange, pair_change


@dataclass(frozen=True)
class Publication:
    """`rules` are those that were new on that day, by their pairs."""

    marker: Marker
    rules: dict[Pair, list[str]]


class Guideline:
    """`project` is None for single files, which have no markers and so cannot publish."""

    def __init__(self, queue: DecisionQueue, saved: SavedCalibration, project: Project | None) -> None:
        self._queue, self._saved, self._project = queue, saved, project

    @cached_property
    def boundaries(self) -> list[Boundary]:
        queue = self._queue
        shown = {item for item, person in self._saved.shown() if person == EVERYONE}
        columns = queue.batch.reading.merged.content_columns
        promoted, secret = self._saved.promoted(), set(queue.mixed_in["item"])
        return boundaries_of(queue.whole, queue.decisions, columns, shown=shown, promoted=promoted, secret=secret)

    def handed_out(self) -> list[Boundary]:
        """The boundaries, for an addendum that is leaving the dashboard. From now on its examples count as shown."""
        rules = (rule for boundary in self.boundaries for rule in boundary.rules)
        self._saved.mark_shown([example.item for rule in rules for example in rule.examples], EVERYONE)
        return self.boundaries

    @cached_property
    def publications(self) -> list[Publication]:
        """The latest first."""
        if self._project is None:
            return []
        with self._project.database.transaction(writes=False) as sql:
            rows = saved_projects.read_published_rules(sql, self._project.id, self._queue.whole.name)
        found: dict[Marker, dict[Pair, list[str]]] = defaultdict(lambda: defaultdict(list))
        renames = self._queue.whole.provenance.renames
        for marker, first, second, rule in rows:
            pair = (renames.get(first, first), renames.get(second, second))
            found[marker][pair].append(rule)
        return [Publication(marker, dict(rules)) for marker, rules in found.items()]

    @property
    def unpublished(self) -> list[tuple[Pair, str]]:
        known = {(frozenset(pair), rule) for one in self.publications for pair in one.rules for rule in one.rules[pair]}
        current = ((one.pair, rule.text) for one in self.boundaries for rule in one.rules)
        return [(pair, rule) for pair, rule in current if (frozenset(pair), rule) not in known]

    def publish(self, day: date, name: str) -> None:
        if self._project is None or not self.unpublished:
            raise InputError("Publishing needs a project, and a rule that is not yet published.")
        marker, project = Marker(day, saved_projects.tidy_name(name, "marker")), self._project
        rules = [(*pair, rule) for pair, rule in self.unpublished]
        with project.database.transaction() as sql:
            project.add_marker(marker.date, marker.name)
            saved_projects.write_published_rules(sql, project.id, self._queue.whole.name, marker, rules)
            self.handed_out()


def changes_after(analysis: Analysis, publication: Publication, markers: Sequence[Marker]) -> dict[Pair, PairChange]:
    """With several pairs each interval is widened, so that luck alone seldom shows any of them as changed."""
    pairs = tuple(pair for pair in publication.rules if pair[0] != pair[1])

    def compared() -> dict[Pair, PairChange]:
        sides = sides_of(analysis.study, publication.marker, markers)
        confidence = 1 - (1 - analysis.options.confidence) / max(len(pairs), 1)
        return {pair: pair_change(*sides, pair, confidence) for pair in pairs}

    changes: dict[Pair, PairChange] = once(analysis.over_time, (publication.marker, tuple(markers), pairs), compared)
    return changes
