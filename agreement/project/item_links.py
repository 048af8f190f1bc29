"""What an item's address holds: digests of its batch, its question and its id, and none of them in the clear."""

import re
from dataclasses import dataclass

from agreement.project.batch import Batch
from agreement.review.assignments import short_digest
from agreement.review.item_codes import item_codes, items_coded


@dataclass(frozen=True)
class ItemLink:
    batch: str
    question: str
    item: str

    def __str__(self) -> str:
        return f"{self.batch}-{self.question}-{self.item}"

    @classmethod
    def to(cls, batch_id: str, question: str, item: str) -> "ItemLink":
        scope = batch_id + question
        return cls(short_digest(batch_id), short_digest(scope), item_codes([item], scope)[0])

    @classmethod
    def parse(cls, text: str) -> "ItemLink | None":
        match = re.fullmatch("([0-9a-f]{8})-([0-9a-f]{8})-([0-9a-f]{16})", text)
        return cls(*match.groups()) if match else None

    def is_into(self, batch_id: str) -> bool:
        return self.batch == short_digest(batch_id)

    def found_in(self, batch: Batch) -> tuple[str, str] | None:
        """The question and the item."""
        for question in batch.questions:
            scope = batch.id + question
            if short_digest(scope) == self.question and batch.can_read(question):
                item = items_coded([self.item], batch.study(question).items, scope).get(self.item)
                return None if item is None else (question, item)
        return None
