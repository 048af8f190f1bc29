"""Who favours the answer that is shown first."""

import streamlit as st

from agreement.core.phrases import level
from agreement.project.view import View
from agreement.review.findings.position import leaning_to_a_position
from agreement.review.position_bias import position_bias
from agreement.ui import display, headline


def draw(view: View) -> None:
    """Nothing, unless the files record the order."""
    table = position_bias(view.study, confidence=view.options.confidence)
    if table.empty:
        return
    st.header("Position bias")
    for finding in leaning_to_a_position(view):
        st.container(border=True).markdown(headline.finding_words(finding))
    st.markdown(
        "How often each chooses the answer that was shown first. With no bias it is 50%. Low and high are the ends of "
        f"the {level(view.options.confidence)} interval."
    )
    ranked = table.loc[(table["value"] - 0.5).abs().sort_values(ascending=False).index]
    columns = {
        "value": display.share("Chose the first"),
        "low": display.share("Low"),
        "high": display.share("High"),
        "choices": display.whole("Choices", "Ties are left out."),
        "is_model": "Model" if table["is_model"].any() else None,
    }
    display.table(ranked.reset_index(), "position-bias", columns)
