"""The settings that follow from how a live project is set up, as far as its answers keep to that."""

from collections.abc import Callable, Sequence

from agreement.core.phrases import quote, quoted
from agreement.ingest.clean.merging import Merged
from agreement.ingest.options import LabelOptions, ReadOptions
from agreement.ingest.sources.live import Pulled, Question
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import exact_key, label_key, natural_order
from agreement.ingest.values.scores import is_score


def declared_options(pulled: Pulled, merged: Merged) -> tuple[ReadOptions, dict[str, list[str]]]:
    """With warnings, by question, where the answers depart from the setup."""
    asked = [one for one in pulled.questions if one.name in merged.by_question and one.name not in merged.export.kinds]
    # Options that differ only in case were still offered as two.
    are_apart = any(len(set(map(label_key, one.options))) < len(set(map(exact_key, one.options))) for one in asked)
    key = exact_key if are_apart else label_key
    questions, warnings = {}, {}
    for question in asked:
        rows = merged.by_question[question.name]
        given = [answer for answer in rows["answer"][rows["left_out"] == ""].unique() if answer.strip()]
        if question.scale and given:
            questions[question.name], warnings[question.name] = _fitted(question, given, key)
    fields = [*merged.texts.columns, *merged.fields.columns]
    content = pulled.shown[0] if len(pulled.shown) == 1 and pulled.shown[0] in fields else None
    return ReadOptions(questions=questions, content=content, merge_spellings=not are_apart), warnings


def _fitted(question: Question, given: Sequence[str], key: Callable[[str], str]) -> tuple[LabelOptions, list[str]]:
    """A configuration can be changed after people have answered, and an import need not keep to it."""
    options = {key(label): label.strip() for label in question.options}
    if question.scale == "multilabel":
        return LabelOptions(scale="multilabel"), []
    strangers = natural_order(list({key(answer): answer for answer in given if key(answer) not in options}.values()))
    setup = f"The project's setup for {quote(question.name)}"
    if question.scale == "nominal" and any(SET_SEPARATOR in answer for answer in strangers):
        return LabelOptions(scale="multilabel"), [f"{setup} allows one label. Some gave several, so all are sets."]
    if question.scale != "nominal" and (words := [answer for answer in given if not is_score(answer)]):
        return LabelOptions(scale="nominal"), [f"{setup} asks for a number. With {quoted(words)}, all are labels."]
    if not options:
        return LabelOptions(scale=question.scale), []
    order = [*options.values(), *strangers]
    order = order if question.scale == "nominal" else natural_order(order)
    warnings = [f"{setup} does not offer {quoted(strangers)}, which counts all the same."] if strangers else []
    return LabelOptions(scale=question.scale, order=order), warnings
