"""The terms as a form. A field left empty is no clause."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from agreement.acceptance.terms import BINDING_COEFFICIENTS, Terms, read_terms, terms_table
from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.measures.catalogue import lookup
from agreement.ui import attachments, display, presets
from agreement.ui.terms_owner import TermsOwner
from agreement.ui.text import plain

_RULES = {"bound": "Its confidence bound", "estimate": "Its point estimate"}
_MOST_LABELS_PREFILLED = 30
_SAVING, _FOLDS = "terms to be saved", "terms folded"
_SHARE = re.compile(r"[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")


class _Fields:
    """Draws the fields from the terms in force, and gathers what they hold as a table of the file's keys."""

    def __init__(self, current: dict[str, Any], version: object) -> None:
        self._current, self._version = current, version
        self.table: dict[str, Any] = {}
        self._titles: dict[str, str] = {}

    def now(self, path: str) -> Any:
        section, _, name = path.rpartition(".")
        return (self._current.get(section, {}) if section else self._current).get(name)

    def key(self, path: str) -> str:
        return f"terms {self._version} {path}"

    def clearable(self, path: str, shown: object) -> str:
        """A widget's key. One that is given its value as a default can never be emptied."""
        st.session_state.setdefault(self.key(path), shown)
        return self.key(path)

    def keep(self, path: str, value: object) -> None:
        section, _, name = path.rpartition(".")
        if value not in (None, [], {}):
            (self.table.setdefault(section, {}) if section else self.table)[name] = value

    def number(self, path: str, title: str, example: str, explanation: str | None = None, *, unit: int = 1) -> None:
        self._titles[path] = title
        shown = None if self.now(path) is None else round(float(self.now(path) * unit), 10)
        typed = st.number_input(
            title,
            value=None,
            step=1.0 if unit > 1 else 0.05,
            format="%g",
            placeholder=example,
            help=explanation,
            key=self.clearable(path, shown),
        )
        self.keep(path, None if typed is None else round(typed / unit, 12))

    def percent(self, path: str, title: str, example: str, explanation: str | None = None) -> None:
        self.number(path, f"{title} (%)", example, explanation, unit=100)

    def terms(self) -> Terms:
        """Errors name the form's fields and units, not the file's."""
        try:
            terms = read_terms(self.table)
        except InputError as error:
            message = str(error)
            for path, title in self._titles.items():
                if message.startswith(quote(path)) and title.endswith("(%)"):
                    message = _SHARE.sub(lambda share: f"{float(share[0]) * 100:g}", message)
                message = message.replace(quote(path), quote(title))
            raise InputError(message) from error
        if terms.gold and terms.gold.accuracy_at_least <= 0.01:
            raise InputError("The accuracy on gold items is a percentage. For 95%, type 95.")
        return terms

    def labels(self, path: str, title: str, known: Sequence[str], otherwise: str) -> None:
        chosen = list(self.now(path) or ())
        options = list(dict.fromkeys([*chosen, *known]))
        self.keep(
            path,
            st.multiselect(title, options, chosen, accept_new_options=True, placeholder=otherwise, key=self.key(path)),
        )


def draw(owner: TermsOwner) -> bool:
    """Gives whether the form is open. It then has the one button that saves the terms, since it may hold edits."""
    file = owner.file
    # A new key folds the form away once it has been applied, and drops what was typed for another batch.
    version = f"{owner.key} {file and file.digest().sha256}"
    with st.container():
        if not file:
            presets.offer(owner)
    expander = st.expander(
        "Change the terms" if file else "Or write your own terms",
        key=f"terms {version}",
        on_change=_drop_edits_if_folded,
        args=(f"terms {version}",),
        icon=":material/contract_edit:",
    )
    with expander:
        if file:
            presets.offer(owner)
        attachments.uploader("Open a terms file, or fill in the form", owner.use)
        _form(owner, f"{version} {st.session_state.get(_FOLDS, 0)}")
    with st.container():
        if st.session_state.pop(_SAVING, False) and file:
            display.start_download(file.name, file.data)
    return bool(expander.open)


def _drop_edits_if_folded(expander: str) -> None:
    """New fields on opening would lose what a quick visitor types before they arrive."""
    if not st.session_state[expander]:
        st.session_state[_FOLDS] = st.session_state.get(_FOLDS, 0) + 1


