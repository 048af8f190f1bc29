"""What a column's name says about its role."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["item", "annotator", "label", "question", "text", "time", "seconds", "gold"]

_ANNOTATOR = "annotator rater coder worker labeler labeller judge assessor reviewer observer grader evaluator "
_ANNOTATOR += "tagger contributor reader expert user turker "
_ANNOTATOR += "annotateur évaluateur codeur juge anotador evaluador codificador juez avaliador annotatore valutatore "
_ANNOTATOR += "bewerter kodierer codierer gutachter beoordelaar codeur разметчик эксперт 标注员 标注者 評価者 평가자"
_ITEM = "item task unit example sample instance document doc subject record case hit message tweet sentence "
_ITEM += "review ticket comment image clip patient text"
_LABEL = "label annotation rating answer class category choice score judgment judgement response decision vote "
_LABEL += "code tag grade verdict value "
_LABEL += "étiquette réponse etiqueta respuesta rótulo etichetta bewertung antwort urteil метка оценка 标签 ラベル"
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
_RESPONDENTS = frozenset({"email", "emailaddress", "yourname", "username", "respondent", "respondentid"})
_SURVEY_WORDS = """
    startdate enddate status ipaddress progress durationinseconds finished recordeddate responseid recipientlastname
    recipientfirstname recipientemail externalreference locationlatitude locationlongitude distributionchannel
    userlanguage collectorid firstname lastname customdata1
"""
_SURVEY_COLUMNS = frozenset(_SURVEY_WORDS.split())


def words(name: str) -> list[str]:
    """`WorkerId2` and `worker_id 2` are both worker, id, 2."""
    return list(_words(name))


@lru_cache(maxsize=50_000)
def _words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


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


def mentions_people(name: str) -> bool:
    """`annotators` and `worker_ids`, but not `annotator_labels`."""
    return not mentions("label", name) and any(mentions("annotator", word.removesuffix("s")) for word in words(name))


def is_no_rating(name: str) -> bool:
    return not _NOT_A_RATING.isdisjoint(words(name)) or is_verdict(name) or bool(re.match("(is|has)[_A-Z]", name))


def is_any_answer(name: str) -> bool:
    """`response` is the answer to the whole task, where `category` may be one of several."""
    return not {"label", "labels", "annotation", "answer", "response", "decision", "rating"}.isdisjoint(words(name))


def respondents(names: list[str]) -> list[str]:
    """The columns in which a survey form says who answered. The id of the response itself is the last resort."""
    people = [name for name in names if "".join(words(name)) in _RESPONDENTS]
    return people or [name for name in names if words(name) == ["response", "id"]]


def is_about_the_response(name: str) -> bool:
    """One of the columns that survey tools add before the questions."""
    return "".join(words(name)) in _RESPONDENTS | _SURVEY_COLUMNS or bool(named_as("time", [name]))


def is_a_system(name: str) -> bool:
    """A column that says what produced the thing that was rated."""
    return not {"model", "system", "method", "condition"}.isdisjoint(words(name))


def is_frequency(name: str) -> bool:
    return name.strip().casefold() in ("count", "counts", "n", "freq", "frequency", "items")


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
