"""Paths, uploads, archives and live tools as named bytes."""
