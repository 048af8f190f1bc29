"""The number and the colour that tell one drawn answer from another."""

from collections.abc import Sequence

MOST_ANSWERS = 30
_PEOPLE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#AA4499", "#999933")


def keys_of(answers: Sequence[str]) -> dict[str, str]:
    return {answer: str(number) for number, answer in enumerate(answers[:MOST_ANSWERS], 1)}


def colour_of(key: str) -> str:
    return _PEOPLE[(int(key) - 1) % len(_PEOPLE)]
