"""Signs that an export holds the project's own work under other names, which would then count twice."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from agreement.core.phrases import count, quote
from agreement.ingest.options import ReadOptions
from agreement.project.holdings import Holdings, person_key
from agreement.project.incoming import ITEM_ID, Incoming, are_ratings
from agreement.project.pool import Pool

_FEWEST_ITEMS, _NOTABLE_SHARE = 5, 0.2
_FEWEST_RATINGS, _NEARLY_ALL = 10, 0.95
_MOST_PAIRS_OF_RATINGS = 5_000_000


def items_under_other_ids(own: pd.DataFrame, known: pd.DataFrame) -> Iterator[str]:
    """From the export's content and the project's, each by item id."""
    if not (names := list(own.columns)):
        return
    fresh, absent = own[~own.index.isin(known.index)], known[~known.index.isin(own.index)]
    if min(len(fresh), len(absent)) < _FEWEST_ITEMS:
        return
    # A text that recurs, such as "Thanks", says nothing of which item it is.
    fresh, absent = (one.drop_duplicates(keep=False).reset_index(names=ITEM_ID) for one in (fresh, absent))
    same = fresh.merge(absent, on=names, suffixes=("", " before"))
    if len(same) >= max(_FEWEST_ITEMS, _NOTABLE_SHARE * min(len(own), len(known))):
        yield (
            f"Under a new id, {count(len(same), 'item')} have the content of one that the project has, such as "
            f"{quote(same[ITEM_ID].iloc[0])} and {quote(same[f'{ITEM_ID} before'].iloc[0])}. They will count as "
            "further items. If they are the same ones, export them with their earlier ids."
        )


def likely_renames(before: Holdings, new: Incoming, options: ReadOptions) -> dict[str, str]:
    """Each new name that has the very ratings and times of one that the export lacks, with that earlier name."""
    if not new.export.facts.names_annotators:
        return {}
    own, known = (pool.distinct("annotator") for pool in (new.answers, before.answers))
    own_people, known_people = (names.map(person_key(options)) for names in (own, known))
    fresh, absent = own[~own_people.isin(known_people)], known[~known_people.isin(own_people)]
    if fresh.empty or absent.empty:
        return {}
    later, earlier = _ratings_by(new.answers, fresh), _ratings_by(before.answers, absent)
    earlier = earlier[earlier["item"].isin(later["item"])]
    # Where a whole crowd is new, pairing their ratings would take too long.
    if earlier.empty or len(later) * earlier.groupby(["question", "item"]).size().max() > _MOST_PAIRS_OF_RATINGS:
        return {}
    pairs = later.merge(earlier, on=["question", "item", "answer", "time"], suffixes=("", " before"))
    matches = pairs.groupby(["annotator", "annotator before"]).size().rename("same").reset_index()
    possible = earlier["annotator"].value_counts()[matches["annotator before"]].to_numpy()
    matches = matches[(matches["same"] >= _FEWEST_RATINGS) & (matches["same"] >= _NEARLY_ALL * possible)]
    matches = matches.sort_values("same", ascending=False, kind="stable")
    matches = matches.drop_duplicates("annotator").drop_duplicates("annotator before")
    return dict(sorted(zip(matches["annotator"], matches["annotator before"], strict=True)))


def _ratings_by(answers: Pool, names: "pd.Index[str]") -> pd.DataFrame:
    rows = np.flatnonzero(are_ratings(answers) & answers.holds("annotator", names))
    texts = answers.texts(["question", "item", "annotator", "answer"], rows)
    return texts.assign(time=answers.values("time")[rows]).drop_duplicates()
