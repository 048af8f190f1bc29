"""The rules behind a lead's decisions, gathered by the pair of labels that each tells apart."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from agreement.core.arrays import entry_rows
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.review.decisions import Decision
from agreement.review.disagreements import Disagreements
from agreement.review.sections import sections_of

Pair = tuple[str, str]
# For a decision that no vote differs from, and for scores, which have no boundaries.
NO_PAIR: Pair = ("", "")
_MOST_EXAMPLES = 3


@dataclass(frozen=True)
class Example:
    """A decided item as the team may read it. It names nobody."""

    item: str
    content: str
    label: str
    reason: str
    rule: str


@dataclass(frozen=True)
class Rule:
    text: str
    items: tuple[str, ...]
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Boundary:
    pair: Pair
    rules: tuple[Rule, ...]

    @property
    def title(self) -> str:
        return title_of(self.pair)


def title_of(pair: Pair) -> str:
    return "In general" if pair == NO_PAIR else f"{quote(pair[0])} or {quote(pair[1])}"


def pairs_of(study: Study, decisions: Mapping[str, Decision]) -> dict[str, Pair]:
    """For each decided item: its label and the one that most votes gave in its place, in the order of the labels."""
    found = dict.fromkeys(decisions, NO_PAIR)
    if not (decisions and study.kind.has_classes):
        return found
    study, decided = study.with_every_vote, pd.Index([one.label for one in decisions.values()])
    answers = pd.Index(study.labels).append(decided).unique()
    kind = study.kind if len(answers) == len(study.labels) else study.kind.with_answers(list(answers))
    items, classes = list(decisions), [*kind.class_labels, kind.absent or ""]
    votes = study.ratings.votes[study.items.get_indexer(pd.Index(items))]
    rows = entry_rows(votes)
    entry, own, other = kind.cells(answers.get_indexer(decided)[rows], votes.indices)
    cells = pd.DataFrame({"row": rows[entry], "own": own, "other": other, "votes": votes.data[entry]})
    rivals = cells[own != other].groupby(["row", "own", "other"], as_index=False)[["votes"]].sum()
    strongest = rivals.sort_values("votes", ascending=False, kind="stable").drop_duplicates("row")
    for row, *two in strongest[["row", "own", "other"]].to_numpy().tolist():
        found[items[row]] = (classes[min(two)], classes[max(two)])
    return found


def boundaries_of(
    study: Study,
    decisions: Mapping[str, Decision],
    columns: Sequence[str],
    *,
    shown: Collection[str],
    promoted: Collection[str],
    secret: Collection[str],
) -> list[Boundary]:
    """The pair with the most decided items first. `columns` are those that the content was joined from.

    The `secret` items are gold that is out in someone's work, and are never examples.
    """
    ruled = {item: one for item, one in decisions.items() if one.rule}
    gathered: dict[Pair, dict[str, list[Decision]]] = defaultdict(lambda: defaultdict(list))
    for item, pair in pairs_of(study, ruled).items():
        gathered[pair][ruled[item].rule].append(ruled[item])

    def rule_of(text: str, own: list[Decision]) -> Rule:
        allowed = [one for one in own if one.item not in secret]
        examples = examples_of(study, _worth_showing(allowed, shown, promoted), columns)
        return Rule(text, tuple(one.item for one in own), examples)

    found = [Boundary(pair, tuple(map(rule_of, rules, rules.values()))) for pair, rules in gathered.items()]
    return sorted(found, key=lambda one: (one.pair == NO_PAIR, -sum(len(rule.items) for rule in one.rules)))


def _worth_showing(decisions: list[Decision], shown: Collection[str], promoted: Collection[str]) -> list[Decision]:
    """An example is lost to every quiz, so gold is used only where a rule has nothing else. Each label gets a turn."""
    free = [one for one in decisions if one.item in shown or one.item not in promoted] or decisions[:1]
    free.sort(key=lambda one: one.item not in shown)
    first_of_each_label = {one.label: one for one in reversed(free)}
    return sorted(free, key=lambda one: one is not first_of_each_label[one.label])[:_MOST_EXAMPLES]


def examples_of(study: Study, decisions: Sequence[Decision], columns: Sequence[str]) -> tuple[Example, ...]:
    source, examples = Disagreements(study), []
    places = study.items.get_indexer(pd.Index([one.item for one in decisions], dtype=str))
    for decision, item in zip(decisions, map(source.details, places.tolist()), strict=True):
        parts = sections_of(item.content, columns, item.metadata)
        content = "\n\n".join(f"{one.name}: {one.readable}" if parts[1:] else one.readable for one in parts)
        label = study.kind.spelled_out(decision.label, item.content)
        examples.append(Example(decision.item, content, label, decision.reason, decision.rule))
    return tuple(examples)
