"""Findings about how one person uses the labels, compared with the others on the same items."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import bdtrc, ndtr

from agreement.core.phrases import count, percent, quote, quoted
from agreement.measures.confusion import against_the_rest
from agreement.review.analysis import Analysis
from agreement.review.findings.finding import PER_CHECK_RISK, Finding, same_for

_FEWEST_ITEMS = 10
_ONE_LABEL_SHARE = 0.98
_CROSSED_SHARE = 0.62


def one_label_annotator(analysis: Analysis) -> Iterator[Finding]:
    study, cells = analysis.study, analysis.team.confusions
    if not study.kind.answers_recur:
        return
    if study.kind.has_parts:  # the one answer is then a whole set
        cells = against_the_rest(study.ratings, analysis.team.comparisons, whole=True)
    own = cells.groupby(["annotator", "given"], as_index=False)[["items"]].sum()
    own["total"] = own.groupby("annotator")["items"].transform("sum").round()
    theirs = cells.groupby(["annotator", "others"])["items"].sum().rename("theirs")
    own = own.join(theirs, on=["annotator", "given"]).fillna({"theirs": 0})
    own = own[own["items"].round() >= _ONE_LABEL_SHARE * own["total"]]
    uses, totals = own["items"].round().astype(np.int64), own["total"].astype(np.int64)
    own["p_value"] = bdtrc(uses - 1, totals, (own["theirs"] / totals).clip(0, 1))
    is_significant = (totals >= _FEWEST_ITEMS) & (own["p_value"] < PER_CHECK_RISK / len(study.annotators))
    # In a pair, one constant annotator makes kappa exactly 0 whatever the other does, which needs saying.
    zeroes_kappa = (len(study.annotators) == 2) & (uses == totals) & (own["theirs"] < totals) & (totals > 1)
    flagged = own[is_significant | zeroes_kappa].sort_values("p_value", kind="stable")
    if flagged.empty:
        return
    names = tuple(study.annotators[code] for code in flagged["annotator"])
    labels = tuple(dict.fromkeys(study.ratings.coarse.labels[code] for code in flagged["given"]))
    first = flagged.iloc[0]
    always = round(first["items"]) == first["total"]
    zero = " Kappa is then 0 whatever the other does." if always and len(study.annotators) == 2 else ""
    also = f" One label also fills the work of {quoted(names[1:])}." if names[1:] else ""
    yield Finding(
        code="one_label_annotator",
        title=f"{quote(names[0])} {'only' if always else 'almost only'} uses {quote(labels[0])}",
        evidence=f"They gave it on {round(first['items']):,} of {count(int(first['total']), 'shared item')}, where "
        f"others gave it {percent(first['theirs'] / first['total'])} of the time.{zero}{also}",
        action="Check for a default answer in the tool, or a misread task.",
        annotators=names,
        labels=labels,
    )


def swapped_labels(analysis: Analysis) -> Iterator[Finding]:
    study, cells = analysis.study, analysis.team.confusions
    cells = cells[cells[["given", "others"]].max(axis=1) < len(study.ratings.class_labels)]
    for _, swaps in _swaps(cells).groupby(["given", "others"], sort=False):
        first = swaps.iloc[0]
        names = tuple(study.annotators[code] for code in swaps["annotator"])
        labels = tuple(study.ratings.in_classes.labels[int(first[side])] for side in ("given", "others"))
        # Two people who mirror each other give no clue to which of them is the wrong way round.
        mirrored = len(study.annotators) == 2
        who = f"One of {quoted(names)}" if mirrored else quote(names[0])
        also = "" if mirrored else same_for(names[1:])
        yield Finding(
            code="swapped_labels",
            title=f"{who} seems to have swapped {quoted(labels)}",
            evidence=f"Where only these two labels are in question, {'the two' if mirrored else 'they and the others'} "
            f"are the opposite way round {percent(first['crossed'] / first['total'])} of the time "
            f"(about {count(round(first['total']), 'item')}).{also}",
            action="Check the label keys and the export before anything else: this is usually a slip in set-up.",
            annotators=names,
            labels=labels,
        )


def _swaps(cells: pd.DataFrame) -> pd.DataFrame:
    """Annotators and label pairs whose two-by-two table is mostly crossed and negatively associated."""
    counts = cells.set_index(["annotator", "given", "others"])["items"]
    pairs = cells[cells["given"] < cells["others"]]

    def cell(given: str, others: str) -> "pd.Series[float]":
        keys = pd.MultiIndex.from_arrays([pairs["annotator"], pairs[given], pairs[others]])
        return counts.reindex(keys, fill_value=0).set_axis(pairs.index)

    a, b, c, d = cell("given", "given"), pairs["items"], cell("others", "given"), cell("others", "others")
    total = a + b + c + d
    # The association, with Yates's correction, rules out a mere lean towards one of the two labels.
    z = (b * c - a * d - total / 2) * (total / ((a + b) * (c + d) * (a + c) * (b + d))) ** 0.5
    pairs = pairs.assign(crossed=b + c, total=total, z=z)[total >= _FEWEST_ITEMS]
    # Luck cannot turn a plain agreement round, so only the doubtful tables count as comparisons.
    is_significant = ndtr(-pairs["z"]) < PER_CHECK_RISK / max((pairs["z"] > -1).sum(), 1)
    swaps = pairs[is_significant & (pairs["crossed"] >= _CROSSED_SHARE * pairs["total"])]
    return swaps.sort_values("z", ascending=False, kind="stable")
