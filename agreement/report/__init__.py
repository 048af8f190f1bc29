"""Results as text, JSON, tables and figures."""
