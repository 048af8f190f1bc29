"""Label Studio as a live source. `tool` is the way in."""
