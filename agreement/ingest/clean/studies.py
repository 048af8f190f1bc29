"""A question's study, with the related ones: by the other rule on repeats, on control tasks, and with further votes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.study import Study
from agreement.ingest.clean import repeats
from agreement.ingest.clean.assemble import assemble
from agreement.ingest.clean.checks import reading_warnings
from agreement.ingest.clean.chosen import CHOSEN_VOTE
from agreement.ingest.clean.counted import Counted, Scope
from agreement.ingest.clean.counting import count_answers
from agreement.ingest.clean.regions import on_matched_regions
from agreement.ingest.clean.unused_options import unused_options
from agreement.ingest.export.export import CONTROL_TASK, PREDICTION
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.labels import natural_order, respelled
from agreement.ingest.values.scores import is_score


def study_of(counted: Counted) -> Study:
    counted = on_matched_regions(counted)
    study = assemble(counted)
    study = study.noting(warnings=(*study.warnings, *unused_options(counted, study), *reading_warnings(study)))
    study = replace(study, control=_on_control_tasks(counted), by_other_repeat=_by_other_repeat(counted, study))
    return _beside_models(counted, _with_chosen_votes(counted, study))


def _again(counted: Counted, options: ReadOptions, scope: Scope) -> Counted:
    return on_matched_regions(count_answers(counted.merged, counted.question, options, scope))


def _with_chosen_votes(counted: Counted, study: Study) -> Study:
    if CHOSEN_VOTE not in counted.left_out:
        return study
    every_vote = _again(counted, counted.options, "with chosen votes")
    if study.kind.answers_recur:  # the extra votes may tip which spelling of a label is the commonest
        spellings = {answer: _in_the_teams_spelling(answer, study) for answer in every_vote.distinct("answer")}
        every_vote = every_vote.with_column("answer", every_vote.answers["answer"].map(spellings))
    return replace(study, with_chosen_votes=assemble(every_vote))


def _in_the_teams_spelling(answer: str, study: Study) -> str:
    if not study.kind.has_classes:
        return answer
    return study.kind.relabelled(answer, lambda label: respelled([label], study.kind.class_labels)[0])


def _on_control_tasks(counted: Counted) -> Study | None:
    if CONTROL_TASK not in counted.left_out:
        return None
    # They are only compared with gold, by name, so they need no order.
    options = replace(counted.options, scale=counted.kind.scale, order=None)
    controls = _again(counted, options, "controls")
    return None if controls.answers.empty else assemble(controls)


def _by_other_repeat(counted: Counted, study: Study) -> Study | None:
    """None unless it differs."""
    if counted.other_repeats is None:
        return None
    swapped = pd.concat([counted.answers, counted.other_repeats]).drop_duplicates(repeats.KEY, keep="last")
    try:
        other = assemble(replace(counted, answers=swapped, known_codes={}))
    except InputError:  # an answer that does not count may lie off the declared scale
        return None
    given, otherwise = (np.array(one.labels, dtype=object)[one.ratings.label_codes] for one in (study, other))
    if np.array_equal(given, otherwise):
        return None
    return other.noting(repeats="first" if counted.options.repeats == "latest" else "latest", notes=(), warnings=())


def _beside_models(counted: Counted, study: Study) -> Study:
    if not (counted.models or PREDICTION in counted.left_out):
        return study
    both = _again(counted, replace(counted.options, scale=study.scale), "with models")
    if not (models := natural_order(list(set(both.distinct("annotator")) - set(study.annotators)))):
        return study
    if study.kind.is_ordered:
        both = both.leaving_out("off_the_scale", _off_the_scale(both, study) & both.answers["annotator"].isin(models))
    try:
        return replace(study, with_models=assemble(both), models=tuple(models))
    except InputError as error:
        return study.noting(warnings=(*study.warnings, f"The models' answers cannot be read. {error}"))


def _off_the_scale(both: Counted, study: Study) -> "pd.Series[bool]":
    """A model that answers off the scale has not answered."""
    given, known = both.coded("answer")[1], set(study.labels)
    takes_any_score = bool(study.kind.values) and not both.options.order
    fits = [label in known or (takes_any_score and is_score(label)) for label in respelled(given, study.labels)]
    return ~both.answers["answer"].isin(given[fits])
