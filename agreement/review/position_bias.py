"""Whether a person or a model favours whichever of two answers is shown first."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from agreement.core.arrays import Floats, ratio
from agreement.core.study import Study

COLUMNS = ["value", "low", "high", "choices", "is_model"]


def position_bias(study: Study, *, confidence: float = 0.95) -> pd.DataFrame:
    """By annotator and model: how often they choose the answer shown first, with its interval. No bias is 0.5.

    It is the mean over the two orders, so an answer that is both better and more often first does not move it. The
    interval is Newcombe's (1998), from the two orders' Wilson intervals. Ties are left out, and someone who saw only
    one order has no value. The table is empty unless the files record the order.
    """
    whole = study.with_models or study
    if (showings := whole.provenance.showings) is None or study.ratings.is_anonymous:
        return pd.DataFrame(columns=COLUMNS, index=pd.Index([], name="annotator"))
    showings = showings[showings["item"].isin(whole.items) & showings["annotator"].isin(whole.annotators)]
    by_order = showings.groupby(["annotator", "is_reversed"])["chose_first"]
    firsts, choices = (
        counts.unstack(fill_value=0).reindex(columns=[False, True], fill_value=0)
        for counts in (by_order.sum(), by_order.size())
    )
    shares = np.where(choices > 0, ratio(firsts, choices.to_numpy()), np.nan)
    low, high = _wilson(shares, choices.to_numpy().clip(1), float(ndtri((1 + confidence) / 2)))
    value = shares.mean(axis=1)
    columns = {
        "value": value,
        "low": value - np.hypot(*(shares - low).T) / 2,
        "high": value + np.hypot(*(high - shares).T) / 2,
        "choices": choices.sum(axis=1),
        "is_model": choices.index.isin(study.models),
    }
    return pd.DataFrame(columns, choices.index).round(12)


def _wilson(share: Floats, trials: Floats, z: float) -> tuple[Floats, Floats]:
    centre = share + z**2 / (2 * trials)
    reach = z * np.sqrt(share * (1 - share) / trials + (z / (2 * trials)) ** 2)
    return (centre - reach) / (1 + z**2 / trials), (centre + reach) / (1 + z**2 / trials)
