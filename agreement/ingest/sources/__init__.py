"""Paths, uploads and archives as named bytes."""
