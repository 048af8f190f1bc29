"""One person's answer to one question, as a format hands it over."""

from typing import NamedTuple

from agreement.ingest.values.answers import Answer


class Row(NamedTuple):
    """Most rows stay plain tuples in this order, which are quicker to make."""

    part: int
    row: int
    item: str
    annotator: str
    time: str
    seconds: str
    left_out: str
    question: str
    answer: Answer
    gold: Answer


QUESTION = Row._fields.index("question")
