"""Measures ratings that stay in a database. The engine adds them up, and only sums and a sample come back."""
