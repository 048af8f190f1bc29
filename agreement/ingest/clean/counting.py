"""The rules that decide which of one question's answers count, in their order."""

from collections.abc import Callable
from functools import reduce

from agreement.ingest.clean import blanks, chosen, edits, marks, rankings, repeats, roles, sequences, shapes
from agreement.ingest.clean.counted import Counted, Scope
from agreement.ingest.clean.merging import Merged
from agreement.ingest.export.export import CONTROL_TASK
from agreement.ingest.options import ReadOptions

STEPS: tuple[Callable[[Counted], Counted], ...] = (
    sequences.keep_order,
    shapes.settle_kind,
    roles.admit_predictions,
    blanks.settle_unopened,
    blanks.leave_out_what_the_tool_marked,
    blanks.give_blanks_their_label,
    blanks.keep_empty_sets,
    blanks.leave_out_blanks,
    blanks.leave_out_nameless,
    marks.leave_out_damaged,
    rankings.leave_out_doubled,
    chosen.leave_out_extra_votes,
    edits.edit_annotators,
    edits.merge_annotators_spellings,
    roles.take_gold,
    chosen.take_listed_gold,
    roles.leave_out_verdicts,
    roles.set_models_apart,
    edits.edit_labels,
    repeats.leave_out_repeats,
    chosen.account_for_the_list,
)


def count_answers(merged: Merged, question: str, options: ReadOptions, scope: Scope = "team") -> Counted:
    answers, export = chosen.with_gold_as_control_tasks(merged, question, options), merged.export
    if scope == "controls":
        answers = answers[answers["left_out"] == CONTROL_TASK].assign(left_out="")
    start = Counted(
        merged=merged,
        question=question,
        options=options,
        scope=scope,
        answers=answers,
        notes=tuple(export.remarks.notes),
        warnings=(*export.remarks.warnings, *export.warnings_on.get(question, [])),
        known_codes={"item": merged.items} if answers is merged.answers else {},
    )
    return reduce(lambda counted, step: step(counted), STEPS, start)
