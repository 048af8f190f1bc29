"""What a set of names, along a header or down a column, seems to stand for."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from agreement.ingest.values import headers

Meaning = Literal["annotators", "people", "seats", "items", "qualities", "unknown"]

_SAMPLED = 60
_GIVEN_NAMES = """
    aaron adam ahmed aisha alan alex alexander ali alice amanda amir amy ana andrea andreas andrew andy ann anna anne
    anton antonio barbara ben beth bo bob brian carl carla carlos carmen carol caroline catherine charles charlie chen
    chloe chris christian christina claire clara claudia dan daniel dave david diana diego dmitry ed elena elizabeth
    ellen emily emma eric erik eva eve fatima felix francesco frank fred george giulia greg hannah hans harry helen
    henry ian igor irina isabel ivan jack jacob james jan jane jason jean jeff jennifer jenny jessica jim joe john jon
    jonas jorge jose josé joseph josh juan julia julie karen kate katie kevin kim laura lauren lea lee lena leo li
    linda lisa liz lucas lucy luis luca lukas maria maría marie marco mario mark marta martin mary matt matthew max
    megan mei mia michael michelle miguel mike mohammed nancy natalia nick nicole nina noah olga oliver olivia omar
    pablo patrick paul paula pedro peter pierre priya rachel rahul raj rebecca richard rob robert ryan sam sara sarah
    scott sean simon sofia sophie stefan stephen steve susan thomas tim tom victor wei william yuki zoe
"""
_MODELS = "gpt claude gemini llama mistral qwen human"
_PEOPLE = frozenset((_GIVEN_NAMES + _MODELS).split())
# Initials, one letter, a code such as R1 or ann_2, an address, or an MTurk worker's id.
_PERSON = re.compile(
    r"[A-Z]{2}|[A-Za-z]|(?i:(r|a|j|c|w|e|ann|anno|annot|obs|rad|dr|person)[ _.-]?\d+|dr\.? .+)|\S+@\S+|A[A-Z0-9]{11,20}"
)
_ITEM = re.compile(r"(?i)(q|u|i|s|question|stimulus|stim|img|essay|video|frage|pregunta)[ _.-]?\d.*|.*\?.*|.+\.\w{3}")
_QUALITY_WORDS = """
    toxic obscene threat insult hate spam offensive abusive racist sexist anger joy fear disgust surprise sad trust
    love grammar overall style tone topic safe harm correct relevant complete coherent fluent factual length width
    height weight age price cost net gross tax amount count size math reading writing science english history
    min low high open close before after pre post home away start end source target left right first second
"""
_QUALITIES = frozenset(_QUALITY_WORDS.split())
_QUALITY_ENDING = re.compile(r".{3,}(ness|ity|ency|acy|tion|sion|ment|ful|ous|ive)|.{5,}(ence|ance)")


def meaning_of(names: Sequence[str]) -> Meaning:
    """`seats` are numbered answers, such as label_1 and label_2."""
    sample = [name.partition(" (column ")[0] for name in names[:_SAMPLED]]

    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(name)) for name in sample) / max(len(sample), 1)

    if share(lambda name: headers.mentions("annotator", name) and len(headers.words(name)) <= 5) > 0.5:
        return "annotators"
    if share(_is_an_item) > 0.5:
        return "items"
    if share(_is_a_seat) > 0.5 or (len(sample) > 1 and len(set(sample)) == 1):
        return "seats"
    if share(_is_a_person) >= 0.5:
        return "people"
    return "qualities" if share(_is_a_quality) > 0.3 else "unknown"


def _own_words(name: str) -> list[str]:
    return [word for word in headers.words(name) if not headers.mentions("label", word)]


def _is_an_item(name: str) -> bool:
    words = headers.words(name)
    is_numbered = len(words) > 1 and words[1].isdigit() and headers.mentions("item", words[0])
    return is_numbered or len(words) > 6 or bool(_ITEM.fullmatch(name) and "@" not in name)


def _is_a_seat(name: str) -> bool:
    own = _own_words(name)
    return headers.mentions("label", name) and len(own) == 1 and (own[0].isdigit() or len(own[0]) == 1)


def _is_a_person(name: str) -> bool:
    own = _own_words(name)
    return bool(_PERSON.fullmatch(name)) or (len(own) <= 4 and not _PEOPLE.isdisjoint(own))


def _is_a_quality(name: str) -> bool:
    return any(word in _QUALITIES or _QUALITY_ENDING.fullmatch(word) for word in _own_words(name))
