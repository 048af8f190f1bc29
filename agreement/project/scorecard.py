"""Each vendor's deliveries as attempts at lots, and those that need attention."""

from collections.abc import Sequence
from dataclasses import dataclass

from agreement.acceptance.record import Record, retry_warning
from agreement.acceptance.verdict import Verdict
from agreement.core.phrases import count, quote
from agreement.project.delivery import Delivery
from agreement.project.projects import Project
from agreement.project.redeliveries import Repeat
from agreement.project.vendors import Vendors


@dataclass(frozen=True, eq=False)
class Attempt:
    """A delivery, with the `earlier` attempts at its lot. A vendor's lots are numbered from 1.

    `repeated` is the delivery whose items it mostly holds, if there is one, and `repeat` counts them.
    """

    delivery: Delivery
    lot: int
    earlier: tuple[Delivery, ...] = ()
    repeated: Delivery | None = None
    repeat: Repeat | None = None

    @property
    def number(self) -> int:
        return len(self.earlier) + 1

    def cautions(self, verdict: Verdict | None = None) -> tuple[str, ...]:
        """What follows from its repeating another delivery. `verdict` stands in for the one on record."""
        if self.repeat is None or self.repeated is None:
            return ()
        repeat, name = self.repeat, quote(self.repeated.export.name)
        if not self.earlier:
            return (
                f"Of its {count(repeat.items, 'item')}, {repeat.shared:,} were in {name}, which was accepted. "
                "They are judged again with the rest, and may hide errors in what is new.",
            )
        said = [f"This is attempt {self.number} at the lot of {quote(self.earlier[0].export.name)}."]
        said += filter(None, [self._risk(verdict)])
        if missing := repeat.earlier_items - repeat.shared:
            said.append(f"It lacks {missing:,} of the items in {name}, and its verdict does not cover those.")
        return (" ".join(said),)

    def _risk(self, verdict: Verdict | None) -> str:
        """The buyer's, over all the attempts that could be judged."""
        stored = self.earlier if verdict else (*self.earlier, self.delivery)
        judged = [(one.grounds.terms, one.record) for one in stored if one.grounds and one.record]
        judged += [(verdict.terms, Record.of(verdict))] if verdict else []
        return retry_warning(judged) if len(judged) > 1 else ""


def attempts_of(vendors: Vendors, deliveries: Sequence[Delivery]) -> list[Attempt]:
    """For one vendor's deliveries, in order. One that repeats an accepted delivery starts a lot of its own."""
    repeats, attempts = vendors.repeats(deliveries[0].vendor), dict[str, Attempt]()
    for delivery in deliveries:
        repeat = repeats.get(delivery.id)
        before = attempts[repeat.earlier] if repeat else None
        is_retry = before is not None and before.delivery.status != "accepted"
        lot = before.lot if before and is_retry else 1 + max((one.lot for one in attempts.values()), default=0)
        earlier = tuple(one.delivery for one in attempts.values() if one.lot == lot)
        attempts[delivery.id] = Attempt(delivery, lot, earlier, before.delivery if before else None, repeat)
    return list(attempts.values())


def scorecard(vendors: Vendors) -> dict[str, list[Attempt]]:
    """By vendor, in the order of their names. Whatever can be judged and has not been is judged now."""
    by_vendor = _by_vendor([vendors.judged(one) for one in vendors.deliveries()])
    return {vendor: attempts_of(vendors, own) for vendor, own in by_vendor.items()}


def attempt_at(vendors: Vendors, delivery: Delivery) -> Attempt:
    """Of the earlier deliveries, those that repeat another or are repeated are judged for this."""
    repeats, own = vendors.repeats(delivery.vendor), vendors.deliveries(delivery.vendor)
    related = {*repeats, *(one.earlier for one in repeats.values())} if delivery.id in repeats else set()
    place = [one.id for one in own].index(delivery.id)
    earlier = [vendors.judged(one) if one.id in related else one for one in own[:place]]
    return attempts_of(vendors, [*earlier, own[place]])[-1]


def needing_attention(project: Project) -> list[Delivery]:
    """The deliveries that are neither accepted nor delivered again, each with its `vendor`, `export` and `status`.

    It judges nothing. The ratings are read only for a vendor who has sent more since such a delivery.
    """
    return unsettled(Vendors(project))


def unsettled(vendors: Vendors) -> list[Delivery]:
    deliveries, replaced = vendors.deliveries(), set[str]()
    for vendor, own in _by_vendor(deliveries).items():
        if any(one.status != "accepted" for one in own[:-1]):
            replaced |= {one.earlier for one in vendors.repeats(vendor).values() if 2 * one.shared > one.earlier_items}
    return [one for one in deliveries if one.status != "accepted" and one.id not in replaced]


def _by_vendor(deliveries: Sequence[Delivery]) -> dict[str, list[Delivery]]:
    names = sorted({one.vendor for one in deliveries}, key=str.casefold)
    return {name: [one for one in deliveries if one.vendor == name] for name in names}
