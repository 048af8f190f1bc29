"""Plain tables from no known tool: a row per rating, a column or a file per annotator, or counts."""
