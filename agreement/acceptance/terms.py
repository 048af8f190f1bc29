"""What a delivery must meet, as a TOML file that buyer and vendor share."""

import difflib
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from agreement.core.errors import InputError, naming
from agreement.core.phrases import listing, quote
from agreement.ingest.options import FilePath
from agreement.ingest.sources.source import Source
from agreement.ingest.values.labels import label_key
from agreement.ingest.versioned import check_version, toml_table, validated
from agreement.measures.catalogue import COEFFICIENTS

FORMAT_VERSION = 1
JudgeBy = Literal["bound", "estimate"]
_RAW = ("percent_agreement", "top_choice_agreement", "mean_iou", "mean_dice")
BINDING_COEFFICIENTS = [name for name, one in COEFFICIENTS.items() if one.banded or name in _RAW]
_REMEDY = "The Acceptance page can write one"


def _within(low: float, high: float, example: float, *, ends: bool = True) -> AfterValidator:
    def check(value: float) -> float:
        if not (low <= value <= high if ends else low < value < high):
            limits = f"from {low:g} to {high:g}" if ends else f"above {low:g} and below {high:g}"
            raise ValueError(f"It must be {limits}, such as {example:g}, not {value:g}")
        return value

    return AfterValidator(check)


def _binding(name: str) -> str:
    if name not in BINDING_COEFFICIENTS:
        close = difflib.get_close_matches(name, BINDING_COEFFICIENTS, 4, 0.5) or BINDING_COEFFICIENTS
        raise ValueError(f"{quote(name)} is no coefficient of agreement. Try {listing(close, 40, 'or')}")
    return name


def _distinct(labels: Any) -> Any:
    keys = list(map(label_key, labels))
    if not keys or "" in keys or len(set(keys)) < len(keys):
        raise ValueError("It must name one or more labels, each once")
    return labels


def _whole_mix(shares: dict[str, float]) -> dict[str, float]:
    if abs(sum(shares.values()) - 1) > 0.0101:  # 0.33 three times will do
        raise ValueError(f"They must add up to 1, not to {sum(shares.values()):g}")
    return shares


_Number = Annotated[float, Field(strict=True)]
_Floor = Annotated[_Number, _within(-1, 1, 0.7)]
_Share = Annotated[_Number, _within(0, 1, 0.05)]
_Risk = Annotated[_Number, _within(0, 0.5, 0.05, ends=False)]
_Labels = Annotated[tuple[str, ...], AfterValidator(_distinct)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class AgreementTerms(_Section):
    coefficient: Annotated[str, AfterValidator(_binding)] | None = None
    at_least: _Floor


class ClassTerms(_Section):
    at_least: _Floor
    only: _Labels | None = None


class GoldTerms(_Section):
    accuracy_at_least: Annotated[_Number, _within(0, 1, 0.95)]


class DeliveryTerms(_Section):
    items: Annotated[int, Field(strict=True, gt=0)] | None = None
    overlap_at_least: Annotated[_Number, _within(0, 1, 0.2)] | None = None
    labels: _Labels | None = None


class DistributionTerms(_Section):
    shares: Annotated[dict[str, _Share], AfterValidator(_distinct), AfterValidator(_whole_mix)]
    tolerance: _Share = 0.05


class AuditTerms(_Section):
    acceptable_error: Annotated[_Number, _within(0, 1, 0.02)]
    rejectable_error: _Share
    vendor_risk: _Risk = 0.05
    buyer_risk: _Risk = 0.10

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.acceptable_error >= self.rejectable_error:
            raise ValueError("The acceptable_error must be below the rejectable_error")
        return self


class Terms(_Section):
    """Made by `read_terms`. Its members are the file's keys, and a section that was left out is None."""

    confidence: Annotated[_Number, _within(0.75, 0.999, 0.95)] = 0.95
    judge_by: JudgeBy = "bound"
    agreement: AgreementTerms | None = None
    classes: ClassTerms | None = None
    gold: GoldTerms | None = None
    delivery: DeliveryTerms | None = None
    distribution: DistributionTerms | None = None
    audit: AuditTerms | None = None


def read_terms(source: FilePath | Mapping[str, Any]) -> Terms:
    """From a TOML file, or a mapping with the same keys. An `InputError` names any key that is wrong.

    >>> read_terms({"agreement": {"at_least": 0.7}}).confidence
    0.95
    """
    if not isinstance(source, Mapping):
        return load_terms(Source.from_path(source))
    table = dict(source)
    # Terms are often typed, and those that state no version are of the first.
    check_version(table.pop("format_version", 1), FORMAT_VERSION, "terms", "Correct that line")
    return validated(Terms, table)


def load_terms(source: Source) -> Terms:
    with naming(source.name):
        return read_terms(toml_table(source, "terms", _REMEDY))


def holds_terms(source: Source) -> bool:
    """Terms and reading settings are both TOML, and share no section."""
    with suppress(InputError):
        return not toml_table(source, "terms", _REMEDY).keys().isdisjoint(Terms.model_fields)
    return False


def terms_table(terms: Terms) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, **terms.model_dump(exclude_none=True)}


def terms_text(terms: Terms) -> str:
    return tomli_w.dumps(terms_table(terms))


def agreed_labels(terms: Terms) -> tuple[str, ...]:
    return (terms.delivery and terms.delivery.labels) or ()
