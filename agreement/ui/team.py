"""The tabs of the Annotators page."""

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, duration, figure, level, percent, quote, shortened
from agreement.project.view import View
from agreement.report import figures, tables
from agreement.report.colours import BLUE, ORANGE
from agreement.report.reviews import coaching_sheet
from agreement.review.annotators import pair_table
from agreement.review.findings import flags_of
from agreement.review.findings.people import FLAGS
from agreement.review.profile import Profile
from agreement.review.summary import flagged_team
from agreement.ui import display, headline, positions
from agreement.ui.guard import needs
from agreement.ui.items import item_list
from agreement.ui.text import plain

_MOST_PLOTTED, _FEWEST_SHARED = 30, 20


def everyone(view: View) -> None:
    table, study = flagged_team(view, view.findings), view.study
    _findings(view, None)
    plotted = tables.most_informative(table.dropna(subset="value"), _MOST_PLOTTED)
    if len(plotted):
        names = [
            f"{name} ({items:,})" + (" ⚑" if flags else "")
            for name, items, flags in zip(
                shortened(list(plotted.index), 24), plotted["items"], plotted["flags"], strict=True
            )
        ]
        # Long names may shorten alike.
        rows = plotted.set_axis(
            [name + "\N{ZERO WIDTH SPACE}" * names[:place].count(name) for place, name in enumerate(names)]
        )
        chart = figures.table_plot(rows, [ORANGE if flags else BLUE for flags in plotted["flags"]])
        display.chart(chart, "Each annotator's agreement with the others")
    st.caption(
        f"{view.team.title} against the others, with its {level(view.options.confidence)} interval and, in brackets, "
        "the shared items. ⚑ marks those who stand out."
        + (
            f" The flagged and the busiest are plotted; the table has all {len(table):,}."
            if len(table) > _MOST_PLOTTED
            else ""
        )
    )
    # By the upper limit, since the lowest figures mostly rest on few items.
    ranked = table.assign(plain=table["flags"] == "").sort_values(["plain", "high"], kind="stable")
    shown = ranked[["flags", *table.columns.drop("flags")]].reset_index()
    columns = display.interval_columns(
        study.kind.wording.figure, are_plotted=len(plotted) == table["value"].count()
    ) | {
        "flags": display.whole_text("Stands out", table["flags"]) if table["flags"].any() else None,
        "items": display.whole("Shared items"),
        "team_without": display.decimals(
            "Team without them",
            f"{view.headline.title} without them. With everyone it is {figure(view.headline.value)}.",
        ),
        **{name: f"{name[:-4].title()}uses" if table[name].any() else None for name in ("overused", "underused")},
        "skips": "Skips" if study.provenance.skips else None,
        "median_seconds": None
        if study.ratings.seconds is None
        else st.column_config.NumberColumn("Median time", format="%.1f s"),
    }
    display.table(shown, "annotators", columns)
    positions.draw(view)


def chosen_key(view: View) -> str:
    return f"annotator {view.key}"


def one_annotator(view: View) -> None:
    table, flags = flagged_team(view, view.findings), flags_of(view.findings)
    names = list(dict.fromkeys([*flags, *table.index]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Annotator",
            names,
            format_func=lambda name: f"{name} ⚑ {', '.join(flags[name])}" if name in flags else name,
            key=chosen_key(view),
            persist_state="session",
        )
        profile = Profile(view, name)
        file = display.file_name("coaching", name) + ".html"
        display.export("This person's coaching sheet", file, lambda: coaching_sheet(profile, flags.get(name, ())))
    _findings(view, name)
    own, row = profile.estimate, table[table.index == name].iloc[0]
    with st.container(horizontal=True, border=True):
        with st.container():
            st.metric(own.title, figure(own.value))
            st.caption(own.undefined or f"{own.interval}, {count(own.items, 'item')}")
        if len(table) > 2:
            with st.container():
                st.metric("The team without them", figure(row["team_without"]))
                st.caption(f"{view.headline.title}; {figure(view.headline.value)} with them")
        if (gold := profile.on_gold) is not None:
            with st.container():
                st.metric("Right on gold", percent(gold["accuracy"]))
                st.caption(f"{percent(gold['low'])} to {percent(gold['high'])}, {count(int(gold['items']), 'item')}")
        with st.container():
            st.metric("Ratings", f"{row['ratings']:,}")
            pace = f", a median of {duration(row['median_seconds'])}" if row["median_seconds"] > 0 else ""
            st.caption(count(row["skips"], "skip") + pace)
    if own.items:
        _habits(view, profile)


def _habits(view: View, profile: Profile) -> None:
    mixups, labels = st.columns([3, 2], gap="medium")
    with labels:
        st.header("Labels, on shared items")
        use = profile.label_use.sort_values("others", ascending=False, kind="stable").rename_axis("label").reset_index()
        use["lean"] = use["lean"].map({1: "overused", -1: "underused"})
        display.table(
            use, "label-use", {"own": display.share("They"), "others": display.share("Others"), "lean": ""}, 170
        )
    with mixups:
        st.header("Where they differ")
        if not (found := profile.mixups):
            st.caption("They are rarely or never outvoted.")
            return
        titles = [
            f"{quote(one.given)} where others gave {quote(one.others)}: {count(len(one.items), 'item')}"
            for one in found
        ]
        key = f"mixup {view.key} {profile.name}"
        place = st.radio(
            "Confusion",
            range(len(found)),
            format_func=lambda at: plain(titles[at]),
            key=key,
            label_visibility="collapsed",
        )
        item_list(view, found[place].items, f"{key} {place}", per_page=5)


def _findings(view: View, name: str | None) -> None:
    for finding in view.findings:
        if finding.code in FLAGS and name in (None, *finding.annotators):
            st.container(border=True).markdown(headline.finding_words(finding))


def pairs(view: View) -> None:
    try:
        table = view.pairs
    except InputError as error:
        needs(str(error))
    if table.empty:
        needs("The busiest annotators have no item in common. Choose others in the sidebar.")
    paired = {*table["first"], *table["second"]}
    names = [name for name in view.study.annotators if name in paired]
    fewest = st.number_input(
        "Grey out pairs with fewer shared items than",
        1,
        None,
        _FEWEST_SHARED,
        5,
        key="fewest",
        persist_state="session",
        width=320,
    )
    enough = int((table["items"] >= fewest).sum())
    if not enough:
        st.markdown("No pair here shares that many items. Go by Everyone, which pools each person's partners.")
    elif len(table) > 1:
        st.markdown("Among many pairs some look poor by luck, so judge a person by the flags, which allow for that.")
    display.chart(figures.pair_heatmap(table, names, fewest), "Kappa for each pair of annotators")
    st.caption(
        f"{view.team.title} for each pair: blue above 0.5, orange below. Grey cells give their shared items. "
        "Point at a cell for its interval."
        + (
            f" The {len(names)} busiest are shown; the Export menu has all."
            if len(names) < len(view.study.annotators)
            else ""
        )
    )
    display.download(lambda: pair_table(view.study, view.options.confidence), "pairs")
