"""ELAN's .eaf files. A tier that is aligned with time holds segments, and one that refers to those their attributes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.recordings import Tier, Work, add_works
from agreement.ingest.values.answers import FreeText, Record, Regions
from agreement.ingest.values.regions import segment, shape, with_values

TITLE = "ELAN files"
_MILLISECONDS = 1000


def recognises(document: Document) -> bool:
    return document.xml is not None and document.xml.tag == "ANNOTATION_DOCUMENT"


def read(documents: Sequence[Document], export: Export) -> None:
    works = {}
    for document in documents:
        export.part, root = export.part_of[document], document.xml
        assert root is not None
        works[export.part] = Work(_tiers(root), media=_media(root))
    add_works(works, export)


def _media(root: Element) -> str:
    """The name of the recording, without its folders and ending, which differ from computer to computer."""
    paths = (one.get("MEDIA_URL") or one.get("RELATIVE_MEDIA_URL", "") for one in root.iter("MEDIA_DESCRIPTOR"))
    return min((re.sub(r"^.*[/\\]|\.\w+$", "", unquote(path)) for path in paths), default="")


def _tiers(root: Element) -> list[Tier]:
    times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    aligned = {
        one.get("LINGUISTIC_TYPE_ID") for one in root.iter("LINGUISTIC_TYPE") if one.get("TIME_ALIGNABLE") != "false"
    }
    attributes, tiers = _attributes(root), []
    for tier in root.iter("TIER"):
        annotations = tier.findall("ANNOTATION/ALIGNABLE_ANNOTATION")
        # ELAN starts every file with a tier called default, which is nobody's answer while it is empty.
        is_unmarked = not len(tier) and tier.get("LINGUISTIC_TYPE_REF") in aligned
        is_left_over = tier.get("TIER_ID") == "default" and len(root.findall("TIER")) > 1
        if annotations or (is_unmarked and not is_left_over):
            marks = Regions(
                with_values(_mark(one, times), attributes[one.get("ANNOTATION_ID")].items()) for one in annotations
            )
            tiers.append(Tier(tier.attrib["TIER_ID"], marks, tier.get("ANNOTATOR", "").strip()))
    return tiers


def _mark(annotation: Element, times: dict[str | None, str | None]) -> Record:
    label = annotation.findtext("ANNOTATION_VALUE", "").strip()
    slots = [annotation.get(name) for name in ("TIME_SLOT_REF1", "TIME_SLOT_REF2")]
    # The words of a sentence may have been put in order and not in time.
    if any(slot in times and times[slot] is None for slot in slots):
        return shape(label)
    start, end = (int(time) / _MILLISECONDS if (time := times.get(slot) or "").isdecimal() else None for slot in slots)
    return segment(label, start, end)


def _attributes(root: Element) -> dict[str | None, dict[str, object]]:
    """By the id of an aligned annotation, and then by tier. A sequence of several is no single label."""
    parents = {one.get("ANNOTATION_ID"): one.get("ANNOTATION_REF") for one in root.iter("REF_ANNOTATION")}
    found: dict[str | None, dict[str, object]] = defaultdict(dict)
    for tier in root.iter("TIER"):
        for one in tier.iter("REF_ANNOTATION"):
            owner, steps = one.get("ANNOTATION_REF"), 0
            while owner in parents and steps <= len(root):
                owner, steps = parents[owner], steps + 1
            name, value = tier.attrib["TIER_ID"], one.findtext("ANNOTATION_VALUE", "").strip()
            found[owner][name] = FreeText(f"{found[owner][name]} {value}") if name in found[owner] else value
    return found
