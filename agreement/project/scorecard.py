"""Each vendor's deliveries as attempts at lots, and those that need attention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agreement.acceptance.record import retry_warning
from agreement.core.phrases import count, quote
from agreement.project.delivery import Delivery
from agreement.project.projects import Project
from agreement.project.repeats import Repeat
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

    @property
    def risk(self) -> str:
        """The buyer's, over all the attempts so far. It is empty for a first attempt."""
        judged = [(one.grounds.terms, one.record) for one in (*self.earlier, self.delivery) if one.grounds and one.record]
        return retry_warning(judged) if len(judged) > 1 else ""

    @property
    def cautions(self) -> tuple[str, ...]:
        return tuple(filter(None, self._cautions()))

    def _cautions(self) -> Iterator[str]:
        if self.repeat is None or self.repeated is None:
            return
        repeat, name = self.repeat, quote(self.repeated.export.name)
        if not self.earlier:
            yield (
                f"Of its {count(repeat.items, 'item')}, {repeat.shared:,} were in {name}, which was accepted. "
                "They are judged again with the rest, and may hide errors in what is new."
            )
            return
        yield f"This is attempt {self.number} at the lot of {quote(self.earlier[0].export.name)}. {self.risk}".strip()
        if missing := repeat.earlier_items - repeat.shared:
            yield f"It lacks {missing:,} of the {count(repeat.earlier_items, 'item')} in {name}, and is no verdict on them."


def attempts_of(vendors: Vendors, deliveries: Sequence[Delivery]) -> list[Attempt]:
    """For one vendor's deliveries, in order. One that repeats an accepted delivery starts a lot of its own."""
    repeats, attempts = vendors.repeats(deliveries[0].vendor), dict[str, Attempt]()
    for delivery in deliveries:
        repeat = repeats.get(delivery.id)
        before = attempts[repeat.earlier] if repeat else None
        is_retry = before is not None and before.delivery.status != "accepted"
        lot = before.lot if before and is_retry else 1 + max((one.lot for one in attempts.values()), default=0)
        earlier = tuple(one.delivery for one in attempts.values() if one.lot == lot)
        attempts[delivery.id] = Attempt(delivery, lot, earlier, before and before.delivery, repeat)
    return list(attempts.values())


def scorecard(vendors: Vendors) -> dict[str, list[Attempt]]:
    """By vendor, in the order of their names. Whatever can be judged and has not been is judged now."""
    by_vendor = _by_vendor([vendors.judged(one) for one in vendors.deliveries()])
    return {vendor: attempts_of(vendors, own) for vendor, own in by_vendor.items()}


def attempt_at(vendors: Vendors, delivery: Delivery) -> Attempt:
    """Only the deliveries that it descends from are judged for this."""
    repeats, own = vendors.repeats(delivery.vendor), {one.id: one for one in vendors.deliveries(delivery.vendor)}
    repeat = repeats.get(delivery.id)
    while repeat:
        own[repeat.earlier] = vendors.judged(own[repeat.earlier])
        repeat = repeats.get(repeat.earlier)
    return next(one for one in attempts_of(vendors, list(own.values())) if one.delivery.id == delivery.id)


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
