"""Options that a question cannot obey. Each is refused or, where it could not change the figure, pointed out."""

from collections.abc import Iterator

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.clean.counted import Counted
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.answers import PATH_SEPARATOR
from agreement.kinds.marked import MARKS
from agreement.kinds.overlapping import Overlapping


def unused_options(counted: Counted, study: Study) -> Iterator[str]:
    options, merged = counted.options, counted.merged
    if misfit := _misfit(options, study):
        # An option for the whole export may be meant for its other questions.
        if options.question or not _has_other_kinds(counted):
            raise InputError(f"The answers to {quote(study.name)} are {study.scale}, and cannot take {misfit}.")
        yield f"The answers to {quote(study.name)} are {study.scale}, so {misfit} was not used for them."
    if options.iou != ReadOptions().iou and not any(map(_overlap, [study.scale, *merged.export.kinds.values()])):
        yield "The IoU threshold was not used: there are no boxes, masks or segments."
    if options.depth and not merged.answers["answer"].str.contains(PATH_SEPARATOR, regex=False).any():
        yield "The depth was not used: no label is a path such as a > b."
    gives_gold = "gold" in merged.answers and merged.by_question[counted.question]["gold"].ne("").any()
    if gives_gold and options.gold_from and counted.gold_source:
        yield f"The gold is taken from {quote(counted.gold_source)}, so the other gold labels were not used."
    elif (
        gives_gold
        and not study.kind.answers_recur
        and not study.item_details.has_gold.any()
        and len(merged.by_question) == 1
    ):
        yield f"The gold labels were not used: they are not {study.scale}. Give the gold as an export of the tool."


def _overlap(kind: str) -> bool:
    return kind in MARKS and issubclass(MARKS[kind], Overlapping)


def _misfit(options: ReadOptions, study: Study) -> str | None:
    if options.scale not in (None, study.scale):
        return f"the {options.scale} scale"
    return "an order" if study.kind.has_parts and options.order else None


def _has_other_kinds(counted: Counted) -> bool:
    kinds = counted.merged.export.kinds
    others = (name for name in counted.merged.by_question if name != counted.question)
    return any(kinds.get(name) in (None, counted.options.scale) for name in others)
