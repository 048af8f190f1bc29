"""Terms to start from: the presets, and those agreed for something else."""

import streamlit as st

from agreement.acceptance.plans import plan_for
from agreement.acceptance.presets import PRESETS
from agreement.acceptance.terms import Terms
from agreement.core.phrases import count, quote
from agreement.core.study import Study
from agreement.report.handover import terms_in_words
from agreement.ui.terms_owner import TermsOwner
from agreement.ui.text import plain

# Beyond this, a larger delivery hardly needs a larger sample.
_LARGE_LOT = 1_000_000
_MOST_OTHERS = 6


def offer(owner: TermsOwner) -> None:
    for column, preset in zip(st.columns(len(PRESETS), border=True), PRESETS, strict=True):
        terms = preset.terms(owner.study.kind if owner.study else None)
        column.button(
            preset.title,
            key=f"preset {preset.title}",
            on_click=owner.agree,
            args=(terms,),
            width="stretch",
            disabled=owner.has(terms),
        )
        column.markdown(f"{preset.suits} **{_cost(terms, owner.study)}**")
        column.caption(plain(f"It asks for {terms_in_words(terms)}."))
    with st.container(horizontal=True):
        for name, file in list(owner.others.items())[:_MOST_OTHERS]:
            if file != owner.file:
                caption = plain(f"Use the terms of {quote(name)}")
                st.button(caption, key=f"terms of {name}", on_click=owner.use, args=(file,), icon=":material/history:")


def _cost(terms: Terms, study: Study | None) -> str:
    if terms.audit is None:
        return "Answers of this kind cannot be audited."
    if study is None:
        return f"You check up to {count(plan_for(_LARGE_LOT, terms.audit).sample_size, 'item')} of a large delivery."
    return (
        f"You check up to {plan_for(study.n_items, terms.audit).sample_size:,} of these {count(study.n_items, 'item')}."
    )
