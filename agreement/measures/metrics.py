"""How far apart a study's labels are, from 0 to 1, when single ratings are compared."""

import numpy as np

from agreement.core.arrays import Floats, Ints, Sparse, looked_up, ratio, scale_rows
from agreement.core.study import Study
from agreement.kinds import Kind


class Metric:
    """Every miss costs alike."""

    is_graded = False

    def __init__(self, study: Study) -> None:
        self.n_labels = len(study.labels)

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return np.asarray(first != second, dtype=np.float64)

    def to_mixes(self, counts: Sparse, rows: Ints, labels: Ints) -> Floats:
        """Each label's mean distance from a draw from its row of `counts`."""
        return 1 - looked_up(scale_rows(counts, ratio(1, counts.sum(axis=1))), rows, labels)


class _Squared(Metric):
    is_graded = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._scores = ratio(study.scores - study.scores.mean(), np.ptp(study.scores))

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return np.asarray((self._scores[first] - self._scores[second]) ** 2)

    def to_mixes(self, counts: Sparse, rows: Ints, labels: Ints) -> Floats:
        mean, square = (ratio(counts @ self._scores**power, counts.sum(axis=1))[rows] for power in (1, 2))
        return np.asarray(self._scores[labels] * (self._scores[labels] - 2 * mean) + square)


class _OfKind(Metric):
    is_graded = True

    def __init__(self, study: Study, kind: Kind) -> None:
        super().__init__(study)
        self._kind = kind

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return self._kind.distances(first, second)

    def to_mixes(self, counts: Sparse, rows: Ints, labels: Ints) -> Floats:
        return self._kind.to_mixes(counts, rows, labels)


def metric_of(study: Study) -> Metric:
    if study.kind:
        return _OfKind(study, study.kind)
    return _Squared(study) if study.is_ordered else Metric(study)


def title_of(study: Study) -> str:
    """What chance-corrected agreement under the study's metric is called."""
    return "Mean F1" if study.regions else "Weighted kappa" if study.is_ordered or study.kind else "Kappa"


def noun_of(study: Study) -> str:
    return "F1" if study.regions else "kappa"
