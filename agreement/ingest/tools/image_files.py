"""What Pascal VOC, YOLO and LabelMe share: a file for each image, named after it, in a folder for each annotator."""

from collections.abc import Collection, Mapping

from agreement.core.phrases import count
from agreement.ingest.export.export import Export
from agreement.ingest.tools.owners import Owner, owners_of


def image_owners(parts: Collection[int], export: Export) -> dict[int, Owner]:
    owners = owners_of({part: {export.documents[part].path[-1]} for part in parts}, export)
    _warn_of_missing_files(owners, export)
    return owners


def image_name(name: str, stated: str) -> str:
    """The file's own name decides, since the one inside it, which gives the ending, goes stale on renaming."""
    _, point, ending = stated.strip().rpartition(".")
    return f"{name}.{ending}" if point and ending.isalpha() else name


def _warn_of_missing_files(owners: Mapping[int, Owner], export: Export) -> None:
    """Most tools write no file for an image without boxes, so a missing file can mean either thing."""
    people = {owner.annotator for owner in owners.values()}
    images = {owner.document for owner in owners.values()}
    if gaps := len(people) * len(images) - len(set(owners.values())):
        export.remarks.warnings.append(
            f"In {count(gaps, 'case')} an annotator has no file for an image, and is taken not to have seen it. "
            "If they saw it and marked nothing, agreement is overstated: add a file with no boxes for them."
        )
