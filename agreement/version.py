"""Kept here and not in package metadata, which a checkout run with `streamlit run` lacks."""

__version__ = "0.2.0"
