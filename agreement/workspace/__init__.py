"""Saved batches, with their settings, terms and decisions, in one SQLite file."""
