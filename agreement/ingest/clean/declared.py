"""The settings that follow from how a live project is set up, as far as its answers keep to that."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from agreement.core.kind import NOTHING
from agreement.core.phrases import quote, quoted
from agreement.ingest.clean.merging import Merged
from agreement.ingest.options import LabelOptions, ReadOptions
from agreement.ingest.sources.live import Pulled, Question
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import exact_key, label_key, natural_order
from agreement.ingest.values.scores import is_score


def declared_options(pulled: Pulled, merged: Merged) -> tuple[ReadOptions, dict[str, list[str]]]:
    """With warnings, by question, where the answers depart from the setup."""
    kinds = merged.export.kinds
    asked = [one for one in pulled.questions if one.name in merged.by_question]
    asked = [one for one in asked if kinds.get(one.name) in (None, "region attributes")]
    # Options that differ only in case were still offered as two.
    are_apart = any(len(set(map(label_key, one.options))) < len(set(map(exact_key, one.options))) for one in asked)
    key = exact_key if are_apart else label_key
    questions, warnings = {}, {}
    for question in asked:
        rows = merged.by_question[question.name]
        answers = list(rows["answer"][rows["left_out"] == ""].unique())
        if question.name in kinds:
            answers = list({mark["value"] for cell in answers for mark in json.loads(cell)})
        if question.scale and (given := [answer for answer in answers if answer.strip()]):
            fitted = _fitted(question, given, key, has_blanks=len(given) < len(answers))
            questions[question.name], warnings[question.name] = fitted
    fields = [*merged.texts.columns, *merged.fields.columns]
    content = pulled.shown[0] if len(pulled.shown) == 1 and pulled.shown[0] in fields else None
    return ReadOptions(questions=questions, content=content, merge_spellings=not are_apart), warnings


def _fitted(
    question: Question, given: Sequence[str], key: Callable[[str], str], *, has_blanks: bool
) -> tuple[LabelOptions, list[str]]:
    """A configuration can be changed after people have answered, and an import need not keep to it."""
    options = {key(label): label.strip() for label in question.options}
    is_a_set = question.scale == "multilabel"
    labels = {label for answer in given for label in answer.split(SET_SEPARATOR)} if is_a_set else given
    strangers = natural_order(list({key(label): label for label in labels if key(label) not in options}.values()))
    setup = f"The project's setup for {quote(question.name)}"
    warnings = [f"{setup} does not offer {quoted(strangers)}, which counts all the same."] if strangers else []
    if is_a_set and (barred := [label for label in options.values() if SET_SEPARATOR in label]):
        warnings = [f"{setup} offers {quoted(barred)}. A bar parts labels here, so each side of it counts as one."]
    warnings = warnings if options else []
    if is_a_set and has_blanks and question.blank_is_not_asked:
        return LabelOptions(scale="multilabel", drop_labels=[NOTHING]), warnings
    if is_a_set and has_blanks and not any(SET_SEPARATOR in answer for answer in given):
        # The question may have been added later, and agreeing to leave it blank would then be no agreement.
        return LabelOptions(), [
            f"{setup} allows several labels, and nobody gave more than one, so blanks are left out. If a blank means "
            "that no label applies, set the scale to multilabel."
        ]
    if is_a_set:
        return LabelOptions(scale="multilabel"), warnings
    if question.scale == "nominal" and any(SET_SEPARATOR in answer for answer in strangers):
        return LabelOptions(scale="multilabel"), [f"{setup} allows one label. Some gave several, so all are sets."]
    if question.scale != "nominal" and (words := [answer for answer in given if not is_score(answer)]):
        return LabelOptions(scale="nominal"), [f"{setup} asks for a number. With {quoted(words)}, all are labels."]
    if not options:
        return LabelOptions(scale=question.scale), []
    order = [*options.values(), *strangers]
    order = order if question.scale == "nominal" else natural_order(order)
    return LabelOptions(scale=question.scale, order=order), warnings


def with_the_users_order(now: ReadOptions, before: ReadOptions, declared: ReadOptions) -> tuple[ReadOptions, list[str]]:
    """The order of a tool's buttons means nothing to it, so moving them must not move a scale that the user made."""
    questions, notices = dict(now.questions), []
    for name, own in now.questions.items():
        earlier = before.questions.get(name, LabelOptions()).order
        is_the_users_scale = own.scale == "ordinal" and declared.questions.get(name, own).scale == "nominal"
        if is_the_users_scale and earlier and own.order and own.order != earlier:
            questions[name] = replace(own, order=tuple(dict.fromkeys([*earlier, *own.order])))
            notices.append(
                f"The options of {quote(name)} have changed. Your scale keeps its order, with any new ones at the end."
            )
    return replace(now, questions=questions), notices
