"""The `agreement` command."""

from agreement.core.machine import without_collection

with without_collection():
    from agreement.cli.commands import main

__all__ = ["main"]
