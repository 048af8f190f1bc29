"""A question's decisions in the terms of the tool that its answers were pulled from."""

from collections import Counter

from agreement.core.kind import NOTHING
from agreement.ingest.sources.live import Ruling
from agreement.project.deciding import DecisionQueue


def rulings_of(queue: DecisionQueue) -> list[Ruling]:
    return _on_labels(queue) if queue.whole.kind.answers_recur else _on_marks(queue)


def _on_labels(queue: DecisionQueue) -> list[Ruling]:
    """Decisions are stored under the tool's labels. A name that was given to several of those stands for no one."""
    study, rulings = queue.whole, []
    sources = Counter(study.provenance.renames.values())
    for item, decision in queue.decisions.items():
        is_merged = any(sources[label] > 1 for label in study.kind.labels_in(decision.label))
        label = decision.label if is_merged else queue.stored[item].label
        rulings.append(Ruling(item=item, question=study.name, label=label))
    return rulings


def _on_marks(queue: DecisionQueue) -> list[Ruling]:
    study = queue.whole
    counted = queue.batch.reading.counted(study.name)
    rows = counted.answers[["item", "annotator"]].reset_index(names="row").merge(study.to_frame())
    chosen = rows[rows["label"] == rows["item"].map({item: one.label for item, one in queue.decisions.items()})]
    # There an annotator has the tool's name, and not one that was given here.
    as_pulled = counted.all_answers.loc[chosen.drop_duplicates("item")["row"], ["item", "annotator", "time"]]
    authors = {item: (name, time.timestamp()) for item, name, time in as_pulled.to_numpy().tolist()}
    rulings = []
    for item, decision in queue.decisions.items():
        author, time = (None, 0.0) if decision.label == NOTHING else authors.get(item, ("", 0.0))
        rulings.append(Ruling(item=item, question=study.name, label=decision.label, author=author, time=time))
    return rulings
