"""Segments as Praat's TextGrids, which ELAN imports too."""

from agreement.core.kind import Part
from agreement.report.imports.final import Final, FinalItem, file_stems, zipped


def textgrids(final: Final) -> bytes:
    stems = file_stems(item.id for item in final.items)
    return zipped((f"{stem}.TextGrid", _textgrid(item, final)) for stem, item in zip(stems, final.items, strict=True))


def _textgrid(item: FinalItem, final: Final) -> bytes:
    tiers = _without_overlap(item.parts)
    final.lost["Recordings with further tiers, for segments that overlap"] += len(tiers) > 1
    start = min([0, *(mark[0] for mark in item.parts)])
    end = max([item.length or 0, *(mark[1] for mark in item.parts)]) or 1
    extent = [f"xmin = {start}", f"xmax = {end}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *extent]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, marks in enumerate(tiers, 1):
        name, intervals = final.question + (f" {number}" if number > 1 else ""), _with_the_gaps(marks, start, end)
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f"name = {_quoted(name)}", *extent]
        lines.append(f"intervals: size = {len(intervals)}")
        for place, (low, high, label) in enumerate(intervals, 1):
            lines += [f"intervals [{place}]:", f"xmin = {low}", f"xmax = {high}", f"text = {_quoted(label)}"]
    return "\n".join([*lines, ""]).encode()


def _without_overlap(marks: tuple[Part, ...]) -> list[list[Part]]:
    tiers: list[list[Part]] = [[]]
    for mark in marks:
        if (free := next((tier for tier in tiers if not tier or tier[-1][1] <= mark[0]), None)) is None:
            tiers.append(free := [])
        free.append(mark)
    return tiers


def _with_the_gaps(marks: list[Part], start: float, end: float) -> list[Part]:
    """A tier covers its whole recording."""
    intervals: list[Part] = []
    for mark in marks:
        intervals += [(start, mark[0], ""), mark]
        start = mark[1]
    return [one for one in (*intervals, (start, end, "")) if one[0] < one[1]]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
