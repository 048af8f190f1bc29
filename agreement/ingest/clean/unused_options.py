"""Options that a question cannot obey. Each is refused or, where it could not change the figure, pointed out."""

from collections.abc import Iterator

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.clean.counting import Sifted
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.answers import PATH_SEPARATOR


def unused_options(sifted: Sifted, study: Study) -> Iterator[str]:
    options, ratings = sifted.options, sifted.ratings
    if misfit := _misfit(options, study):
        # An option for the whole export may be meant for its other questions.
        if options.question or not _has_other_kinds(sifted):
            raise InputError(f"The answers to {quote(study.name)} are {study.scale}, and cannot take {misfit}.")
        yield f"The answers to {quote(study.name)} are {study.scale}, so {misfit} was not used for them."
    if options.iou != ReadOptions().iou and "boxes" not in ratings.export.kinds.values():
        yield "The IoU threshold was not used: there are no boxes."
    if options.depth and not ratings.answers["answer"].str.contains(PATH_SEPARATOR, regex=False).any():
        yield "The depth was not used: no label is a path such as a > b."
    gives_gold = "gold" in ratings.answers and ratings.by_question[sifted.question]["gold"].ne("").any()
    if gives_gold and options.gold_from and sifted.gold_source:
        yield f"The gold is taken from {quote(sifted.gold_source)}, so the other gold labels were not used."
    elif gives_gold and study.regions and not study.has_gold.any() and len(ratings.by_question) == 1:
        yield f"The gold labels were not used: they are not {study.scale}. Name an annotator as the gold instead."


def _misfit(options: ReadOptions, study: Study) -> str | None:
    if study.kind and options.scale not in (None, study.scale):
        return f"the {options.scale} scale"
    return "an order" if study.kind and options.order else None


def _has_other_kinds(sifted: Sifted) -> bool:
    kinds = sifted.ratings.export.kinds
    others = (name for name in sifted.ratings.by_question if name != sifted.question)
    return any(kinds.get(name) in (None, sifted.options.scale) for name in others)
