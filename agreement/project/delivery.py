"""A vendor's export, with what it is judged by and the verdicts that it has had."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agreement.acceptance.record import Record
from agreement.core.caching import cached_property
from agreement.project.exports import SavedExport
from agreement.project.saved_deliveries import Grounds, SavedDelivery, SavedVerdict
from agreement.version import __version__

Status = Literal["accepted", "rejected", "inconclusive", "awaiting terms", "awaiting an audit", "not yet judged"]
STATUS_OF: dict[str, Status] = {"accept": "accepted", "reject": "rejected", "inconclusive": "inconclusive"}


@dataclass(frozen=True, eq=False)
class Delivery:
    """`today` is what a new delivery from its vendor would be judged by. It is None while the vendor has no terms."""

    export: SavedExport
    saved: SavedDelivery
    today: Grounds | None

    @property
    def id(self) -> str:
        return self.export.id

    @property
    def vendor(self) -> str:
        return self.export.vendor

    @property
    def grounds(self) -> Grounds | None:
        return self.saved.grounds or self.today

    @property
    def changed_since(self) -> list[str]:
        """What is no longer as it was when the delivery was accepted or rejected."""
        then, today = self.saved.grounds, self.today
        if then is None or today is None:
            return []
        differs = {
            "the vendor's terms": (then.terms, then.question) != (today.terms, today.question),
            "the gold labels": bool(then.terms.gold) and then.gold != today.gold,
            "the reading settings": then.settings != today.settings,
        }
        return [name for name, has_changed in differs.items() if has_changed]

    def basis(self, seed: int) -> str:
        """A digest of all that its verdict rests on."""
        assert self.grounds
        files = (self.grounds.terms_file, self.saved.sheet, *self.grounds.gold)
        digests = [file and file.digest().sha256 for file in files]
        parts = (__version__, seed, self.grounds.question, self.grounds.settings, digests)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @cached_property
    def record(self) -> Record | None:
        """Its latest verdict, unless something that this rested on has changed."""
        if not (self.grounds and self.saved.verdicts) or self.saved.seed is None:
            return None
        latest = self.saved.verdicts[-1]
        return latest.record if latest.basis == self.basis(self.saved.seed) else None

    @property
    def overturned(self) -> Sequence[SavedVerdict]:
        """The acceptances and rejections that it once had, where its verdict now is another."""
        standing = (self.record and self.record.verdict, "inconclusive")
        return [one for one in self.saved.verdicts if one.record.verdict not in standing]

    @property
    def status(self) -> Status:
        """It is read from what is stored, and judges nothing."""
        if self.grounds is None:
            return "awaiting terms"
        if self.record is None and self.saved.grounds and self.saved.verdicts:
            return STATUS_OF[self.saved.verdicts[-1].record.verdict]
        if self.record is None:
            return "awaiting an audit" if self.grounds.terms.audit else "not yet judged"
        if self.record.verdict == "inconclusive" and self.record.awaits_audit:
            return "awaiting an audit"
        return STATUS_OF[self.record.verdict]
