"""How often are the labels right?"""

import streamlit as st

from agreement.core.phrases import count, quote, quoted
from agreement.report import figures, sentences, tables
from agreement.report.colours import BLUE
from agreement.review.disagreements import Disagreements
from agreement.ui import attachments, display
from agreement.ui.guard import current_view
from agreement.ui.items import item_list
from agreement.ui.text import plain

MOST_PLOTTED, MOST_LABELS = 30, 24
PEOPLE, CLASSES, SHARED = "By annotator", "By class", "Agreed and wrong"

st.title("Gold")
view = current_view(needs_overlap=False, of_a_table="sample")
gold = view.gold

with st.container():
    if not gold.exists:
        st.info(
            "Agreement is not correctness. To see who is right, this page needs gold labels: ones known to be true."
        )
    elif gold.obstacle:
        st.warning(plain(gold.obstacle))
    else:
        st.markdown(plain(sentences.against_gold(gold)))
        if gold.unused_labels:
            st.warning(plain(f"No annotator uses the gold {quoted(gold.unused_labels)}. The Data page can rename it."))
    if gold.unmatched:
        st.warning(plain(gold.unmatched))
with st.expander("Where the gold comes from", expanded=bool(gold.obstacle)):
    attachments.gold(view)
if gold.obstacle:
    st.stop()

items = Disagreements(gold.study)
shared = f"{SHARED} ({len(gold.all_wrong):,})"
tab = display.open_tab([CLASSES, shared] if view.study.ratings.is_anonymous else [PEOPLE, CLASSES, shared], "gold tab")
if tab == PEOPLE:
    table = tables.gold_by_annotator(gold)
    plotted = (
        table.nlargest(MOST_PLOTTED, "items")
        .sort_values("accuracy")
        .set_index("annotator")
        .rename(columns={"accuracy": "value"})
    )
    plotted.index = [f"{name} ({number:,})" for name, number in plotted["items"].items()]
    display.chart(figures.table_plot(plotted, [BLUE] * len(plotted), gold.accuracy), "Each annotator's accuracy")
    st.caption(
        view.study.kind.wording.on_gold
        + (f" The {len(plotted)} with most gold items are plotted." if len(plotted) < len(table) else "")
    )
    if len(plotted) < len(table):
        display.grid(table, {name: display.share(display.in_words(name)) for name in ("accuracy", "low", "high")})
    display.download(lambda: table, "gold-by-annotator")
elif tab == CLASSES:
    meanings = {
        "precision": "When the label is given, how often it is right.",
        "recall": "When it is the gold, how often it is given.",
    }
    columns = {name: display.share(display.in_words(name), meanings.get(name)) for name in gold.per_class.columns}
    display.table(gold.per_class.reset_index(), "gold-by-class", columns | {"items": "Gold items"})
    labels = [label for label in gold.per_class.index if label in gold.per_class.nlargest(MOST_LABELS, "items").index]
    labels = list(dict.fromkeys([*labels, *([view.study.kind.absent] if view.study.kind.absent else [])]))
    key = f"gold cell {view.key}"
    cell = display.clicked_cell(key)
    chart = figures.heatmap(gold.confusion_among(labels), ("gold", "given"))
    if cell:
        figures.outline_cell(chart, *cell)
    display.clickable_chart(chart, "Ratings by gold label and given label", key)
    cut = f" The {len(labels)} commonest labels are shown." if len(labels) < len(gold.per_class) else ""
    st.caption(f"{plain(view.study.kind.wording.cells or 'Cells count ratings.')} Click one to list its items.{cut}")
    names = gold.classes
    display.download(
        lambda: tables.cell_table(gold.counts, names, names, ("gold", "given", "ratings")), "gold-confusion"
    )
    if cell:
        right, given = labels[cell[0]], labels[cell[1]]
        found = items.ranked(gold.items_in(right, given))
        st.markdown(
            f"**{plain(f'The gold is {quote(right)} and someone gave {quote(given)}')}**: {count(len(found), 'item')}"
        )
        item_list(view, found, f"{key} {cell}", 10, items)
elif not gold.study.n_shared_items:
    st.info("This needs gold items labelled by two or more people, and there are none.")
else:
    st.markdown(
        f"On {len(gold.all_wrong):,} of {count(gold.study.n_shared_items, 'gold item')} with two or more ratings, "
        "everyone gave the same wrong label. Where that repeats, the guideline is misread by all, or the gold is wrong."
    )
    item_list(view, gold.all_wrong, "agreed and wrong", among=items)
