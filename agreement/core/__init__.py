"""The study and its parts, and the small helpers that every layer shares."""
