"""Synthetic Label Studio projects of choices, spans and boxes. Each function gives a configuration and its tasks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Record = dict[str, Any]
Made = tuple[str, list[Record]]
TONES = ("positive", "neutral", "negative")
_WORDS = ("Oslo", "Lima", "Anna", "Omar", "went", "from", "near", "with")


def result(question: str, kind: str, value: Record, region: str = "r") -> Record:
    return {"id": f"{question}{region}", "from_name": question, "to_name": "shown", "type": kind, "value": value}


def task(data: Record, team: Sequence[int], answer: Callable[[], list[Record]]) -> Record:
    # An imported annotation is ground truth unless it says otherwise.
    annotations = [{"completed_by": user, "ground_truth": False, "lead_time": 9.5, "result": answer()} for user in team]
    return {"data": data, "annotations": annotations}


def options(tag: str, labels: Sequence[str]) -> str:
    return "".join(f'<{tag} value="{label}"/>' for label in labels)


def choices(team: Sequence[int], size: int, seed: int = 0) -> Made:
    rng = np.random.default_rng(seed)

    def one(number: int) -> Record:
        truth = rng.choice(TONES)

        def answer() -> list[Record]:
            return [result("tone", "choices", {"choices": [str(truth if rng.random() < 0.7 else rng.choice(TONES))]})]

        return task({"text": f"Synthetic review {seed}-{number}"}, team, answer)

    asked = f'<Choices name="tone" toName="shown">{options("Choice", TONES)}</Choices>'
    return f'<View><Text name="shown" value="$text"/>{asked}</View>', list(map(one, range(size)))


def spans(team: Sequence[int], size: int, seed: int = 0) -> Made:
    rng = np.random.default_rng(seed)

    def one(number: int) -> Record:
        words = [str(word) for word in rng.permutation(_WORDS)]

        def span(place: int) -> Record:
            label = "place" if words[place] in _WORDS[:2] or rng.random() < 0.1 else "person"
            value = {"start": 5 * place, "end": 5 * place + 4, "text": words[place], "labels": [label]}
            return result("names", "labels", value, str(place))

        def answer() -> list[Record]:
            return [span(place) for place, word in enumerate(words) if word.istitle() and rng.random() < 0.9]

        return task({"text": f"{' '.join(words)} {number}"}, team, answer)

    asked = f'<Labels name="names" toName="shown">{options("Label", ["place", "person"])}</Labels>'
    return f'<View><Text name="shown" value="$text"/>{asked}</View>', list(map(one, range(size)))


def boxes(team: Sequence[int], size: int, seed: int = 0) -> Made:
    rng = np.random.default_rng(seed)

    def box(place: int) -> Record:
        left, top = (rng.random(2) * 4 + 30 * place).round(3).tolist()
        label = "car" if place or rng.random() < 0.2 else "bus"
        value = {"x": left, "y": top, "width": 25, "height": 20, "rotation": 0, "rectanglelabels": [label]}
        return result("things", "rectanglelabels", value, str(place)) | {"original_width": 640, "original_height": 480}

    def answer() -> list[Record]:
        return [box(place) for place in range(3) if rng.random() < 0.9]

    asked = f'<RectangleLabels name="things" toName="shown">{options("Label", ["car", "bus"])}</RectangleLabels>'
    tasks = [task({"image": f"/synthetic/{number}.png"}, team, answer) for number in range(size)]
    return f'<View><Image name="shown" value="$image"/>{asked}</View>', tasks