def _form(owner: TermsOwner, version: str) -> None:
    fields, labels = _Fields(terms_table(owner.terms), version), owner.labels
    with st.form("terms", border=False):
        st.caption("Fill in only what the contract asks for.")
        for row in ((_agreement, _correctness), (_delivery, _mix)):
            for column, part in zip(st.columns(2, border=True), row, strict=True):
                with column:
                    part(fields, labels)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _rule(fields)
            applied = st.form_submit_button("Apply the terms", type="primary")
            saved = st.form_submit_button(
                "Save the terms", icon=":material/download:", help="Applies them, and downloads them as a file."
            )
    if not (applied or saved):
        return
    try:
        terms = fields.terms()
    except InputError as error:
        st.error(plain(f"The terms were not changed. {error}"))
        return
    st.session_state[_SAVING] = saved
    if not owner.has(terms):
        owner.agree(terms)
        st.rerun()


def download(owner: TermsOwner) -> None:
    if file := owner.file:
        display.export("The terms (TOML)", file.name, lambda: file.data)


def _agreement(fields: _Fields, labels: Sequence[str]) -> None:
    st.markdown("**Agreement**, on items labelled twice")
    with st.container(horizontal=True):
        fields.number("agreement.at_least", "Overall, at least", "such as 0.7")
        chosen = st.selectbox(
            "Coefficient",
            BINDING_COEFFICIENTS,
            None,
            lambda name: lookup(name).title,
            placeholder="As on the Overview",
            key=fields.clearable("coefficient", fields.now("agreement.coefficient")),
        )
        fields.keep("agreement.coefficient", chosen)
    with st.container(horizontal=True):
        fields.number("classes.at_least", "Each class, at least", "such as 0.6")
        fields.labels("classes.only", "Only these classes", labels, "Every class")
    fields.percent("gold.accuracy_at_least", "Accuracy on gold items, at least", "such as 95")


def _correctness(fields: _Fields, _: Sequence[str]) -> None:
    st.markdown("**Audit**, of a random sample that you check")
    with st.container(horizontal=True):
        fields.percent("audit.acceptable_error", "Acceptable error", "such as 2", "A delivery this good should pass.")
        fields.percent("audit.rejectable_error", "Rejectable error", "such as 5", "A delivery this bad should fail.")
    with st.container(horizontal=True):
        fields.percent("audit.vendor_risk", "Vendor's risk", "5 if empty", "The chance that an acceptable one fails.")
        fields.percent("audit.buyer_risk", "Buyer's risk", "10 if empty", "The chance that a rejectable one passes.")
    _drop_if_only(fields, "audit", {"vendor_risk", "buyer_risk"})


def _delivery(fields: _Fields, labels: Sequence[str]) -> None:
    st.markdown("**What is delivered**")
    with st.container(horizontal=True):
        key = fields.clearable("items", fields.now("delivery.items"))
        fields.keep("delivery.items", st.number_input("Items, at least", 1, value=None, placeholder="Any", key=key))
        fields.percent("delivery.overlap_at_least", "Labelled twice, at least", "such as 20")
    fields.labels("delivery.labels", "Labels allowed", labels, "Any")


def _mix(fields: _Fields, labels: Sequence[str]) -> None:
    st.markdown("**The label mix** that the agreement floors assume")
    shares = fields.now("distribution.shares") or dict.fromkeys(labels if len(labels) <= _MOST_LABELS_PREFILLED else ())
    start = pd.DataFrame(
        {"label": pd.Series(list(shares), dtype=str), "share": pd.Series(list(shares.values()), dtype=float) * 100}
    )
    columns = {
        "label": "Label",
        "share": st.column_config.NumberColumn("Share (%)", min_value=0, max_value=100, format="%g"),
    }
    edited = st.data_editor(
        start,
        hide_index=True,
        num_rows="dynamic",
        column_config=display.narrowed(start, columns, 280),
        placeholder="",
        key=fields.key(f"mix {list(shares)}"),
    ).dropna(subset="share")
    fields.keep(
        "distribution.shares", dict(zip(edited["label"].fillna(""), (edited["share"] / 100).round(12), strict=True))
    )
    fields.percent("distribution.tolerance", "Tolerance, in points", "5 if empty")
    _drop_if_only(fields, "distribution", {"tolerance"})


def _drop_if_only(fields: _Fields, section: str, defaults: set[str]) -> None:
    """Clearing a clause must not take clearing its defaults too."""
    if fields.table.get(section, {}).keys() <= defaults:
        fields.table.pop(section, None)


def _rule(fields: _Fields) -> None:
    fields.percent("confidence", "Confidence", "95 if empty", "How sure a pass or a failure must be (one-sided).")
    rule = st.selectbox(
        "Judge a figure by",
        list(_RULES),
        list(_RULES).index(fields.now("judge_by")),
        _RULES.__getitem__,
        help="By the point estimate, a delivery just under a floor passes about half the time.",
        key=fields.key("rule"),
    )
    fields.keep("judge_by", rule)
