"""Plain tables: each is profiled, every layout proposes its mappings, and the best is chosen and applied."""
