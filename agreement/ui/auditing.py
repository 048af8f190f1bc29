"""The audit, filled in one item at a time. It shows no gold or defect, and of what was delivered only marks."""

from dataclasses import dataclass, field, replace
from html import escape

import streamlit as st

from agreement.acceptance.filling import Filling
from agreement.acceptance.inspection import RIGHT, WRONG, is_inspected
from agreement.acceptance.sample import NONE_OF_THESE, labels_on_offer
from agreement.core.errors import InputError
from agreement.core.items import IMAGE_SIZE, LENGTH
from agreement.core.phrases import count, quote
from agreement.ingest.sources.source import Source
from agreement.kinds.choices import Choices
from agreement.project.cases import Case
from agreement.project.contract import Contract
from agreement.project.view import Selection
from agreement.report.as_csv import csv_bytes
from agreement.review.sections import other_fields, sections_of
from agreement.ui import items, label_buttons, views
from agreement.ui.item_content import div
from agreement.ui.session import session
from agreement.ui.text import plain

_SITTING = "audit sitting"
_STYLE = (
    "<style>.item.audited .body {max-height: max(8rem, 100vh - 26rem); min-height: 4rem; font-size: 1.05rem}</style>"
)


@dataclass
class _Sitting:
    """`filling` is what `source` gives: the reading of the delivery, and its contract. `answered` is for undoing."""

    case: str
    source: tuple[str, Contract] | None = None
    filling: Filling | None = None
    skipped: set[int] = field(default_factory=set)
    answered: list[int] = field(default_factory=list)

    def current(self, case: Case) -> Filling:
        """The sheet is read again only if it was changed elsewhere."""
        source = (case.batch.upload_id, case.contract)
        if self.filling is None or source != self.source:
            self.source, self.filling = source, case.contract.filling(case.batch.study(case.question))
        return self.filling

    def answer(self, case: Case, row: tuple[str, int], label: str) -> None:
        """`row` is the sample's stamp and a place in it. An answer to a sample that has since been replaced is void."""
        try:
            case.refresh()
            filling, (stamp, place) = self.current(case), row
            if filling.is_over or stamp != filling.sample.draw.stamp or place >= len(filling.labels):
                return
            filling = filling.answering(place, label)
            case.use_sheet(sheet_of(filling))
        except InputError as error:
            session().notices.append(f"The last answer is not saved. {error}")
            return
        self.source, self.filling = (case.batch.upload_id, case.contract), filling
        self.answered = [one for one in self.answered if one != place] + ([place] if label else [])


def sheet_of(filling: Filling) -> Source:
    return Source("audit-sheet.csv", csv_bytes(filling.sheet()))


def start(case: Case) -> None:
    """A sheet that was begun in a spreadsheet is taken over, and so may stop early too."""
    st.session_state[_SITTING] = sitting = _Sitting(case.key)
    try:
        case.refresh()
        if case.contract.sheet:
            case.use_sheet(sheet_of(sitting.current(case)))
    except InputError as error:
        session().notices.append(str(error))


def stop() -> None:
    st.session_state.pop(_SITTING, None)


def draw(case: Case) -> bool:
    """Gives whether the audit is being filled in. If so, the page must show nothing else."""
    sitting: _Sitting | None = st.session_state.get(_SITTING)
    if sitting is None or sitting.case != case.key:
        return False
    try:
        filling = sitting.current(case)
    except InputError:  # the page says why
        filling = None
    if filling is None or filling.is_over:
        stop()
        return False
    size, place = filling.plan.sample_size, filling.next_place(sitting.skipped)
    about = f"for {quote(case.question)}" if case.batch.questions[1:] else "for this item"
    asked = f"What is the right answer {plain(about)}?"
    if is_inspected(filling.sample.study):
        is_tied = place is not None and len(filling.sample.to_inspect(place)) > 1
        asked = f"Is {'one of these answers' if is_tied else 'this answer'} wholly right {plain(about)}?"
    st.markdown(f"**{asked}** The audit ends by itself once the verdict is certain.")
    st.progress(filling.checked / size, f"{filling.checked:,} of at most {count(size, 'item')} checked")
    if place is None:
        st.info(f"The verdict now depends on the {count(size - filling.checked, 'item')} that you skipped.")
        st.button("Go through the skipped items", on_click=sitting.skipped.clear, type="primary")
    else:
        _item(case, filling, place)
        _labels(case, sitting, filling, place)
    _other_actions(case, sitting, filling, place)
    return True


def _item(case: Case, filling: Filling, place: int) -> None:
    view = case.batch.view(Selection(case.question))
    item = view.disagreements.details(int(filling.sample.items[place]))
    # Metadata may give the label away, so only what belongs to the content is kept, such as a conversation.
    dropped = other_fields(item.metadata, sections_of(item.content, (), item.metadata))
    kept = {name: text for name, text in item.metadata.items() if name not in dropped}
    answers = filling.sample.to_inspect(place) if is_inspected(view.study) else []
    kind = view.study.kind.with_answers(answers)
    marks = {answer: kind.marks(code) or () for code, answer in enumerate(answers)}
    kept |= {name: text for name, text in item.metadata.items() if marks and name in (IMAGE_SIZE, LENGTH)}
    card = items.Card(view, replace(item, votes={}, gold="", metadata=kept, marks=marks), answers)
    items.add_style()
    # A container of its own for each item, so that the next one starts at its top.
    with st.container(key=f"audited {place}"):
        st.html(_STYLE + div("item audited", div("about", escape(card.title)) + card.body(is_blind=True)))


def _labels(case: Case, sitting: _Sitting, filling: Filling, place: int) -> None:
    study, row = filling.sample.study, (filling.sample.draw.stamp, place)
    # With the row in every key, a click that comes late cannot fall on the next item.
    key = f"audit {case.key} {row}"

    def answer(label: str) -> None:
        sitting.answer(case, row, label)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if is_inspected(study):
            label_buttons.for_labels(Choices([RIGHT, WRONG]), [], key, answer)
            return
        label_buttons.for_labels(study.kind.with_answers(labels_on_offer(study, case.contract.terms)), [], key, answer)
        # Among sets, "none of these" would be taken for the empty set, which is an answer like any other.
        missing = "A label that is not here" if study.kind.has_parts else "None of these"
        st.button(missing, key=f"none {key}", on_click=answer, args=(NONE_OF_THESE,))


def _other_actions(case: Case, sitting: _Sitting, filling: Filling, place: int | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if place is not None:
            st.button(
                "Skip",
                key=f"skip audit {place}",
                on_click=sitting.skipped.add,
                args=(place,),
                shortcut="S",
                icon=":material/skip_next:",
                type="tertiary",
            )
        if sitting.answered:
            st.button(
                "Undo",
                key=f"undo audit {sitting.answered[-1]}",
                on_click=sitting.answer,
                args=(case, (filling.sample.draw.stamp, sitting.answered[-1]), ""),
                shortcut="U",
                icon=":material/undo:",
                type="tertiary",
            )
        st.button("Pause", on_click=stop, icon=":material/pause:", type="tertiary")
        saved = "Each answer is saved at once." if session().store.path else "Nothing is stored: a reload loses it all."
        hint = "The other pages show the vendor's labels, so keep to this one."
        if is_inspected(study := filling.sample.study):
            drawing = views.DRAWINGS.get(study.scale)
            hint = "Add the images on the Data page to see them here." if drawing and drawing.is_on_an_image else ""
        st.caption(f"{saved} {hint}", width="stretch")
