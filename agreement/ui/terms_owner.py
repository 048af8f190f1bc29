"""Whose terms the Acceptance page edits: a vendor's, or those of whatever is loaded."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from agreement.acceptance.terms import Terms, load_terms, terms_text
from agreement.core.errors import InputError
from agreement.core.study import Study
from agreement.ingest.sources.source import Source
from agreement.project.cases import Case, DeliveryCase
from agreement.ui.guard import loaded_view
from agreement.ui.session import session


@dataclass(frozen=True, eq=False)
class TermsOwner:
    """`study` is the delivery on screen, if it can be read. `others` are terms to copy, by whose they are."""

    key: str
    file: Source | None
    use: Callable[[Source], None]
    study: Study | None
    others: Mapping[str, Source]
    # The terms in force are for another question than new ones would be.
    is_for_another_question: bool = False

    @property
    def terms(self) -> Terms:
        return load_terms(self.file) if self.file else Terms()

    @property
    def labels(self) -> Sequence[str]:
        return self.study.ratings.in_classes.labels if self.study else ()

    def has(self, terms: Terms) -> bool:
        return terms == self.terms and not self.is_for_another_question

    def agree(self, terms: Terms) -> None:
        self.use(Source("terms.toml", terms_text(terms).encode()))


def owner_for(case: Case | None) -> TermsOwner:
    if isinstance(case, DeliveryCase):
        return _vendor(case)
    state, view = session(), loaded_view()
    others = dict([state.earlier_terms]) if state.earlier_terms else {}
    key = state.batch.id if state.batch else ""
    return TermsOwner(key, state.contract.terms_file, state.use_terms, view.whole if view else None, others)


def _vendor(case: DeliveryCase) -> TermsOwner:
    """New terms are for the question in the sidebar."""
    state, delivery, vendors = session(), case.delivery, case.vendors
    chosen = state.selection.question if state.selection else ""
    question = chosen if state.batch and state.batch.questions[1:] else ""
    study = None
    with suppress(InputError):
        study = case.batch.study(chosen) if chosen in case.batch.questions else None
    others = {one.vendor: one.today.terms_file for one in vendors.deliveries() if one.today}
    others.pop(delivery.vendor, None)
    if state.contract.terms_file:
        others[vendors.project.name] = state.contract.terms_file

    def use(terms: Source) -> None:
        vendors.use_terms(delivery.vendor, terms, question)

    key, today = f"{vendors.project.id} {delivery.vendor}", delivery.today
    if today is None:
        return TermsOwner(key, None, use, study, others)
    return TermsOwner(key, today.terms_file, use, study, others, today.question != question)
