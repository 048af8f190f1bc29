"""The results of one Label Studio annotation, as answers to its questions."""

from collections import defaultdict
from collections.abc import Sequence

from agreement.ingest.values.answers import (
    Answer,
    Aside,
    FreeText,
    Paged,
    Record,
    Regions,
    as_text,
    box,
    label_set,
    plain_answer,
    shape,
    span,
    unrecognised,
)

PLACE_KEYS = ("start", "x", "points", "rle", "sequence", "ranges", "vertices", "imageDataURL")
CHOICE_KEYS = ("choices", "taxonomy", "rating", "number", "selected")
_DESCRIBING_KEYS = frozenset({*CHOICE_KEYS, "datetime"})
# Audio, time series, dialogues and web pages have a start and an end too, but not in a text.
_NOT_IN_A_TEXT = frozenset(
    {"channel", "original_length", "instant", "timeserieslabels", "startOffset", "paragraphlabels", "hypertextlabels"}
)
_SIZES = ("original_width", "original_height", "original_length")


def answers_of(results: Sequence[Record]) -> dict[str, Answer]:
    if (choices := _plain_choices(results)) is not None:
        return choices
    by_question: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    unnamed = defaultdict(list)
    for result in results:
        if "from_name" not in result:
            unnamed["relations" if result.get("type") == "relation" else "unnamed results"].append(result)
            continue
        value = result.get("value") or {}
        if not result.keys().isdisjoint(_SIZES):
            value = value | {name: result[name] for name in _SIZES if name in result}
        page = as_text(result["item_index"]) if "item_index" in result else ""
        by_question[result["from_name"]][page].append(value)
    attributes = _attribute_questions(results)
    answers: dict[str, Answer] = {}
    for question, pages in by_question.items():
        if question in attributes:
            answers[question] = Aside("attributes", (value for values in pages.values() for value in values))
        elif any(pages):
            answers[question] = Paged({page: _answer(values) for page, values in pages.items()})
        else:
            answers[question] = _answer(pages[""])
    for name, own in unnamed.items():
        aside = Aside("relations" if name == "relations" else "unrecognised values", own)
        answers[f"{name} (between regions)" if name in answers else name] = aside
    return answers


def _plain_choices(results: Sequence[Record]) -> dict[str, Answer] | None:
    """The usual annotation, read quickly. None if it holds anything but one choice result for each question."""
    answers: dict[str, Answer] = {}
    for result in results:
        value = result.get("value")
        if not value or len(value) > 1 or "item_index" in result or "from_name" not in result:
            return None
        choices = value.get("choices")
        if type(choices) is not list or (choices and type(choices[0]) is not str):
            return None
        answers[result["from_name"]] = label_set(choices)
    return answers if len(answers) == len(results) else None


def _has_place(value: Record) -> bool:
    return not value.keys().isdisjoint(PLACE_KEYS)


def _has_labels(value: Record) -> bool:
    return any(key.endswith("labels") for key in value)


def _describes(value: Record) -> bool:
    """A span quotes its `text` as a string. What was typed is a list."""
    return not _DESCRIBING_KEYS.isdisjoint(value) or isinstance(value.get("text"), list)


def _attribute_questions(results: Sequence[Record]) -> set[str]:
    describing = [result for result in results if _describes(result.get("value") or {}) and "from_name" in result]
    if not describing:
        return set()
    regions = {result.get("id") for result in results if _makes_a_region(result.get("value") or {})}
    return {result["from_name"] for result in describing if _is_attribute(result["value"], result.get("id"), regions)}


def _makes_a_region(value: Record) -> bool:
    return _has_labels(value) or (_has_place(value) and not _describes(value))


def _is_attribute(value: Record, region_id: object, regions: set[object]) -> bool:
    """What is said about a region shares its id, and mostly repeats its place."""
    if _has_labels(value):
        return False
    if not _has_place(value):
        return region_id is not None and region_id in regions
    # A taxonomy can itself label regions.
    return region_id in regions or value.keys().isdisjoint(("choices", "taxonomy"))


def _answer(values: Sequence[Record]) -> str | Regions:
    """One question's answer, from the `value` of each of its results."""
    if any(_has_place(value) or _has_labels(value) for value in values):
        return Regions(map(_region, values))
    given = [value for value in values if value.keys() - _SIZES]
    if all("choices" in value or "taxonomy" in value for value in given):
        chosen = [one for value in given for one in _listed(value.get("choices", value.get("taxonomy")))]
        return unrecognised(chosen) if any(isinstance(one, dict) for one in chosen) else label_set(chosen)
    if all("text" in value for value in given):
        return FreeText(as_text([text for value in given for text in _listed(value["text"])]))
    if all("ranker" in value for value in given):
        return Aside("rankings", (value["ranker"] for value in given))
    known = [key for key in CHOICE_KEYS if key in given[0]]
    return plain_answer(given[0][known[0]]) if known and len(given) == 1 else unrecognised(given)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _label(value: Record) -> str:
    for key, named in value.items():
        if key.endswith(("labels", "choices", "taxonomy")):
            return label_set(_listed(named))
    return ""


def _region(value: Record) -> Record:
    label = _label(value)
    if "start" in value and _NOT_IN_A_TEXT.isdisjoint(value):
        return span(label, value["start"], value.get("end"), value.get("text"))
    if "height" not in value or "pageIndex" in value:
        return shape(label)
    across, down = ((value.get(side) or 100) / 100 for side in ("original_width", "original_height"))
    return box(
        label,
        value["x"] * across,
        value["y"] * down,
        value["width"] * across,
        value["height"] * down,
        value.get("rotation"),
    )
