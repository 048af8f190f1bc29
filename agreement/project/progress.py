"""What is being done about the disagreements in view."""

from dataclasses import dataclass

from agreement.core.markers import Marker
from agreement.project.batch import Batch
from agreement.project.store import Store
from agreement.project.view import View
from agreement.review.basis import needing_another_look
from agreement.review.decisions import in_force


@dataclass(frozen=True, kw_only=True)
class Progress:
    """`decided` counts those of the `disputed` items that have a decision."""

    disputed: int
    decided: int
    for_another_look: int
    markers: tuple[Marker, ...]


def progress_of(store: Store, batch: Batch, view: View) -> Progress:
    question, items = view.study.name, view.study.items
    decisions = in_force(store.decisions(batch, question).latest(), batch.reading, question)
    disputed, project = items[view.disagreements.disputed], store.project_of(batch)
    return Progress(
        disputed=len(disputed),
        decided=int(disputed.isin(list(decisions)).sum()),
        for_another_look=sum(item in items for item in needing_another_look(batch.reading, question, decisions)),
        markers=project.markers if project else (),
    )
