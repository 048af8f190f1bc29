"""Who favours the answer that is shown first."""

import streamlit as st

from agreement.core.phrases import level
from agreement.project.view import View
from agreement.review.position_bias import position_bias
from agreement.ui import display


def draw(view: View) -> None:
    """Nothing, unless the files record the order."""
    table = position_bias(view.study, confidence=view.options.confidence)
    if table.empty:
        return
    st.header("Position bias")
    st.markdown(
        "How often each chooses the answer that was shown first. With no bias it is 50%, which the "
        f"{level(view.options.confidence)} interval from low to high should then hold."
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
