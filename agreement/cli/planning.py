"""The command that sizes a sample before any work is done."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

import typer

from agreement.acceptance.overlap import OverlapPlan, plan_overlap
from agreement.acceptance.plans import AuditPlan, plan_audit
from agreement.cli.output import warn, write
from agreement.core.errors import InputError
from agreement.core.phrases import listing, quote
from agreement.ingest.values.labels import as_number, is_number
from agreement.report.plans import plan_json, plan_text

_FLAGS = {
    "acceptable_error": "--acceptable",
    "rejectable_error": "--rejectable",
    "vendor_risk": "--vendor-risk",
    "buyer_risk": "--buyer-risk",
}


def _audit(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="An audit")


def _overlap(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Double-labelling")


def plan(
    context: typer.Context,
    lot: Annotated[int | None, _audit("The items in the delivery.")] = None,
    acceptable: Annotated[float | None, _audit("An error rate that should pass, such as 0.02.")] = None,
    rejectable: Annotated[float | None, _audit("An error rate that should fail, such as 0.05.")] = None,
    vendor_risk: Annotated[float, _audit("The chance of failing at the acceptable rate.")] = 0.05,
    buyer_risk: Annotated[float, _audit("The chance of passing at the rejectable rate.")] = 0.10,
    kappa: Annotated[float | None, _overlap("The kappa that you expect.")] = None,
    mix: Annotated[str, _overlap("Each label's share, as 90,6,4 or allow=90,remove=10.")] = "50,50",
    within: Annotated[float | None, _overlap("The margin wanted around kappa, such as 0.05.")] = None,
    floor: Annotated[float | None, _overlap("Or else the floor that its lower bound must clear.")] = None,
    confidence: Annotated[float, _overlap("Two-sided for a margin, one-sided for a floor.")] = 0.95,
    power: Annotated[float, _overlap("The chance of clearing the floor.")] = 0.8,
    output_format: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
) -> None:
    """Say how many items to audit, or how many to double-label."""
    needed = {"--lot": lot, "--acceptable": acceptable, "--rejectable": rejectable}
    missing = [name for name, value in needed.items() if value is None]
    found: AuditPlan | OverlapPlan
    if (kappa, within, floor) != (None, None, None):
        if kappa is None or len(missing) < len(needed):
            raise InputError("To plan double-labelling, give --kappa, and none of the options of an audit.")
        found = plan_overlap(_mix(mix), kappa, within=within, floor=floor, confidence=confidence, power=power)
    elif lot is None or acceptable is None or rejectable is None:
        raise InputError(f"To plan an audit, give {listing(missing)}. To plan double-labelling, give --kappa.")
    else:
        with _in_flags():
            found = plan_audit(
                lot, acceptable=acceptable, rejectable=rejectable, vendor_risk=vendor_risk, buyer_risk=buyer_risk
            )
    unused = ["mix", "confidence", "power"] if kappa is None else ["vendor_risk", "buyer_risk"]
    if within is not None:
        unused.append("power")
    given = (name for name in unused if (source := context.get_parameter_source(name)) and source.name != "DEFAULT")
    warn(f"--{name.replace('_', '-')} plays no part in this kind of plan." for name in given)
    write((plan_json if output_format == "json" else plan_text)(found).encode(), None)


@contextmanager
def _in_flags() -> Iterator[None]:
    """The rates are checked as terms are, and so under the keys of a terms file."""
    try:
        yield
    except InputError as error:
        message = str(error)
        for key, flag in _FLAGS.items():
            message = message.replace(quote(key), flag).replace(key, f"{key.replace('_', ' ')} ({flag})")
        raise InputError(message) from error


def _mix(typed: str) -> dict[str, float]:
    shares: dict[str, float] = {}
    for place, part in enumerate(typed.split(","), 1):
        label, _, share = (word.strip(" %") for word in part.rpartition("="))
        if not is_number(share) or label in shares:
            raise InputError(f"The mix is written as 90,10 or allow=90,remove=10, each label once, not {quote(typed)}.")
        shares[label or f"label {place}"] = as_number(share)
    return shares
