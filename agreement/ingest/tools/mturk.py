"""Amazon MTurk batch results: a row per assignment."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.crowd_forms import form_answers, is_flag
from agreement.ingest.values.answers import Answer, Record, as_text, embedded, label_set

TITLE = "MTurk batch results"
_NAMES = ("HITId", "WorkerId", "AssignmentStatus", "SubmitTime", "WorkTimeInSeconds", "Reject", "Input.", "Answer.")
_NUMBERED = re.compile(r"(.*?[^\W\d_])[-_ ]?(\d+)((?:\.\D+)?)")
_ZONES = {"PDT": "-0700", "PST": "-0800", "UTC": "+0000", "GMT": "+0000"}


def recognises(document: Document) -> bool:
    # Results that were published without their workers are a plain table.
    return document.has("HITId", "WorkerId", "Answer.")


def read(documents: Sequence[Document], export: Export) -> None:
    forms = [_form(row) for row in export.walk(documents, *_NAMES, "Answer.taskAnswers")]
    inputs = {name for row in export.walk(documents, *_NAMES) for name in _prefixed(row, "Input.")}
    layout = _Layout(forms, inputs, export)
    for row, form in zip(export.walk(documents, *_NAMES), forms, strict=True):
        layout.describe(row["HITId"], _prefixed(row, "Input."))
        rejected = as_text(row.get("AssignmentStatus")).lower() == "rejected" or row.get("Reject")
        export.add(
            row["HITId"],
            row["WorkerId"],
            layout.arranged(form),
            left_out="rejected" if rejected else "",
            time=re.sub("|".join(_ZONES), lambda zone: _ZONES[zone[0]], as_text(row.get("SubmitTime"))),
            seconds=row.get("WorkTimeInSeconds"),
        )


def _prefixed(row: Record, prefix: str) -> Record:
    return {name.removeprefix(prefix): value for name, value in row.items() if name.startswith(prefix)}


def _form(row: Record) -> dict[str, Answer]:
    """A blank cell was not shown, which is not the same as unticked."""
    cells = {name: value for name, value in _prefixed(row, "Answer.").items() if as_text(value) not in ("", "{}")}
    form: Record = {}
    if "taskAnswers" in cells:
        first, *others = embedded(cells.pop("taskAnswers"))
        # The array holds one object. Any more are not understood, and are kept as such.
        form = dict(first) | ({"taskAnswers": others} if others else {})
    for name, value in cells.items():
        group, _, option = name.partition(".")
        if option and is_flag(value) and not name.endswith(".on"):
            form.setdefault(group, {})[option] = value
        elif group == "annotatedResult":
            form.setdefault(group, {})[option.split(".")[0]] = value
        else:
            form[name] = value
    return form_answers(form)


class _Layout:
    """What the form's fields are: questions, the options of one question, or one question on several items."""

    def __init__(self, forms: list[dict[str, Answer]], inputs: set[str], export: Export) -> None:
        self.export = export
        names = list(dict.fromkeys(name for form in forms for name in form))
        self.checkboxes = {name for name in names if name.endswith(".on")}
        shown = [[form[name] for name in self.checkboxes & form.keys()] for form in forms]
        # Boxes that differ from HIT to HIT are items. Of a fixed set, never more than one ticked is a radio group.
        self.boxes_are_items = len({len(self.checkboxes), *filter(None, map(len, shown))}) > 1
        self.radio = (
            len(self.checkboxes) > 1 and not self.boxes_are_items and max(own.count("true") for own in shown) < 2
        )

        slots, input_slots = _numbers(name for name in names if name not in self.checkboxes), _numbers(inputs)
        self.pooled = {stem for stem, numbers in slots.items() if len(numbers) > 1 and numbers in input_slots.values()}
        self.pooled_inputs = {
            stem for stem in input_slots if any(input_slots[stem] == slots[own] for own in self.pooled)
        }
        if export.options.pool_grids and (self.pooled or self.boxes_are_items):
            what = f"numbered answer to {quoted(sorted(self.pooled))}" if self.pooled else "checkbox"
            export.remarks.warnings.append(
                f"Each {what} was taken to be an item of its own. If they are separate questions, "
                "switch off the pooling of grids."
            )

    def describe(self, hit: str, inputs: Record) -> None:
        for name, value in inputs.items():
            stem, number = _split(name)
            if stem in self.pooled_inputs and self.export.options.pool_grids:
                self.export.describe(f"{hit}/{number}", {stem: value})
            else:
                self.export.describe(hit, {name: value})

    def arranged(self, form: dict[str, Answer]) -> dict[str | tuple[str, str], Answer]:
        answers: dict[str | tuple[str, str], Answer] = {}
        for name, answer in form.items():
            stem, number = _split(name)
            if name not in self.checkboxes:
                answers[(stem, number) if stem in self.pooled else name] = answer
            elif self.radio:
                answers["selected"] = label_set(box[:-3] for box in self.checkboxes if form.get(box) == "true")
            else:
                answers[("selected", name[:-3]) if self.boxes_are_items else name[:-3]] = answer
        return answers


def _split(name: str) -> tuple[str, str]:
    """`tone3.label` is tone.label and 3."""
    match = _NUMBERED.fullmatch(name)
    return (match[1] + match[3], match[2]) if match else ("", "")


def _numbers(names: Iterable[str]) -> dict[str, set[str]]:
    numbers = defaultdict(set)
    for stem, number in map(_split, names):
        if stem:
            numbers[stem].add(number)
    return numbers
