"""Plotly figures."""

from agreement.report.figures.canvas import Figure
from agreement.report.figures.curves import audit_curve, prevalence_curve
from agreement.report.figures.deliveries import error_rates
from agreement.report.figures.heatmaps import heatmap, outline_cell, pair_heatmap
from agreement.report.figures.intervals import band_strip, interval_plot, lean_plot, table_plot
from agreement.report.figures.mixes import label_mix
from agreement.report.figures.timelines import class_lines, person_grid, team_line

__all__ = [
    "Figure",
    "audit_curve",
    "band_strip",
    "class_lines",
    "error_rates",
    "heatmap",
    "interval_plot",
    "label_mix",
    "lean_plot",
    "outline_cell",
    "pair_heatmap",
    "person_grid",
    "prevalence_curve",
    "table_plot",
    "team_line",
]
