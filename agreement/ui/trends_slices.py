"""The tabs of the Trends page that compare slices and batches."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, figure, level, quote, span
from agreement.project.batch import Batch
from agreement.project.saved_batches import SavedBatch
from agreement.project.view import Selection, View
from agreement.report import figures, tables
from agreement.report.colours import BLUE, MOST_COLOURS
from agreement.review.comparison import Comparison, comparison_of
from agreement.review.sequence import NOTHING_DATES_THEM, in_sequence
from agreement.review.slices import FEWEST_TO_RANK, UNDATED, Slices, lowest_slices
from agreement.ui import display, navigation, saved_work
from agreement.ui.guard import needs
from agreement.ui.session import session
from agreement.ui.text import plain

_MOST_SHOWN, _MOST_RANKED = 24, 10


def _columns() -> dict[str, Any]:
    return display.interval_columns("value") | {
        "items": display.whole("shared items"),
        "top_label": "commonest label",
        "top_share": display.share("its share"),
        "undefined": None,
    }


def slices(view: View) -> None:
    by = st.selectbox(
        "Slice by", list(view.slices), key=f"slice by {list(view.slices)}", persist_state="session", width=320
    )
    parts = view.slices[by]
    sizes = parts.ranking["items"]
    kept = set(parts.names[-_MOST_SHOWN:] if parts.is_in_time else sizes.nlargest(_MOST_SHOWN).index)
    names = [name for name in parts.names if name in kept]
    table = parts.table(names)
    measured = table.dropna(subset="value")
    if len(measured) > 1:
        st.markdown(plain(_range_of(view, parts, measured["value"])))
    else:
        st.markdown("Fewer than two of these slices have a figure, so they show no trend.")
    classes = view.study.ratings.in_classes
    counts = parts.mixes[[parts.names.index(name) for name in names]]
    mix = tables.mix_table(counts, names, classes, len(classes.labels) if classes.kind.is_ordered else MOST_COLOURS)
    # One height and one pair of margins put each slice's bar level with its interval.
    legend = 36 + 20 * min(len(mix.columns), math.ceil(sum(min(len(name), 28) + 8 for name in mix.columns) / 40))
    level_with = {"height": legend + 34 + 30 * len(names), "margin": {"t": legend, "b": 34}, "legend_maxheight": legend}
    left, right = st.columns(2, gap="medium")
    with left:
        display.chart(
            figures.table_plot(table, [BLUE] * len(table), view.headline).update_layout(level_with),
            "Agreement in each slice",
        )
    with right:
        display.chart(
            figures.label_mix(mix, display.colours_of(view)).update_layout(level_with), "The label mix of each slice"
        )
    cut = f" The {len(names)} {'latest' if parts.is_in_time else 'largest'} of {len(parts.names):,} are shown."
    st.caption(
        f"Agreement with its {level(view.options.confidence)} interval, and the label mix with the number of ratings."
        + (" An item belongs to the day of its last rating, in UTC." if parts.is_in_time else "")
        + (cut if len(names) < len(parts.names) else "")
    )
    display.grid(table.reset_index(), _columns())
    display.download(lambda: parts.table(parts.names).reset_index(), "slices")

    st.header("Compare two slices")
    usual = [name for name in measured.index if name != UNDATED][-2:]
    usual = usual if len(usual) == 2 else parts.names[:2]
    first, second = (
        column.selectbox(title, parts.names, parts.names.index(name), key=f"{title} {view.key} {by}")
        for column, title, name in zip(st.columns(2), ("From", "To"), usual, strict=True)
    )
    if first == second:
        st.info("Choose two different slices.")
    else:
        _comparison(comparison_of(parts.part(first), parts.part(second), view.study), first, second)


def _range_of(view: View, parts: Slices, values: "pd.Series[float]") -> str:
    """It tests the gap as the comparison below does, so that the two cannot disagree."""
    worst, best = str(values.idxmin()), str(values.idxmax())
    if figure(values[worst]) == figure(values[best]):
        return f"{view.headline.title} is {figure(values[worst])} in each of these slices."
    ends = (
        f"{view.headline.title} is lowest in {quote(worst)}, at {figure(values[worst])}, "
        f"and highest in {quote(best)}, at {figure(values[best])}."
    )
    gap = comparison_of(parts.part(worst), parts.part(best), view.study)
    if gap.warning:
        return f"{ends} Those two are not like for like."
    if gap.difference.low <= 0:
        return f"{ends} That gap is within luck."
    among_many = f", though the two ends of {len(values)} slices often lie apart" if len(values) > 2 else ""
    return f"{ends} That gap is more than luck{among_many}."


def lowest(view: View) -> None:
    table = lowest_slices(list(view.slices.values()), _MOST_RANKED)
    if table.empty:
        st.info(f"No slice has the {FEWEST_TO_RANK} shared items that it takes to be ranked.")
        return
    worst = table.iloc[0]
    st.markdown(
        plain(
            f"Agreement is lowest where {quote(worst['by'])} is {quote(worst['slice'])}: {figure(worst['value'])} "
            f"({span(worst['low'], worst['high'])}) on {count(worst['items'], 'item')}, against "
            f"{view.headline.with_interval} overall."
        )
    )
    rows = table.set_axis(table["by"] + ": " + table["slice"])
    display.chart(figures.table_plot(rows, [BLUE] * len(rows), view.headline), "The slices with least agreement")
    st.caption(
        f"Of all slices with {FEWEST_TO_RANK} or more shared items. Among many, some come last by luck, and one that "
        "is mostly a single label scores low even when the work is good."
    )
    display.table(table, "lowest-slices", _columns())


def against_saved(view: View) -> None:
    state = session()
    listed, current = state.store.batches.listed(), state.batch
    if current is None:
        return
    others = {one.id: one for one in listed if one.id != current.id}
    if not others:
        st.info("There is no other batch to compare with yet. Upload another export, and this one stays at hand.")
        navigation.link("data", "Upload an export")
        return
    added = next((one.added for one in listed if one.id == current.id), "")
    usual = min(others.values(), key=lambda one: (one.synthetic != current.synthetic, one.added > added))
    with st.container(horizontal=True):
        chosen = st.selectbox(
            "Compare with",
            list(others),
            list(others).index(usual.id),
            lambda one: saved_work.title_of(others[one]),
            key=f"other {current.id}",
        )
        try:
            with st.spinner("Opening it"):
                batch = _opened(others[chosen])
            if not batch.questions:
                raise InputError(batch.problem or "That batch has no labels to measure.")
            questions = sorted(batch.questions, key=lambda name: name != view.study.name)
            question = st.selectbox("Its question", questions) if questions[1:] else questions[0]
            other = batch.view(Selection(question, interval=view.options))
        except InputError as error:
            st.error(plain(str(error)))
            return
    whole = current.view(Selection(view.study.name, interval=view.options))
    if view.study.filters:
        st.caption(":material/filter_alt_off: Both batches are compared whole, whatever the filters say.")
    sides = [(other, batch.name), (whole, current.name)]
    sides = sides if others[chosen].added < added else sides[::-1]
    is_in_order, grounds = in_sequence(*((side.study, name) for side, name in sides))
    with st.container(horizontal=True, vertical_alignment="center"):
        said = st.empty()
        swapped = st.toggle("The other way round", key=f"swap {current.id} {chosen}", persist_state="session")
    (first, earlier), (second, later) = sides if is_in_order != swapped else sides[::-1]
    say = said.warning if grounds == NOTHING_DATES_THEM and not swapped else said.caption
    say(plain(f"{quote(earlier)} comes first, {'as you chose' if swapped else grounds}."))
    try:
        comparison = comparison_of(first, second)
    except InputError as error:
        needs(str(error))
    _comparison(comparison, *((earlier, later) if earlier != later else ("Earlier", "Later")))


def _opened(saved: SavedBatch) -> Batch:
    state = session()
    key = (saved.id, state.store.batches.setup(saved.id).revision)
    if state.other is None or state.other[0] != key:
        state.other = key, state.store.read(saved)[0]
    return state.other[1]


def _comparison(comparison: Comparison, first: str, second: str) -> None:
    lacking = first if comparison.first.undefined else second
    said = f"There is no figure for {quote(lacking)}." if comparison.difference.undefined else str(comparison)
    st.markdown(f"**{plain(said)}**")
    if comparison.warning:
        st.warning(plain(comparison.warning))
    shown = {first: comparison.first, second: comparison.second, "Change": comparison.difference}
    for column, (title, estimate) in zip(st.columns(len(shown), border=True), shown.items(), strict=True):
        column.metric(plain(title), figure(estimate.value))
        column.caption(plain(estimate.undefined or f"{estimate.interval}, {count(estimate.items, 'item')}"))
    if len(comparison.per_class):
        table = comparison.label_mix.add_suffix("_share").join(comparison.per_class)
        table = table[[*comparison.per_class.columns, "first_share", "second_share"]]
        titles = {"first": "before", "second": "after", "difference": "change", "low": "low", "high": "high"}
        columns = {name: display.decimals(title) for name, title in titles.items()}
        shares = {f"{side}_share": display.share(f"share {titles[side]}") for side in ("first", "second")}
        st.caption("Each label against the rest, with the interval of its change, and its share of the shared items.")
        display.table(table.reset_index(), "comparison", columns | shares)
