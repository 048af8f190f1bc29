"""The answers of Amazon's crowd forms, which MTurk and SageMaker Ground Truth share."""

from agreement.ingest.values.answers import Answer, Record, Regions, as_text, embedded, plain_answer, ticked
from agreement.ingest.values.regions import box, polygon, shape, span

_NO_ANSWERS = ("inputImageProperties", "labelMappings")
_REGIONS = ("boundingBoxes", "entities", "polygons", "polylines", "keypoints", "instances")


def is_flag(value: object) -> bool:
    return as_text(value).lower() in ("true", "false")


def form_answers(form: Record, prefix: str = "") -> dict[str, Answer]:
    """Nested answers by their dotted names. A checkbox stays as `name.on`."""
    answers: dict[str, Answer] = {}
    for key, cell in form.items():
        name, value = prefix + key, embedded(cell)
        # A batch's columns have the steps of a nested answer in one name.
        steps = key.split(".")
        if any(step in _NO_ANSWERS for step in steps):
            continue
        if "labeledImage" in steps:
            answers[name.removeprefix("annotatedResult.").removesuffix(".pngImageData")] = Regions([shape("")])
        elif steps[-1] in _REGIONS and isinstance(value, list) and all(isinstance(mark, dict) for mark in value):
            answers[name.removeprefix("annotatedResult.")] = Regions(map(_region, value))
        elif not isinstance(value, dict):
            answers[name] = as_text(value).lower() if is_flag(value) else plain_answer(value)
        elif len(value) > 1 and all(map(is_flag, value.values())):
            answers[name] = ticked(value)
        else:
            answers |= form_answers(value, f"{name}.")
    return answers


def _region(mark: Record) -> Record:
    if "startOffset" in mark:
        return span(mark.get("label"), mark["startOffset"], mark["endOffset"])
    if "width" in mark:
        return box(mark.get("label"), mark["left"], mark["top"], mark["width"], mark["height"])
    if "vertices" in mark:
        return polygon(mark.get("label"), [(point["x"], point["y"]) for point in mark["vertices"]])
    return shape(mark.get("label"))
