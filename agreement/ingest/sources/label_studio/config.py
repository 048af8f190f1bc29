"""A project's labelling configuration: its questions, and what it shows of a task."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from agreement.core.errors import InputError
from agreement.core.kind import Scale
from agreement.ingest.sources.live import Question
from agreement.ingest.values.answers import PATH_SEPARATOR

_SHOWING = ("text", "hypertext", "image", "audio", "audioplus", "video", "paragraphs", "pdf", "table", "timeseries")
_USUAL_STARS, _MOST_STARS = 5, 1000


@dataclass(frozen=True, kw_only=True)
class Control:
    """A tag that takes an answer. `tag` is in lower case, and is also the `type` of its results."""

    name: str
    tag: str
    target: str
    scale: Scale | None
    # A nested option is the path to it.
    options: tuple[str, ...]
    is_nested: bool
    is_per_region: bool
    is_per_image: bool
    blank_is_not_asked: bool

    @property
    def question(self) -> Question:
        """Most paths of a taxonomy are only headings, so they are not listed as labels."""
        return Question(self.name, self.scale, () if self.is_nested else self.options, self.blank_is_not_asked)


@dataclass(frozen=True)
class Config:
    controls: dict[str, Control]
    # The fields that annotators see; and the tags that show them, with their headings.
    shown: tuple[str, ...]
    showing: tuple[ElementTree.Element, ...]
    # By question and alias, what annotators see in its place.
    option_names: dict[tuple[str, str], str]


def config_of(xml: str) -> Config:
    try:
        root = ElementTree.fromstring(xml.strip() or "<View/>")
    except ElementTree.ParseError as error:
        raise InputError(f"The project's labelling configuration is damaged at line {error.position[0]}.") from error
    controls, shown, showing, option_names = {}, [], [], {}
    for tag, attributes, element, is_conditional in _tags(root, is_conditional=False):
        if "name" in attributes and "toname" in attributes:
            controls[attributes["name"]] = _control(tag, attributes, element, is_conditional)
            for option in map(_attributes, element):
                if option.get("alias") and option.get("value"):
                    option_names[attributes["name"], option["alias"]] = option["value"]
        elif tag in (*_SHOWING, "header"):
            showing.append(element)
            shown += re.findall(r"\$(\w+)", attributes.get("valuelist") or attributes.get("value", ""))
    return Config(controls, tuple(dict.fromkeys(shown)), tuple(showing), option_names)


def _tags(
    element: ElementTree.Element, *, is_conditional: bool
) -> Iterator[tuple[str, dict[str, str], ElementTree.Element, bool]]:
    """Label Studio ignores the case of tags and attributes."""
    attributes = _attributes(element)
    is_conditional = is_conditional or "visiblewhen" in attributes
    yield element.tag.lower(), attributes, element, is_conditional
    for child in element:
        yield from _tags(child, is_conditional=is_conditional)


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {name.lower(): value for name, value in element.attrib.items()}


def _control(tag: str, attributes: dict[str, str], element: ElementTree.Element, is_conditional: bool) -> Control:
    def is_on(name: str) -> bool:
        return attributes.get(name, "").lower() == "true"

    is_nested = tag == "taxonomy" or is_on("allownested")
    scale, options = _scale(tag, attributes), tuple(_options(element, is_nested=is_nested))
    if tag == "rating":
        stars = attributes.get("maxrating", "")
        most = min(int(stars), _MOST_STARS) if stars.isdecimal() else _USUAL_STARS
        options = tuple(map(str, range(1, most + 1)))
    # Where each task brings options of its own, those in the configuration are not all.
    if attributes.get("value", "").startswith("$") or "apiurl" in attributes:
        options = ()
    return Control(
        name=attributes["name"],
        tag=tag,
        target=attributes["toname"],
        scale=scale,
        options=("left", "right") if tag == "pairwise" else options,
        is_nested=is_nested,
        is_per_region=is_on("perregion"),
        is_per_image=is_on("peritem"),
        blank_is_not_asked=is_conditional or is_on("required"),
    )


def _scale(tag: str, attributes: dict[str, str]) -> Scale | None:
    scales: dict[str, Scale] = {
        "choices": "multilabel" if attributes.get("choice", "").lower() == "multiple" else "nominal",
        "taxonomy": "nominal" if attributes.get("maxusages") == "1" else "multilabel",
        "pairwise": "nominal",
        "rating": "ordinal",
        "number": "interval",
    }
    return scales.get(tag)


def _options(element: ElementTree.Element, *, is_nested: bool, path: tuple[str, ...] = ()) -> Iterator[str]:
    """A result holds an option's alias, if it has one."""
    for child in element:
        attributes = _attributes(child)
        label = (attributes.get("alias") or attributes.get("value", "")) if child.tag.lower() == "choice" else ""
        if label.strip():
            yield PATH_SEPARATOR.join([*path, label])
        yield from _options(child, is_nested=is_nested, path=(*path, label) if is_nested and label else path)
