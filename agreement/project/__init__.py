"""A visitor's batches, settings, terms and decisions, and the SQLite file that keeps them. No Streamlit."""
