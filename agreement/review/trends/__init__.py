"""Agreement over time: the figure in each period, lasting changes, and what happened around a marker."""
