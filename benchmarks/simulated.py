"""A study around ratings that a simulation made."""

import pandas as pd

from agreement.core.items import Items
from agreement.core.ratings import Ratings
from agreement.core.study import Study


def study_around(ratings: Ratings) -> Study:
    return Study("simulated", ratings, Items(pd.RangeIndex(ratings.n_items).astype(str)))
