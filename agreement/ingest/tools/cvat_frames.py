"""Which image or frame each mark of a CVAT export is on, named so that different exports match."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

# A shape or tag with its label, which in a video is its track's.
Mark = tuple[Element, str | None]


@dataclass(frozen=True)
class Task:
    id: str = ""
    name: str = ""
    subset: str = ""
    source: str = ""
    # None if the export does not say.
    frames: range | None = None
    # A project numbers the frames of a subset's videos on from each other.
    offset: int = 0

    @property
    def video(self) -> str:
        return self.source or self.name


@dataclass
class Dump:
    """One export's marks: by task and name for images, and by task and the video's own number for frames."""

    tasks: list[Task]
    images: list[tuple[Task, str, list[Mark]]] = field(default_factory=list)
    frames: dict[Task, dict[int, list[Mark]]] = field(default_factory=dict)
    # By the name of an image.
    sizes: dict[str, str] = field(default_factory=dict)


_QUALIFIERS: tuple[Callable[[Task], str], ...] = (
    lambda task: task.source,
    lambda task: task.subset,
    lambda task: task.name,
    lambda task: f"{task.subset}/{task.name}",
    lambda task: f"{task.subset}/task {task.id}".lstrip("/"),
)


def dump_of(root: Element) -> Dump:
    dump = Dump(_tasks(root))
    for image in root.iter("image"):
        task = _task_of(image, dump.tasks)
        marks: list[Mark] = [(mark, mark.get("label")) for mark in image]
        dump.images.append((replace(task, subset=image.get("subset", task.subset)), image.attrib["name"], marks))
        if image.get("width") and image.get("height"):
            dump.sizes[image.attrib["name"]] = f"{image.get('width')}x{image.get('height')}"
    # A video in which nothing was marked has no track.
    if not dump.images:
        dump.frames = {task: {} for task in dump.tasks}
    for track in root.iter("track"):
        frames = dump.frames.setdefault(_task_of(track, dump.tasks), {})
        for mark in track:
            if mark.get("outside") != "1" and "frame" in mark.attrib:
                frames.setdefault(int(mark.attrib["frame"]), []).append((mark, track.get("label")))
    dump.frames = _from_own_start(dump.frames or ({} if dump.images else {Task(): {}}))
    return dump


def _task_of(element: Element, tasks: list[Task]) -> Task:
    task_id, subset = element.get("task_id", ""), element.get("subset", "")
    if task_id:
        fitting = [task for task in tasks if task.id == task_id]
    else:
        fitting = [task for task in tasks if len(tasks) == 1 or task.subset == subset]
    return fitting[0] if len(fitting) == 1 else Task(task_id, subset=subset)


def _tasks(root: Element) -> list[Task]:
    tasks = []
    offsets: Counter[str] = Counter()
    for meta in [*root.iterfind("meta/job"), *root.iterfind("meta//task")]:
        subset, frames = meta.findtext("subset", ""), _frames(meta)
        source = meta.findtext("source") or root.findtext("meta/source", "")
        tasks.append(Task(meta.findtext("id", ""), meta.findtext("name", ""), subset, source, frames, offsets[subset]))
        if frames:
            offsets[subset] += frames[-1] + frames.step
    return tasks


def _frames(meta: Element) -> range | None:
    start, stop, size = (int(meta.findtext(name) or 0) for name in ("start_frame", "stop_frame", "size"))
    stated = re.search(r"step\s*=\s*([1-9]\d*)", meta.findtext("frame_filter", ""))
    step = int(stated[1]) if stated else 1
    # Old versions give only the size.
    if not stop:
        return range(start, start + size * step, step) if size else None
    return range(start, stop + 1, step)


def _from_own_start(frames: dict[Task, dict[int, list[Mark]]]) -> dict[Task, dict[int, list[Mark]]]:
    if any(number < task.offset for task, own in frames.items() for number in own):
        # This export numbers each video from its own start already.
        return {replace(task, offset=0): own for task, own in frames.items()}
    return {task: {number - task.offset: own[number] for number in own} for task, own in frames.items()}


def named_images(dumps: Sequence[Dump]) -> list[list[tuple[str, list[Mark]]]]:
    """For each export. A name is qualified only where some export has it in two subsets or tasks."""
    groups = []
    for dump in dumps:
        tasks = defaultdict(set)
        for task, name, _ in dump.images:
            tasks[name].add(task)
        groups += [(name, own) for name, own in tasks.items() if len(own) > 1]
    ambiguous = {name for name, _ in groups}
    qualifier = _qualifier([own for _, own in groups])
    return [
        [(_within(qualifier(task) if name in ambiguous else "", name), marks) for task, name, marks in dump.images]
        for dump in dumps
    ]


def named_frames(dumps: Sequence[Dump]) -> list[list[tuple[str, list[Mark]]]]:
    """For each export: the frames that it covers, of those on which anyone marked anything."""
    qualifier = _qualifier([dump.frames.keys() for dump in dumps]) if _need_video_names(dumps) else None

    def place(task: Task) -> tuple[str, int]:
        return (qualifier(task), 0) if qualifier else ("", task.offset)

    marked: dict[tuple[str, int], set[int]] = defaultdict(set)
    for dump in dumps:
        for task, frames in dump.frames.items():
            marked[place(task)].update(frames)
    named: list[list[tuple[str, list[Mark]]]] = [[] for _ in dumps]
    for dump, own in zip(dumps, named, strict=True):
        for task, frames in dump.frames.items():
            video, offset = place(task)
            for number in sorted(marked[video, offset]):
                if number in frames or task.frames is None or number in task.frames:
                    own.append((_within(video, f"frame {number + offset}"), frames.get(number, [])))
    return named


def _need_video_names(dumps: Sequence[Dump]) -> bool:
    """Frame numbers are enough where they never repeat within an export, and mean the same in all of them."""
    videos = [list(dump.frames) for dump in dumps if dump.frames]
    if all(len(own) == 1 for own in videos):
        # A source that only one file names may be the same video, uploaded under another name.
        sources = Counter(task.source for (task,) in videos)
        return len(sources) > 1 and "" not in sources and min(sources.values()) > 1
    if any(len({task.offset for task in own}) < len(own) for own in videos):
        return True
    if len({tuple(task.offset for task in own) for own in videos}) > 1:
        return True
    # Each annotator's project may have its own names for the same videos.
    places = {(task.video, task.offset) for own in videos for task in own if task.video}
    return len({video for video, _ in places}) < len(places)


def names_taken_for_one(dumps: Sequence[Dump]) -> list[str]:
    """The videos whose frames are matched by number, though their files' names differ."""
    if _need_video_names(dumps):
        return []
    sources = defaultdict(set)
    for task in (task for dump in dumps for task in dump.frames if task.source):
        sources[task.offset].add(task.source)
    return sorted(source for own in sources.values() if len(own) > 1 for source in own)


def _qualifier(groups: Sequence[Collection[Task]]) -> Callable[[Task], str]:
    """The first that tells apart the tasks of every group. Ids come last, as they differ between projects."""
    for qualifier in _QUALIFIERS:
        names = [set(map(qualifier, tasks)) - {""} for tasks in groups]
        if all(len(own) == len(tasks) for own, tasks in zip(names, groups, strict=True)):
            return qualifier
    return _QUALIFIERS[-1]


def _within(qualifier: str, name: str) -> str:
    return f"{qualifier}/{name}" if qualifier else name
