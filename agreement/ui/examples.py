"""The synthetic examples, each one click away."""

import streamlit as st

from agreement.examples import EXAMPLES, Example, deliveries, over_time
from agreement.examples.batches import MODEL_JUDGES
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.example_projects import fill_with_a_team
from agreement.project.example_vendors import fill_with_vendors
from agreement.ui import navigation
from agreement.ui.session import projects, session


def offer() -> None:
    st.caption("Synthetic data with planted problems. See if you can find them.")
    team, vendors, judges = st.columns(3, border=True)
    if team.button("A team over eight weeks", width="stretch"):
        projects().open_example(over_time.NAME, fill_with_a_team)
        navigation.go_to("batches")
    team.caption("A project of weekly exports. Did the new guideline help, and who has slipped since?")
    if vendors.button("Two vendors' deliveries", width="stretch"):
        projects().open_example(deliveries.NAME, fill_with_vendors)
        navigation.go_to("scorecard")
    vendors.caption("Terms, audits and a lot that came twice. The last delivery is yours to audit.")
    with judges:
        _single_file(MODEL_JUDGES, "judges")
    for column, example in zip(st.columns(len(EXAMPLES), border=True), EXAMPLES, strict=True):
        with column:
            _single_file(example, "overview")


def _single_file(example: Example, page: str) -> None:
    if st.button(example.title, width="stretch"):
        options = ReadOptions(order=example.order, models=list(example.models) or None, sampling="all")
        session().upload([Source(example.file_name, example.csv())], options, synthetic=True)
        navigation.go_to(page)
    st.caption(example.hint)
