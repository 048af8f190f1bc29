"""What a column's name says about its role."""

import re
from typing import Literal

Role = Literal["item", "annotator", "label", "question", "text", "time", "seconds", "gold"]

_ANNOTATOR = "annotator rater coder worker labeler labeller judge assessor reviewer observer grader evaluator "
_ANNOTATOR += "tagger contributor reader expert user"
_ITEM = "item task unit example sample instance document doc subject record case hit message tweet sentence "
_ITEM += "review ticket comment image clip patient text"
_LABEL = "label annotation rating answer class category choice score judgment judgement response decision vote "
_LABEL += "code tag grade verdict value"
_TEXT = "text content sentence message body utterance prompt tweet review comment title word question input"
_TIME = "updated updatedat submittedat submittime completedat timestamp time datetime date createdat created"
# Words for columns that may hold the same values as an annotator's without being a person's own answers.
_OTHER_COLUMNS = """
    gold golden truth true correct expected reference final consensus majority adjudicated adjudication resolved
    agreed agree agreement match mean avg average median mode sum total std var variance diff difference
    prediction predicted pred model gpt llm note notes comment comments remarks reason reasoning rationale
    explanation justification feedback confidence conf seconds duration time date timestamp batch round year week
    split status id index
"""
_NOT_A_RATING = frozenset(_OTHER_COLUMNS.split())
_VERDICT_WORDS = """
    gold truth final consensus adjudicated adjudication adjudicator arbiter tiebreak tiebreaker majority merged
    resolved master combined finale endgültig konsens consenso
"""
_VERDICTS = frozenset(_VERDICT_WORDS.split())


def words(name: str) -> list[str]:
    """`WorkerId2` and `worker_id 2` are both worker, id, 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def _ranked(*names: str) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(dict.fromkeys(names))}


def _suffixed(stems: str, *suffixes: str) -> list[str]:
    return [stem + suffix for stem in stems.split() for suffix in suffixes]


_NAMES: dict[Role, dict[str, int]] = {
    "item": _ranked(
        "itemid",
        "item",
        *_suffixed(_ITEM, "id"),
        "id",
        *_suffixed(_ITEM, "", "no", "number", "name"),
        "filename",
        "file",
    ),
    "annotator": _ranked(*_suffixed(_ANNOTATOR, "", "id", "name", "email"), "completedby", "labeledby", "labelledby"),
    "label": _ranked(*_suffixed(_LABEL, "", "s", "name")),
    "question": _ranked("question", "questionid", "criterion", "dimension", "aspect", "attribute", "metric"),
    "text": _ranked(*_TEXT.split()),
    "time": _ranked(*_TIME.split()),
    "seconds": _ranked("seconds", "secondsspent", "leadtime", "timespent", "worktime", "duration"),
    "gold": _ranked(*_suffixed("gold golden true correct", "label", "answer"), "gold", "groundtruth", "truth"),
}


def named_as(role: Role, names: list[str]) -> list[str]:
    """The names that are usual for this role, the most usual first."""
    ranks = {name: _NAMES[role].get("".join(words(name))) for name in names}
    return sorted((name for name in names if ranks[name] is not None), key=lambda name: ranks[name] or 0)


def mentions(role: Role, name: str) -> bool:
    return any(word in _NAMES[role] for word in words(name))


def is_no_rating(name: str) -> bool:
    return not _NOT_A_RATING.isdisjoint(words(name)) or is_verdict(name) or bool(re.match("(is|has)[_A-Z]", name))


def is_any_answer(name: str) -> bool:
    """`response` is the answer to the whole task, where `category` may be one of several."""
    return not {"label", "labels", "annotation", "answer", "response", "decision", "rating"}.isdisjoint(words(name))


def is_plain_id(name: str) -> bool:
    return words(name) in (["item"], ["id"], ["item", "id"])


def is_verdict(name: str) -> bool:
    """A name for a decision about the item, and not for a person."""
    return not _VERDICTS.isdisjoint(words(name))


def is_about_the_rating(name: str) -> bool:
    """When, in which round or how surely it was given: rows that differ only in this are repeats."""
    occasions = {
        "round",
        "pass",
        "attempt",
        "session",
        "version",
        "wave",
        "week",
        "day",
        "confidence",
        "notes",
        "comment",
    }
    roles: tuple[Role, ...] = ("time", "seconds", "label")
    return not occasions.isdisjoint(words(name)) or any(
        mentions(role, name) or named_as(role, [name]) for role in roles
    )


def is_only_a_verdict(name: str) -> bool:
    """`Final labels`, but not `ana_final`."""
    return is_verdict(name) and set(words(name)) <= _VERDICTS | {
        "label",
        "labels",
        "decision",
        "vote",
        "ground",
        "standard",
    }
