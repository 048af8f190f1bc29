"""What a set of names, along a header or down a column, seems to stand for."""

import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase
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
# Initials, a code such as R1 or ann_2, an address, or an MTurk worker's id.
_PERSON = re.compile(
    r"[A-Z]{2}|(?i:(r|a|j|c|w|e|ann|anno|annot|obs|rad|dr|person)[ _.-]?\d+|dr\.? .+)|\S+@\S+|A[A-Z0-9]{11,20}"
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
    if not sample:
        return "unknown"
    # What tells the names apart says the most: `fluency_expert` and `coherence_expert` are no two experts.
    common = set.intersection(*(set(headers.words(name)) for name in sample)) if len(sample) > 1 else set()

    def own(name: str) -> list[str]:
        return [word for word in headers.words(name) if word not in common and not headers.mentions("label", word)]

    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(name)) for name in sample) / len(sample)

    are_qualities = share(lambda name: any(map(_is_a_quality, own(name)))) > 0.3
    if share(lambda name: headers.mentions("annotator", name) and len(own(name)) <= 3) > 0.5:
        is_only_in_common = not any(headers.mentions("annotator", " ".join(own(name))) for name in sample)
        return "qualities" if are_qualities and is_only_in_common else "annotators"
    if share(_is_an_item) > 0.5:
        return "items"
    if share(_is_a_seat) > 0.5 or (len(sample) > 1 and len(set(sample)) == 1):
        return "seats"
    are_given_names = share(lambda name: len(own(name)) <= 4 and not _PEOPLE.isdisjoint(own(name))) >= 0.5
    if are_given_names or _are_lettered(sample) or share(lambda name: _is_a_code(name, own(name))) > 0.5:
        return "people"
    return "qualities" if are_qualities else "unknown"


def _is_an_item(name: str) -> bool:
    words = headers.words(name)
    is_numbered = len(words) > 1 and words[1].isdigit() and headers.mentions("item", words[0])
    return is_numbered or len(name.split()) > 6 or bool(_ITEM.fullmatch(name) and "@" not in name)


def _is_a_seat(name: str) -> bool:
    rest = [word for word in headers.words(name) if not headers.mentions("label", word)]
    return headers.mentions("label", name) and len(rest) == 1 and (rest[0].isdigit() or len(rest[0]) == 1)


def _are_lettered(names: list[str]) -> bool:
    letters = "".join(sorted({name.lower() for name in names}))
    return all(len(name) == 1 for name in names) and ascii_lowercase.startswith(letters)


def _is_a_code(name: str, own_words: list[str]) -> bool:
    """The whole name is one or, as in `label_JK`, all that is its own."""
    last_part = re.split("[._ ](?=[A-Za-z])", name)[-1]
    is_own = bool(own_words) and set(own_words) <= set(headers.words(last_part))
    return bool(_PERSON.fullmatch(name) or (is_own and _PERSON.fullmatch(last_part)))


def _is_a_quality(word: str) -> bool:
    return word in _QUALITIES or bool(_QUALITY_ENDING.fullmatch(word))
