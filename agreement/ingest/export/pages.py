"""Makes an item of each page, image or message, so that answers on different ones are never compared."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from agreement.core.items import page_id
from agreement.ingest.export.answer_rows import QUESTION, Row
from agreement.ingest.values.answers import Answer, Paged, Regions, unrecognised


def unfolded(
    rows: Sequence[tuple[Any, ...]], questions: Collection[str], shown: Mapping[tuple[int, str], Collection[str]]
) -> Iterator[tuple[str, Row]]:
    """The rows, with one for each page in these questions, and each beside the item that it came from.

    Whoever answered an item saw all its pages: those `shown`, by part and item, or else all that anyone answered.
    """
    answered: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for row in (Row(*cells) for cells in rows if cells[QUESTION] in questions):
        if isinstance(row.answer, Paged):
            answered[row.question, row.item].update(dict.fromkeys(filter(None, row.answer)))
    for row in map(Row._make, rows):
        if row.question not in questions:
            yield row.item, row
            continue
        pages = shown.get((row.part, row.item)) or answered[row.question, row.item]
        yield from ((row.item, own) for own in _by_page(row, pages))


def _by_page(row: Row, pages: Collection[str]) -> Iterator[Row]:
    answers, gold = _as_pages(row.answer), _as_pages(row.gold)
    pages = dict.fromkeys(filter(None, [*pages, *answers]))
    if len(pages) < 2:  # an item of one page keeps its id
        yield row._replace(answer=_whole(answers), gold=_whole(gold))
        return
    if "" in answers:
        yield row._replace(answer=answers[""], gold=gold.get("", ""))
    for page in pages:
        yield row._replace(item=page_id(row.item, page), answer=answers.get(page, ""), gold=_gold_on(page, gold))


def _whole(pages: Paged) -> Answer:
    answers = list(pages.values())
    if len(answers) < 2:
        return answers[0] if answers else ""
    if all(isinstance(answer, Regions) for answer in answers):
        return Regions(mark for answer in answers if isinstance(answer, Regions) for mark in answer)
    return unrecognised(pages)


def _as_pages(answer: Answer) -> Paged:
    if isinstance(answer, Paged):
        return answer
    return Paged({"": answer} if answer else {})


def _gold_on(page: str, gold: Paged) -> Answer:
    """Gold that has marks on other pages says that this one has none."""
    has_marks = any(isinstance(answer, Regions) for answer in gold.values())
    return gold.get(page, Regions() if has_marks else "")
