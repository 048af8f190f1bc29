"""The imaginary items that let a resample hold an agreement or a disagreement that the sample lacks."""

import numpy as np

from agreement.core.arrays import Floats, Ints, ranges
from agreement.kinds.choices import Choices
from agreement.measures.patterns import Patterns

# Each limit of an interval is read from resamples that lean its way. The rows are the lower and upper
# limits, and the columns the masses of agreement and disagreement. docs/methods.md has the coverage.
_CLASS_MASSES = {"smoothed": ((0.4, 0.8), (0.8, 0.4)), "strict": ((0.0, 1.5), (1.5, 0.0))}
# Measurements already differ on every item, and a miss across the whole range would swamp the real ones.
_MEASUREMENT_MASSES = {"smoothed": ((0.0, 0.15), (0.8, 0.0)), "strict": ((0.0, 0.3), (1.5, 0.0))}
_SCORE_MASSES = {"smoothed": 0.5, "strict": 1.5}
# A dozen labels spread through those in use smooth as well as all of them, at a fixed cost.
_MOST_LABELS = 12
# With more than two annotators, shapes repeat so that the seats and the dissent are shared round.
_FEWEST_SHAPES = 36


def pseudo_items(
    patterns: Patterns, rng: np.random.Generator, method: str, *, two_class: bool
) -> tuple[Patterns, Floats]:
    """The pseudo-items' patterns, and the mass of each: a row for the lower limit and one for the upper.

    There is a shape for each ordered pair of labels, in which half the annotators give each.
    It takes its annotators from a real shared item, so it has the gaps that the study has.
    """
    if not patterns.shared.any():
        return _extreme_scores(patterns, method)
    labels = np.arange(2) if two_class else _spread_of_labels(patterns)
    n_shapes = len(labels) ** 2
    copies = 1 if patterns.n_annotators == 2 else -(-_FEWEST_SHAPES // n_shapes)
    copy, first, second = np.indices((copies, len(labels), len(labels))).reshape(3, -1)

    agreement = first == second
    # Far misses get as much mass as near ones: on an ordered scale it is the unseen far miss that costs most.
    kinds = np.array([kind / kind.sum() for kind in (agreement, ~agreement)])
    mass = np.array((_CLASS_MASSES if patterns.kind.has_classes else _MEASUREMENT_MASSES)[method]) @ kinds

    shared_items = patterns.items.clip(0) * patterns.shared
    donors = rng.choice(len(patterns), len(copy), p=shared_items / shared_items.sum())
    sizes = patterns.sizes[donors]
    shape = np.repeat(np.arange(len(copy)), sizes)
    seat = ranges(np.zeros_like(sizes), sizes)
    gives_second = (seat + copy[shape]) % sizes[shape] < sizes[shape] // 2
    pseudo = Patterns(
        pattern=shape,
        annotator=patterns.annotator[ranges((np.cumsum(patterns.sizes) - patterns.sizes)[donors], sizes)],
        label=labels[np.where(gives_second, second[shape], first[shape])],
        items=np.zeros(len(copy), dtype=np.int64),
        n_annotators=patterns.n_annotators,
        kind=Choices(["this label", "another"]) if two_class else patterns.kind,
    )
    return pseudo, mass


def _extreme_scores(patterns: Patterns, method: str) -> tuple[Patterns, Floats]:
    """For a mean or a median of scores: the lowest and the highest."""
    nobody = np.zeros(2, dtype=np.int64)
    pseudo = Patterns(np.arange(2), nobody, np.array([0, patterns.n_labels - 1]), nobody, 1, patterns.kind)
    return pseudo, np.eye(2) * _SCORE_MASSES[method]


def _spread_of_labels(patterns: Patterns) -> Ints:
    used = np.flatnonzero(np.bincount(patterns.label))
    if len(used) == 1:
        return np.union1d(used, np.abs(used - 1))
    return used[np.unique(np.linspace(0, len(used) - 1, _MOST_LABELS).round().astype(np.int64))]
