"""The results of one Label Studio annotation, as answers to its questions."""

from collections import defaultdict
from collections.abc import Sequence

from agreement.core.items import IMAGE_SIZE, LENGTH
from agreement.ingest.tools.label_studio_regions import label_of, listed, marks_of
from agreement.ingest.values.answers import (
    Answer,
    Aside,
    FreeText,
    Paged,
    Record,
    Regions,
    as_text,
    label_set,
    plain_answer,
    unrecognised,
)
from agreement.ingest.values.rankings import in_this_order, ranking
from agreement.ingest.values.regions import with_values

PLACE_KEYS = ("start", "x", "points", "rle", "sequence", "ranges", "vertices", "imageDataURL")
CHOICE_KEYS = ("choices", "taxonomy", "rating", "number", "selected")
_DESCRIBING_KEYS = frozenset({*CHOICE_KEYS, "datetime"})
_SIZES = ("original_width", "original_height", "original_length")
# The ranker's list of what was not dragged into any bucket.
_UNSORTED = "_"


def answers_of(results: Sequence[Record]) -> dict[str, Answer]:
    if (choices := _plain_choices(results)) is not None:
        return choices
    attributes = _attribute_questions(results)
    # By question and page, the values with the ids of their regions; and by region, what was said about it.
    by_question: dict[str, dict[str, list[tuple[object, Record]]]] = defaultdict(lambda: defaultdict(list))
    said: dict[object, dict[str, object]] = defaultdict(dict)
    unnamed, loose = defaultdict(list), defaultdict(list)
    regions = (
        {one.get("id") for one in results if one.get("from_name") not in attributes} - {None} if attributes else ()
    )
    for result in results:
        if "from_name" not in result:
            unnamed["relations" if result.get("type") == "relation" else "unnamed results"].append(result)
            continue
        question, value = result["from_name"], _with_sizes(result)
        if question not in attributes:
            page = as_text(result["item_index"]) if "item_index" in result else ""
            by_question[question][page].append((result.get("id"), value))
        elif result.get("id") in regions:
            said[result["id"]][question] = _plain_answer([value])
        else:
            loose[question].append(value)
    answers: dict[str, Answer] = {question: Aside("attributes", values) for question, values in loose.items()}
    for question, pages in by_question.items():
        if any(pages):
            answers[question] = Paged({page: _answer(values, said) for page, values in pages.items()})
        else:
            answers[question] = _answer(pages[""], said)
    for name, own in unnamed.items():
        aside = Aside("relations" if name == "relations" else "unrecognised values", own)
        answers[f"{name} (between regions)" if name in answers else name] = aside
    return answers


def sizes_in(result: Record) -> dict[str, object]:
    """The fields that describe the image or the recording that it is on."""
    value = _with_sizes(result)
    if value.keys().isdisjoint(_SIZES):
        return {}
    width, height, length = map(value.get, _SIZES)
    if width and height:
        return {IMAGE_SIZE: f"{as_text(width)}x{as_text(height)}"}
    return {LENGTH: round(length, 2)} if isinstance(length, int | float) else {}


def _with_sizes(result: Record) -> Record:
    value: Record = result.get("value") or {}
    if "original_width" in result:
        return value | {"original_width": result["original_width"], "original_height": result.get("original_height")}
    return value | {"original_length": result["original_length"]} if "original_length" in result else value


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
    return not _DESCRIBING_KEYS.isdisjoint(value) or type(value.get("text")) is list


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


def _answer(results: Sequence[tuple[object, Record]], said: dict[object, dict[str, object]]) -> str | Regions:
    """One question's answer. A shape and its label may be two questions, and the first takes their attributes."""
    if not any(_has_place(value) or _has_labels(value) for _, value in results):
        return _plain_answer([value for _, value in results])
    marks = Regions()
    for region, value in results:
        own = marks_of(value, label_of(value))
        if said and (attributes := said.pop(region, None)):
            own = [with_values(mark, attributes.items()) for mark in own]
        marks += own
    return marks


def _plain_answer(values: Sequence[Record]) -> str | Regions:
    given = [value for value in values if value.keys() - _SIZES]
    if all("choices" in value or "taxonomy" in value for value in given):
        chosen = [one for value in given for one in listed(value.get("choices", value.get("taxonomy")))]
        return unrecognised(chosen) if any(isinstance(one, dict) for one in chosen) else label_set(chosen)
    known = [key for key in CHOICE_KEYS if key in given[0]]
    if known and len(given) == 1:
        return plain_answer(given[0][known[0]])
    if all("text" in value and "datetime" not in value for value in given):
        return FreeText(as_text([text for value in given for text in listed(value["text"])]))
    return _ranking(given[0]["ranker"]) if len(given) == 1 and "ranker" in given[0] else unrecognised(given)


def _ranking(lists: Record) -> str | Regions:
    """What was not dragged into the only bucket ranks below it. Several buckets are classes, and have no order."""
    buckets = [options for name, options in lists.items() if name != _UNSORTED]
    if len(buckets) > 1:
        return Aside("ordered lists", [lists])
    if not buckets:
        return in_this_order(lists.get(_UNSORTED, ()))
    return ranking([*enumerate(buckets[0]), *((len(buckets[0]), option) for option in lists.get(_UNSORTED, ()))])
