"""Who rated what, and the least-squares effect of each person beside an effect for each item."""

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Mask, by_sorted_rows, scale_rows, sums, tally
from agreement.core.caching import cached_property
from agreement.core.ratings import Ratings
from agreement.measures.stances import Stances
from agreement.review.causes.cause import CannotSearchError

# Up to here it is quicker to invert the normal equations than to import a solver and to iterate.
_MOST_TO_INVERT = 600
# A few dozen usually do. A chain of people who meet only their neighbours takes a step for each.
_MOST_STEPS = 1000
_ZERO = 1e-11


class Design:
    """Every item must be shared. `items` has each person's number of them."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings, self.items, self.stances = ratings, ratings.per_annotator, Stances.of(ratings)
        # NumPy looks up quickest with its own type of index.
        self.stance, self._person, self._item = (
            codes.astype(np.intp) for codes in (self.stances.of_ratings, ratings.annotator_codes, ratings.item_codes)
        )
        self._rated = by_sorted_rows(ratings.per_item, ratings.annotator_codes, len(self.items))

    def within_items(self, of_people: Floats) -> Floats:
        """For each rating, its annotator's amount less the mean of those on its item."""
        return of_people.take(self._person) - (self._rated @ of_people / self.ratings.per_item).take(self._item)

    def offsets(self, totals: Floats) -> Floats:
        """From each person's total distance above their items' means."""
        if len(self.items) <= _MOST_TO_INVERT:
            return np.asarray(self._inverse_root @ (totals @ self._inverse_root))
        from scipy.sparse.linalg import LinearOperator, cg  # slow to import

        def normal_equations(offsets: Floats) -> Floats:
            return np.asarray(self.items * offsets - self._rated.T @ (self._rated @ offsets / self.ratings.per_item))

        system = LinearOperator((len(self.items),) * 2, normal_equations, dtype=np.float64)
        scaling = sparse.diags_array(1 / self.items)
        offsets, is_unsettled = cg(system, totals, rtol=1e-8, atol=1e-9, maxiter=_MOST_STEPS, M=scaling)
        if is_unsettled:
            raise CannotSearchError("This needs more overlap: these people are linked only through long chains.")
        return np.asarray(offsets)

    @cached_property
    def _inverse_root(self) -> Floats:
        """Times its transpose, it inverts the normal equations. It has a column for each free offset."""
        met = (self._rated.T @ scale_rows(self._rated, 1 / self.ratings.per_item)).toarray()
        scale = 1 / np.sqrt(self.items)
        values, vectors = np.linalg.eigh(np.eye(len(scale)) - met * scale * scale[:, None])
        is_free = values > _ZERO
        return np.asarray(scale[:, None] * vectors[:, is_free] / np.sqrt(values[is_free]))

    @property
    def free_offsets(self) -> int:
        """In each circle of people who share no item with the rest, one offset follows from the others."""
        if len(self.items) <= _MOST_TO_INVERT:
            return int(self._inverse_root.shape[1])
        from scipy.sparse.csgraph import connected_components  # slow to import

        is_next = self._item[1:] == self._item[:-1]
        links = tally(self._person[1:][is_next], self._person[:-1][is_next], (len(self.items),) * 2)
        return len(self.items) - int(connected_components(links, directed=False)[0])

    @cached_property
    def sole_partner(self) -> Ints:
        """For each person, the only one whom they ever meet, or -1."""
        person, is_first = self._person, np.append(True, self._item[1:] != self._item[:-1])
        partner = np.where(is_first, np.roll(person, -1), np.roll(person, 1))
        any_partner = np.zeros(len(self.items), dtype=np.int64)
        any_partner[person] = partner
        meets_others = sums(person, (partner != any_partner[person]) | (self.ratings.per_item != 2)[self._item]) > 0
        return np.where(meets_others, -1, any_partner)

    @property
    def is_in_a_closed_pair(self) -> Mask:
        partner = self.sole_partner
        return np.asarray((partner >= 0) & (partner[partner] == np.arange(len(partner))))
