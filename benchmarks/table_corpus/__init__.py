"""Synthetic tables with known readings, which score the reader of plain tables.

python -m benchmarks.table_corpus [--first-seed N] [--tables N]
"""
