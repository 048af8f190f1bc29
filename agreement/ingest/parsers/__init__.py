"""Bytes as grids of cells, records or XML."""
