"""What was read from a file, and what was left out."""

import numpy as np
import streamlit as st

from agreement.measures.confusion import shared_item_counts
from agreement.phrases import count, percent
from agreement.report import figures, sentences, tables
from agreement.report.colours import BLUE, GREY
from agreement.study import Study
from agreement.ui import display
from agreement.ui.batch import Batch, View
from agreement.ui.text import plain

_PREVIEW_ROWS = 8
_MOST_ANNOTATORS = 24


def warnings(study: Study) -> None:
    for warning in study.warnings:
        st.warning(plain(warning), icon=":material/help:")


def counts(study: Study) -> None:
    figures_read = {
        "Items": study.n_items,
        "With two or more ratings": study.n_shared_items,
        "Annotators": len(study.annotators),
        "Labels": len(study.labels),
        "Ratings": study.n_ratings,
    }
    for column, (title, number) in zip(st.columns(len(figures_read)), figures_read.items(), strict=True):
        column.metric(title, f"{number:,}")
    st.caption("  \n".join(map(plain, [sentences.left_out(study), *study.notes])))


def preview(batch: Batch, view: View | None) -> None:
    """The file's first rows, and the first items as they were understood."""
    shown = {}
    if view and view.study.n_items:
        shown["As read"] = view.disagreements.table(np.arange(min(_PREVIEW_ROWS, view.study.n_items))).drop(
            columns="split"
        )
    if batch.document.cells is not None:
        shown["In the file"] = batch.document.preview(_PREVIEW_ROWS)
    for tab, frame in zip(st.tabs(list(shown)) if shown else (), shown.values(), strict=True):
        tab.dataframe(frame, hide_index=True)
    if view:
        display.download(view.study.to_frame, "ratings", "Download all ratings as read")


def overlap(study: Study) -> None:
    shared = f"{count(study.n_shared_items, 'item')} ({percent(study.n_shared_items / study.n_items)})"
    busiest = (
        f" The {_MOST_ANNOTATORS} busiest annotators are shown." if len(study.annotators) > _MOST_ANNOTATORS else ""
    )
    st.caption(f"Agreement rests on the {shared} with two or more ratings. Grey is each person's own count.{busiest}")
    chart = figures.heatmap(tables.overlap_table(study, _MOST_ANNOTATORS), ("", ""), diagonal=GREY, rest=BLUE)
    display.chart(chart, "The number of items that each pair of annotators shares")
    header = ("annotator", "other annotator", "shared items")
    display.download(
        lambda: tables.cell_table(shared_item_counts(study), study.annotators, study.annotators, header), "overlap"
    )
