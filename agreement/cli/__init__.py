"""The `agreement` command."""

from agreement.cli.commands import main

__all__ = ["main"]
