"""Synthetic batches with planted problems, for trying the dashboard without data of one's own."""

from agreement.examples.batches import EXAMPLES
from agreement.examples.generator import Example

__all__ = ["EXAMPLES", "Example"]
