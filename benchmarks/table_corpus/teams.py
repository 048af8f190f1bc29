"""A seeded team's ratings, and the words that a table of them might use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

_Choice = TypeVar("_Choice")
_SCALES = [
    ["positive", "negative", "neutral"],
    ["cat", "dog", "bird", "fish"],
    ["entailment", "neutral", "contradiction"],
    ["yes", "no", "unsure"],
    ["Yes, clearly", "Yes, in part", "No"],
    ["include", "exclude"],
    ["leicht", "mittel", "schwer"],
    ["alegría", "tristeza", "miedo", "ira"],
    ["正面", "负面", "中性"],
    ["0", "1"],
    ["0", "1", "2"],
    ["1", "2", "3", "4", "5"],
    ["1", "2", "3", "4", "5", "6", "7"],
]
_NUMBERED = ["rater{}", "Annotator {}", "coder_{}", "R{}", "judge{}", "ann{}", "Bewerter {}", "anotador{}", "w{}"]
_NAMES = [
    ["Alice", "Bob", "Carol", "David", "Emma", "Frank", "Hannah"],
    ["ngozi", "tariq", "sunniva", "keanu", "oisin", "zsofia", "thandi"],
    ["Okafor", "Lindqvist", "Moreau", "Tanaka", "Novak", "Haddad", "Silva"],
    ["JK", "MB", "TS", "AL", "RW", "PD", "CH"],
    [f"{name}@example.org" for name in ("ines", "kofi", "mira", "otto", "ravi", "suki", "ugo")],
]
# The headers of the item, the annotator and the label.
_HEADERS = [
    ("item", "annotator", "label"),
    ("id", "rater", "rating"),
    ("task_id", "worker_id", "answer"),
    ("Document", "Coder", "Code"),
    ("sentence_id", "annotator_name", "sentiment"),
    ("ImageID", "Reviewer", "Decision"),
    ("uid", "worker_hash", "response"),
    ("Satz", "Bewerter", "Urteil"),
    ("frase", "anotador", "etiqueta"),
    ("extrait", "personne", "avis"),
    ("编号", "标注员", "标签"),
]
_WORDS = "river garden letter window engine market doctor bridge winter music castle paper stone green slow bright"


@dataclass(frozen=True)
class Team:
    items: list[str]
    people: list[str]
    labels: list[str]
    headers: tuple[str, str, str]
    texts: list[str]
    # For each question, a row for each item and a column for each person. A blank is a gap.
    answers: list[list[list[str]]]


def pick(rng: np.random.Generator, choices: Sequence[_Choice]) -> _Choice:
    return choices[int(rng.integers(len(choices)))]


def sentences(rng: np.random.Generator, number: int) -> list[str]:
    return [" ".join(rng.choice(_WORDS.split(), 9)) for _ in range(number)]


def team(
    rng: np.random.Generator,
    *,
    questions: int = 1,
    people: tuple[int, int] = (2, 6),
    items: tuple[int, int] = (20, 90),
    gaps: bool = True,
    plain_labels: bool = False,
) -> Team:
    """People of unequal skill, on skewed labels."""
    n_items, n_people = int(rng.integers(*items)), int(rng.integers(*people))
    labels = pick(rng, [scale for scale in _SCALES if not (plain_labels and "," in scale[0])])
    pattern = pick(rng, _NUMBERED)
    names = pick(rng, _NAMES) if rng.random() < 0.45 else [pattern.format(number + 1) for number in range(n_people)]
    id_pattern = pick(rng, ["{}", "{}", "s{:03}", "img_{}.jpg", "10{:03}", "doc-{}"])
    missing = pick(rng, [0, 0, 0.05, 0.2]) if gaps and n_people > 2 else 0
    answers = []
    for _ in range(questions):
        mix = rng.dirichlet(np.full(len(labels), 6))
        truth = rng.choice(labels, (n_items, 1), p=mix)
        is_right = rng.random((n_items, n_people)) < rng.uniform(0.55, 0.95, n_people)
        given = np.where(is_right, truth, rng.choice(labels, (n_items, n_people), p=mix))
        is_gap = rng.random(given.shape) < missing
        is_gap[:, :2] = False
        answers.append(np.where(is_gap, "", given).tolist())
    ids = [id_pattern.format(number + 1) for number in range(n_items)]
    return Team(ids, names[:n_people], labels, pick(rng, _HEADERS), sentences(rng, n_items), answers)
