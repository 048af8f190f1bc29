"""Whether files that could be read are likely to be a whole set of ratings."""

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.options import ReadOptions
from agreement.ingest.reading import Reading
from agreement.ingest.values import headers

_FEWEST_SHARED_ITEMS = 3
# Amounts, names and dates seldom repeat. Labels do.
_MOST_DIFFERENT_LABELS = 0.6


def reason_to_doubt(reading: Reading) -> str | None:
    export = reading.merged.export
    if export.labels is not None:
        return None
    for part in export.formats:
        if (document := export.documents[part]).seems_cut_short:
            return f"{quote(document.name)} seems to be cut short."
    is_from_a_tool = len(export.mappings) < len(export.formats)
    if is_from_a_tool or reading.options.maps_columns or any(map(_has_telling_headers, export.mappings)):
        return None
    try:
        studies, _ = reading.outcome
    except InputError:
        return None
    if any(map(_looks_like_ratings, studies.values())):
        return None
    return f"Nothing in {quote(reading.files.name)} shows that it holds people's ratings."


def _has_telling_headers(mapping: ReadOptions) -> bool:
    if mapping.raters:
        return all(headers.mentions("annotator", name) or headers.is_any_answer(name) for name in mapping.raters)
    return bool(mapping.label and (headers.is_any_answer(mapping.label) or "score" in headers.words(mapping.label)))


def _looks_like_ratings(study: Study) -> bool:
    labels_repeat = study.kind.has_parts or len(study.labels) <= _MOST_DIFFERENT_LABELS * study.n_ratings
    return study.n_shared_items >= _FEWEST_SHARED_ITEMS and labels_repeat
