"""What ELAN, Praat and Raven share: a file of segments for each recording, that seldom says whose work it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agreement.core.errors import InputError
from agreement.core.items import LENGTH
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.tools.owners import Owner
from agreement.ingest.values.answers import Answer
from agreement.ingest.values.names import meaning_of

_MOST_ON_A_RECORDING = 30
_JOINT = r"[\s_.@-]+"
_RECORDING = re.compile(r"(?i)(?<![a-z])(rec|recording|segment|clip|session|site|day|take)[\s_.-]*[0-9]+$")


@dataclass(frozen=True)
class Tier:
    name: str
    answer: Answer
    annotator: str = ""


@dataclass(frozen=True)
class Work:
    """One file. Its `media` and `length` tell recordings apart, where they are known."""

    tiers: Sequence[Tier]
    media: str = ""
    length: float | None = None
    # The file's name without what the tool adds to it, and the row where its marks start.
    name: str = ""
    row: int = 1

    @property
    def identity(self) -> str:
        return self.media or ("" if self.length is None else f"{self.length:.1f}")


def add_works(works: Mapping[int, Work], export: Export) -> None:
    """`works` are by part."""
    by_tier = export.options.annotator_from == "tier"
    owners = _owners(works, export, may_be_shared=not by_tier)
    is_one_person = len({owner.annotator for owner in owners.values()}) == 1
    people, lacking = set(), defaultdict(set)
    for export.part, work in works.items():
        export.row, owner = work.row, owners[export.part]
        if not work.tiers:
            export.skip("not_annotated")
        export.describe(owner.document, {} if work.length is None else {LENGTH: round(work.length, 2)})
        named = _by_tier(work.tiers) if by_tier else _by_stated_name(work.tiers) if is_one_person else None
        named = named or [(owner.annotator, _without(tier.name, owner.annotator), tier) for tier in work.tiers]
        for annotator, question, tier in named:
            people.add(annotator)
            lacking[question].add((annotator, owner.document))
            export.add(owner.document, annotator, {question: tier.answer}, partial=True)
    export.keep_ids(works)
    export.keep_names(works)
    if len(people) > 1:
        export.remarks.notes.append(f"The annotators are {quoted(sorted(people), 12)}, and each tier is a question.")
    elif not by_tier and any(len(work.tiers) > 1 for work in works.values()):
        export.remarks.warnings.append(
            "All of it looks like one person's work. If each tier is a person's, use --annotator-from tier."
        )
    seen = set().union(*lacking.values())
    for question, own in lacking.items():
        recordings = {recording for _, recording in own}
        if gaps := sum(recording in recordings for _, recording in seen - own):
            export.warnings_on[question].append(
                f"In {count(gaps, 'case')} an annotator's file has no tier {quote(question)}, and is left out."
            )


def _owners(works: Mapping[int, Work], export: Export, *, may_be_shared: bool) -> dict[int, Owner]:
    """Of the ways to read a person and a recording from the paths, that with most recordings in common."""
    paths = {part: export.documents[part].path for part in works}
    paths = {part: (*path[:-1], works[part].name or path[-1]) for part, path in paths.items()}
    while len({path[0] for path in paths.values()}) == 1 and min(map(len, paths.values())) > 2:
        paths = {part: path[1:] for part, path in paths.items()}
    is_in_folders = len({path[:-1] for path in paths.values()}) > 1
    alone = {part: Owner(path[0], "/".join(path) if is_in_folders else path[-1]) for part, path in paths.items()}
    alone = {part: Owner(next(iter(paths.values()))[0], one.document) for part, one in alone.items()}
    if export.options.annotator_from == "column" or not may_be_shared:
        return alone
    source = export.options.annotator_from
    ways = [way for way in _ways(paths, works, source) if _fits(way, works)]
    is_identified = any(work.identity for work in works.values())
    if source is None and not is_identified:
        # Nothing shows that two files are of one recording, so the names must look like people's.
        ways = [way for way in ways if not _are_numbered(way) and not _share_nobody(way)]
    if not ways:
        return alone
    best = min(ways, key=lambda way: (len({one.document for one in way.values()}) * 2 > len(way) + 1, _people(way) < 2))
    is_by_folder = not is_identified and all(best[part].annotator in path[:-1] for part, path in paths.items())
    are_alike = len({work.identity for work in works.values()}) == 1 < len(works)
    if are_alike and not (is_by_folder or next(iter(works.values())).media):
        export.remarks.warnings.append(
            f"The files were taken as the work of {quoted(dict.fromkeys(one.annotator for one in best.values()))} on "
            f"{count(len({one.document for one in best.values()}), 'recording')}. "
            "If that is wrong, give each person a folder."
        )
    return best


def _people(way: Mapping[int, Owner]) -> int:
    return len({owner.annotator for owner in way.values()})


def _ways(
    paths: Mapping[int, tuple[str, ...]], works: Mapping[int, Work], source: str | None
) -> Iterator[dict[int, Owner]]:
    """The likeliest first."""
    split = {part: re.split(f"({_JOINT})", path[-1]) for part, path in paths.items()}
    in_folders = min(map(len, paths.values())) > 1
    if in_folders and source != "file":
        for step in (0, -2):
            yield {part: Owner(path[step], _without(path[-1], path[step])) for part, path in paths.items()}
            if all(work.media for work in works.values()):
                yield {part: Owner(path[step], works[part].media) for part, path in paths.items()}
    if source == "folder":
        return
    if min(map(len, split.values())) > 1 and source is None:
        last = {part: Owner(words[-1], "".join(words[:-2])) for part, words in split.items()}
        first = {part: Owner(words[0], "".join(words[2:])) for part, words in split.items()}
        yield from sorted([last, first], key=_people)
    if in_folders and len({path[-2] for path in paths.values()}) > 1:
        yield {part: Owner(path[-1], path[-2]) for part, path in paths.items()}
    yield {
        part: Owner(_without(path[-1], works[part].media), works[part].media or "recording")
        for part, path in paths.items()
    }


def _fits(way: Mapping[int, Owner], works: Mapping[int, Work]) -> bool:
    """Nobody has a recording twice, some recording has two people, and its files agree on what it is."""
    identities: dict[str, set[str]] = defaultdict(set)
    for part, owner in way.items():
        identities[owner.document] |= {works[part].identity} - {""}
    files = Counter(owner.document for owner in way.values())
    shared = [recording for recording, number in files.items() if number > 1]
    agreeing = sum(len(identities[recording]) < 2 for recording in shared)
    # Clips of one length, numbered, look just like several people's work on one recording.
    if len(files) == 1 and _are_numbered(way) and not all(work.media for work in works.values()):
        return False
    return len(set(way.values())) == len(way) and 2 * agreeing > len(shared)


def _are_numbered(way: Mapping[int, Owner]) -> bool:
    names = list(dict.fromkeys(owner.annotator for owner in way.values()))
    are_recordings = all(_RECORDING.search(name) for name in names) or meaning_of(names) == "items"
    return all(map(str.isdecimal, names)) or are_recordings or len(names) > _MOST_ON_A_RECORDING


def _share_nobody(way: Mapping[int, Owner]) -> bool:
    """Several recordings, and no name on two of them."""
    return _people(way) == len(way) and len({owner.document for owner in way.values()}) > 1


def _without(name: str, word: str) -> str:
    """`gesture_ana` without `ana`."""
    edges = rf"(?i)^{re.escape(word)}{_JOINT}|{_JOINT}{re.escape(word)}$"
    return (re.sub(edges, "", name) if word else name) or name


def _by_stated_name(tiers: Sequence[Tier]) -> list[tuple[str, str, Tier]] | None:
    """Where tiers name their annotators, and two of those have a tier that is otherwise called the same."""
    named = [tier for tier in tiers if tier.annotator]
    if len({tier.annotator for tier in named}) < 2:
        return None
    for questions in (
        [_without(tier.name, tier.annotator) for tier in named],
        [_parted(tier.name)[0] for tier in named],
    ):
        keys = [(tier.annotator, question) for tier, question in zip(named, questions, strict=True)]
        if len(set(keys)) == len(keys) > len(set(questions)):
            return [(*key, tier) for key, tier in zip(keys, named, strict=True)] + [
                ("", one.name, one) for one in tiers if not one.annotator
            ]
    return None


def _by_tier(tiers: Sequence[Tier]) -> list[tuple[str, str, Tier]]:
    """`gesture_ana` and `gesture_bo` are one question. Tiers with no such common start all answer the same one."""
    parts = [_parted(tier.name) for tier in tiers]
    if len({question for question, _ in parts}) < len(tiers):
        return [
            (annotator or tier.name, question, tier) for (question, annotator), tier in zip(parts, tiers, strict=True)
        ]
    if len({tier.name for tier in tiers}) < len(tiers):
        raise InputError("Two of its tiers have one name, so they cannot be told apart as people. Rename one.")
    return [(tier.name, "segments", tier) for tier in tiers]


def _parted(name: str) -> tuple[str, str]:
    """Its start, and its last word or number."""
    match = re.fullmatch(rf"(.+?){_JOINT}([^\s_.@-]+)|(.*\D)(\d+)", name)
    return (match[1] or match[3], match[2] or match[4]) if match else (name, "")
