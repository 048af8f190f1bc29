"""Plotly figures."""

from agreement.report.figures.canvas import Figure
from agreement.report.figures.curves import audit_curve, prevalence_curve
from agreement.report.figures.heatmaps import heatmap, outline_cell
from agreement.report.figures.intervals import band_strip, interval_plot
from agreement.report.figures.mixes import label_mix

__all__ = [
    "Figure",
    "audit_curve",
    "band_strip",
    "heatmap",
    "interval_plot",
    "label_mix",
    "outline_cell",
    "prevalence_curve",
]
