"""The audit's random sample, and the blind sheet that lists it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from agreement.acceptance.inspection import RIGHT, WRONG, is_inspected
from agreement.acceptance.plans import AuditPlan, plan_for
from agreement.acceptance.terms import Terms, agreed_labels
from agreement.core.arrays import Ints, Mask
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.kind import NO_LABEL
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.kinds.majority import majority
from agreement.measures.intervals import IntervalOptions

FORMAT_VERSION = 1
# A sheet with this column was filled in the order of its rows, and may end as soon as its verdict is certain.
STOP_COLUMN, STOP_RULE = "stop", "when certain"
# The auditor's answer when the right label is not on offer.
NONE_OF_THESE = "(none of these)"


@dataclass(frozen=True)
class Draw:
    """Every row of a sheet carries this as its stamp. Old sheets must redraw alike, so the method never changes.

    The fingerprint is of the delivered labels, so a vendor cannot know the sample before they are final.
    """

    seed: int
    fingerprint: str

    @classmethod
    def of(cls, study: Study, seed: int) -> "Draw":
        return cls.of_labels(study, study.kind.final_labels(study.ratings), seed)

    @classmethod
    def valid_for(cls, study: Study, seed: int) -> list["Draw"]:
        """The draws that a sheet on these very labels may carry. Version 0.1.0 stamped votes on whole label sets."""
        if is_inspected(study):
            return [cls.of(study, seed)]
        return [cls.of(study, seed), cls.of_labels(study, pd.Index(majority(study.ratings.votes)), seed)]

    @classmethod
    def of_labels(cls, study: Study, delivered: "pd.Index[Any]", seed: int) -> "Draw":
        IntervalOptions(seed=seed)
        order = study.items.argsort()
        # Labels are numbered as they first occur, so that renaming one draws the same sample.
        labels, _ = pd.factorize(delivered.take(order))
        content = "\0".join(study.items.take(order).tolist()).encode() + labels.astype("<i8").tobytes()
        if is_inspected(study):  # no two items have the same marks, so the numbers would say nothing
            content += "\0".join(map(str, delivered.take(order))).encode()
        return cls(seed, hashlib.sha256(content).hexdigest()[:12])

    @classmethod
    def from_stamp(cls, stamp: str) -> "Draw | None":
        version = re.match(r"v([0-9]{1,9})-s", stamp.lower())
        if version and int(version[1]) > FORMAT_VERSION:
            raise InputError("It was drawn by a newer Agreement. Upgrade to read it.")
        parts = re.fullmatch(r"v1-s([0-9]{1,40})-([0-9a-f]{12})", stamp.lower())
        return parts and cls(int(parts[1]), parts[2])

    @property
    def stamp(self) -> str:
        return f"v{FORMAT_VERSION}-s{self.seed}-{self.fingerprint}"

    def items(self, study: Study, size: int) -> Ints:
        """A Fisher-Yates shuffle, stopped early. SHA-256 drives it, as NumPy's streams may change."""
        order = study.items.argsort()
        for place in range(size):
            digest = hashlib.sha256(f"{self.seed}-{self.fingerprint}-{place}".encode()).hexdigest()
            other = place + int(digest, 16) % (len(order) - place)
            order[place], order[other] = order[other], order[place]
        return np.asarray(order[:size])

    def sample(self, study: Study, size: int) -> "Sample":
        return Sample(study, self, self.items(study, size))


@dataclass(frozen=True, eq=False)
class Sample:
    """`items` are places in the study, in the order in which they were drawn."""

    study: Study
    draw: Draw
    items: Ints
    # Every item's label, where it is not simply the vote's.
    final: "pd.Index[str] | None" = None

    @cached_property
    def delivered(self) -> "pd.Index[str]":
        final = self.study.kind.final_labels(self.study.ratings) if self.final is None else self.final
        return final.take(self.items)

    def to_inspect(self, place: int) -> list[str]:
        """The delivered answer or, where the annotators tie, each of theirs."""
        return [self.delivered[place]] if self.delivered[place] else self.study.kind.contenders(self.answers[place])

    @cached_property
    def answers(self) -> list[Sequence[int]]:
        return [self.study.ratings.answers_to(item) for item in self.items]

    def compared_with(self, labels: Sequence[str]) -> tuple[Mask, Mask]:
        """Which rows are defects by the auditor's labels, and which are so only because the annotators tie."""
        is_answered = np.array(labels, dtype=object) != ""
        is_tied = np.asarray(self.delivered == NO_LABEL)
        if is_inspected(self.study):
            is_leading = np.array(labels, dtype=object) == RIGHT
        else:
            is_leading = np.array(list(map(self.study.kind.could_merge_into, self.answers, labels)))
        return is_answered & (is_tied | ~is_leading), is_answered & is_tied & is_leading

    def sheet(self) -> pd.DataFrame:
        study, items = self.study, self.items
        # Metadata stays off the sheet, since it may give the label away.
        content = {} if study.content is None else {"content": study.content.take(items).to_numpy()}
        front = {"row": np.arange(1, len(items) + 1), "item": study.items.take(items)}
        delivered = {"delivered": list(map(self._in_words, range(len(items))))} if is_inspected(study) else {}
        return pd.DataFrame({**front, **content, **delivered, "label": "", "sample": self.draw.stamp})

    def _in_words(self, place: int) -> str:
        content = "" if self.study.content is None else self.study.content.iloc[int(self.items[place])]
        return "\nor else\n".join(self.study.kind.spelled_out(answer, content) for answer in self.to_inspect(place))


def audit_plan(study: Study, terms: Terms) -> AuditPlan:
    if terms.audit is None:
        raise InputError("The terms have no [audit] section, which says how large a sample to check. Add one.")
    if not study.kind.has_classes:
        raise InputError("An audit counts exact matches, and these scores are continuous.")
    return plan_for(study.n_items, terms.audit)


def audit_sheet(study: Study, terms: Terms, *, seed: int = 0) -> pd.DataFrame:
    """The items to check, shuffled and without the vendor's labels. The auditor fills in `label`.

    The columns are row, item, content (where the items have any), label and sample. Marks and rankings are shown, in
    a column `delivered`, and their label is `right` or `wrong`.
    """
    return Draw.of(study, seed).sample(study, audit_plan(study, terms).sample_size).sheet()


def labels_on_offer(study: Study, terms: Terms) -> list[str]:
    """The agreed labels first, then any others that were delivered."""
    if is_inspected(study):
        return [RIGHT, WRONG]
    return list(dict.fromkeys([*respelled(agreed_labels(terms), study.labels), *study.labels]))
