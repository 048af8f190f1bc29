"""Opens files that mean nothing alone: brat's with their texts, and YOLO's with their list of classes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from agreement.core.errors import InputError, naming
from agreement.ingest.parsers.class_lists import classes_in
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.marked_text import MarkedText
from agreement.ingest.sources.data_files import CLASS_LIST
from agreement.ingest.sources.source import Source
from agreement.ingest.values.labels import natural_order

# A class, and at least four shares of the image's size. No table is separated by spaces.
_YOLO_LINE = re.compile(r"\s*(?=.*\.)\d+(\.0*)?( +-?[01](\.\d*)?| +\d(\.\d+)?e-\d+){4,} *(\r|\n|$)")
# Among YOLO's files, this is one too, though perhaps a damaged one. A readme or a list of images is not.
_LIKE_YOLO = re.compile(r"\s*($|\d+(\.0*)?[ \t,]|.*([ \t,]+[-\d.]+){4}[ \t]*(\r|\n|$))")
_BYTES_SAMPLED = 2**12


@dataclass
class Groups:
    documents: list[Document] = field(default_factory=list)
    # Every file that is dealt with here, and those of them that hold nothing to read.
    taken: set[str] = field(default_factory=set)
    left_over: list[str] = field(default_factory=list)


def grouped(sources: Mapping[str, Source], encoding: str | None) -> Groups:
    groups = Groups()
    for name in natural_order([name for name in sources if name.endswith(".ann")]):
        groups.documents.append(_brat_document(name, sources, encoding))
        groups.taken |= {name, f"{name[:-4]}.txt"}
    others = natural_order([name for name in sources if name not in groups.taken])
    texts = [name for name in others if name.lower().endswith(".txt") and not CLASS_LIST.search(name)]
    class_lists = list(filter(CLASS_LIST.search, others))
    if groups.documents:
        # A text without annotations beside it is one that nobody opened.
        groups.left_over += texts
    elif any(_YOLO_LINE.match(_start(sources[name])) for name in texts):
        labels = [name for name in texts if _LIKE_YOLO.match(_start(sources[name]))]
        groups.documents += _yolo_documents(labels, class_lists, sources, encoding)
        groups.taken |= {*labels, *class_lists}
        groups.left_over += natural_order(list(set(texts) - set(labels)))
    elif texts:
        groups.left_over += [name for name in class_lists if not name.lower().endswith(".txt")]
    groups.taken |= set(groups.left_over)
    return groups


def _start(source: Source) -> str:
    """Its digits and spaces, in any of the usual encodings."""
    return source.data[:_BYTES_SAMPLED].replace(b"\0", b"").decode("ascii", errors="ignore")


def _text(source: Source, encoding: str | None) -> str:
    with naming(source.name):
        return source.text(encoding) if source.data else ""


def _brat_document(name: str, sources: Mapping[str, Source], encoding: str | None) -> Document:
    text = sources.get(f"{name[:-4]}.txt")
    if text is None:
        raise InputError(f"{name}: brat keeps its text in a .txt file of the same name, and there is none. Load both.")
    return Document(name, marked=MarkedText("brat", _text(sources[name], encoding), text=_text(text, encoding)))


def _yolo_documents(
    labels: list[str], class_lists: list[str], sources: Mapping[str, Source], encoding: str | None
) -> list[Document]:
    by_folder: dict[str, dict[int, str]] = {}
    for name in class_lists:
        content = _text(sources[name], encoding)
        with naming(name):
            classes = classes_in(name, content)
            if by_folder.setdefault(name.rpartition("/")[0], classes) != classes:
                raise InputError("Another file in its folder lists the classes differently. Keep only the right one.")
    return [
        Document(name, marked=MarkedText("YOLO", _text(sources[name], encoding), classes=_nearest(name, by_folder)))
        for name in labels
    ]


def _nearest(name: str, by_folder: Mapping[str, dict[int, str]]) -> dict[int, str] | None:
    """The classes in the file's own folder, or else in the closest one above it."""
    while name:
        name = name.rpartition("/")[0]
        if name in by_folder:
            return by_folder[name]
    return None
