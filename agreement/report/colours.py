"""One colour for each label, told apart by colour-blind readers on light and dark pages."""

import numpy as np

from agreement.core.ratings import Ratings

BLUE, ORANGE, GREY = "#2B8CD6", "#E8772E", "#9499A3"
# Okabe and Ito's palette without its black, then three of Paul Tol's muted colours.
_DISTINCT = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#F0E442",
    "#AA4499",
    "#999933",
    "#44AA99",
)
# Points along viridis, short of the ends that vanish against a page.
_RAMP = np.array([[72, 52, 140], [49, 104, 142], [31, 158, 137], [109, 205, 89], [236, 222, 40]])
MOST_COLOURS = len(_DISTINCT)


def label_colours(ratings: Ratings) -> dict[str, str]:
    """Ordered labels run along a ramp. Of unordered ones, all but the ten most common are grey."""
    if ratings.kind.is_ordered:
        places = np.linspace(0, len(_RAMP) - 1, len(ratings.labels))
        channels = np.column_stack([np.interp(places, range(len(_RAMP)), channel) for channel in _RAMP.T])
        return {
            label: "#{:02X}{:02X}{:02X}".format(*rgb)
            for label, rgb in zip(ratings.labels, channels.astype(int), strict=True)
        }
    common = np.argsort(-ratings.per_label, kind="stable")[:MOST_COLOURS]
    return dict.fromkeys(ratings.labels, GREY) | {
        ratings.labels[code]: _DISTINCT[rank] for rank, code in enumerate(common)
    }


def translucent(colour: str, opacity: float) -> str:
    """A tint that takes on the page behind it, so the theme's own text stays readable on top."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
