"""The curves that explain a plan."""

from typing import Any

import numpy as np

from agreement.acceptance.overlap import kappa_at
from agreement.acceptance.plans import AuditPlan
from agreement.core.phrases import figure, level
from agreement.report.colours import BLUE, ORANGE
from agreement.report.figures.canvas import Figure, canvas
from agreement.report.plans import acceptance_curve


def _axis(title: str, form: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "tickformat": form, "automargin": True, "showgrid": True, **more}


def _mark(chart: Figure, x: float, y: float, words: str, place: str) -> None:
    marker = {"color": ORANGE, "size": 11}
    chart.add_scatter(
        x=[x],
        y=[y],
        mode="markers+text",
        marker=marker,
        text=[words],
        textposition=place,
        hoverinfo="skip",
        cliponaxis=False,
    )


def audit_curve(plan: AuditPlan) -> Figure:
    curve = acceptance_curve(plan)
    chart = canvas(
        300,
        xaxis=_axis("True share of wrong labels", ".3~%", range=[0, curve["error rate"].max()]),
        yaxis=_axis("Chance of acceptance", ".0%", range=[-0.02, 1.12], dtick=0.25),
    )
    chart.add_scatter(
        x=curve["error rate"],
        y=curve["chance of acceptance"],
        mode="lines",
        line={"color": BLUE, "width": 3},
        hovertemplate="%{x:.2%} wrong: accepted %{y:.1%} of the time<extra></extra>",
    )
    for rate, chance in ((plan.acceptable_error, 1 - plan.vendor_risk), (plan.rejectable_error, plan.buyer_risk)):
        _mark(chart, rate, chance, f" {level(rate)} wrong: {chance:.1%} pass", "top right")
    return chart


def prevalence_curve(raw_agreement: float, prevalence: float) -> Figure:
    shares = np.linspace(0.5, 0.995, 100)
    chart = canvas(
        320,
        xaxis=_axis("Share of the common label", ".0%", range=[0.5, 1]),
        yaxis=_axis("Kappa", ".1f", range=[-0.4, 1.05]),
    )
    chart.add_scatter(
        x=shares,
        y=[kappa_at(raw_agreement, share) for share in shares],
        mode="lines",
        line={"color": BLUE, "width": 3},
        hovertemplate="%{x:.0%}: kappa %{y:.2f}<extra></extra>",
    )
    kappa = kappa_at(raw_agreement, prevalence)
    _mark(chart, prevalence, kappa, f" {figure(kappa)}", "top right")
    return chart
