"""The one table of answers that every tool and layout fills."""
