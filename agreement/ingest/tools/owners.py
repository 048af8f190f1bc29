"""Whose work each file is, where a tool writes a file for each text or image and names nobody in it."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from typing import NamedTuple

from agreement.core.errors import InputError
from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export

# Folders that the tools make, and that are no people.
_TOOL_FOLDER = re.compile(r"(?i)train|val|valid|validation|test|dev|labels|images|annotations?|obj_\w+_data")
# What is added to the name of a file that was uploaded twice.
_COPY = re.compile(r" \(\d+\)$")
# In one person's folder, two files may well hold the same text. That does not make their names annotators.
_FEWEST_SHARED_FOR_FILE_NAMES = 0.25


class Owner(NamedTuple):
    annotator: str
    # What is left of the path: the file's name, with its folders if the annotator has that name twice.
    document: str


def owners_of(shown: Mapping[int, Set[str]], export: Export) -> dict[int, Owner]:
    """`shown` has, by part, whatever identifies the texts or images in a file.

    The annotator is the step of the path under which the same things recur most: the folder in `ana/doc1.ann`,
    and the file in `doc1.txt/ana.tsv`.
    """
    paths = {part: export.documents[part].path for part in shown}
    step = _naming_step(paths, shown)
    if step is None:
        step = _step_of_only_annotator(list(paths.values()), [document.path for document in export.documents])
    names = {part: _at(path, step) for part, path in paths.items()}
    export.keep_names(names)
    if len(set(names.values())) > 1:
        loose = [path[0] for path in paths.values() if len(path) == 1]
        if any(map(_COPY.search, loose)) and len({_COPY.sub("", name) for name in loose}) > 1:
            raise InputError("Several files have the same name. Load each annotator's files as a folder or a zip.")
        people = quoted(dict.fromkeys(names.values()), 12)
        export.remarks.notes.append(f"Annotators are named after their files or folders: {people}.")
    rests = {part: _without(path, names[part]) for part, path in paths.items()}
    uses = Counter((names[part], rest[-1:]) for part, rest in rests.items())
    repeated = {last for (_, last), number in uses.items() if number > 1}
    top = 1 if len({rest[:1] for rest in rests.values()}) == 1 else 0
    return {
        part: Owner(names[part], "/".join(rest[top:] if rest[-1:] in repeated else rest[-1:]))
        for part, rest in rests.items()
    }


def _at(path: tuple[str, ...], step: int) -> str:
    return path[step] if -len(path) <= step < len(path) else path[0]


def _without(path: tuple[str, ...], name: str) -> tuple[str, ...]:
    position = path.index(name)
    return (*path[:position], *path[position + 1 :])


def _naming_step(paths: Mapping[int, tuple[str, ...]], shown: Mapping[int, Set[str]]) -> int | None:
    things = len({thing for own in shown.values() for thing in own})
    depth = min(map(len, paths.values()))
    scores = {}
    for step in (*range(depth - 1), *range(-depth, 0)):
        names = {part: _at(path, step) for part, path in paths.items()}
        people = set(names.values())
        shared = len({(names[part], thing) for part, own in shown.items() for thing in own}) - things
        if step == -1 and shared < _FEWEST_SHARED_FOR_FILE_NAMES * things and depth > 1:
            continue
        if len(people) > 1 and not all(map(_TOOL_FOLDER.fullmatch, people)):
            scores[step] = (shared, -len(people))
    return max(scores, key=scores.__getitem__, default=None)


def _step_of_only_annotator(own: list[tuple[str, ...]], everyones: list[tuple[str, ...]]) -> int:
    """The first step that sets these files apart from those in another format, or else the first of all."""
    others = set(everyones) - set(own)
    steps = (step for step in range(len(own[0])) if all(path[: step + 1] == own[0][: step + 1] for path in own))
    return next((step for step in steps if all(path[: step + 1] != own[0][: step + 1] for path in others)), 0)
