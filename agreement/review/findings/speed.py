"""People who answer too fast to have looked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from agreement.core.arrays import ratio, sums
from agreement.core.phrases import count, duration, quote
from agreement.review.analysis import Analysis
from agreement.review.findings.finding import PER_CHECK_RISK, Finding, same_for

_FEWEST_TIMED, _TIMES_FASTER, _ON_THE_SAME_ITEMS = 10, 3, 2
# Paces differ widely in a crowd, so there it also takes this many robust standard deviations.
_CROWD, _DEVIATIONS = 8, 2.5


def implausible_speed(analysis: Analysis) -> Iterator[Finding]:
    study = analysis.study
    if study.ratings.seconds is None:
        return
    people, timed = len(study.annotators), np.isfinite(study.ratings.seconds)
    who, item, pace = (
        study.ratings.annotator_codes[timed],
        study.ratings.item_codes[timed],
        np.log(study.ratings.seconds[timed]),
    )
    answers, medians = np.bincount(who, minlength=people), np.log(analysis.team.median_seconds)
    if (tested := answers >= _FEWEST_TIMED).sum() < 2:
        return
    # For anyone in the faster half, this is the middle of the others.
    usual = np.median(np.sort(medians[tested])[1:])
    spread = 1.4826 * np.median(np.abs(medians[tested] - usual)) * (tested.sum() >= _CROWD)
    quick = sums(who, pace < usual - np.log(2), people).astype(np.int64)
    p_value = bdtrc(quick - 1, answers, (quick.sum() - quick + 1) / (answers.sum() - answers + 2))
    # Short items are no fault, so where others timed the same ones they must have been slower there too.
    others = np.bincount(item)[item] - 1
    lead = pd.Series(ratio(sums(item, pace)[item] - pace, others) - pace)[others > 0].groupby(who[others > 0])
    excused = ((lead.size() >= _FEWEST_TIMED) & (lead.median() < np.log(_ON_THE_SAME_ITEMS))).reindex(
        range(people), fill_value=False
    )
    fast = tested & (usual - medians > max(np.log(_TIMES_FASTER), _DEVIATIONS * spread)) & ~excused.to_numpy()
    flagged = sorted(np.flatnonzero(fast & (p_value * tested.sum() < PER_CHECK_RISK)), key=lambda code: medians[code])
    if not flagged:
        return
    names = tuple(study.annotators[code] for code in flagged)
    own = analysis.team.estimate(names[0])
    agreement = (
        "" if own.undefined else f" Their {analysis.study.kind.wording.figure} with the others is {own.with_interval}."
    )
    yield Finding(
        code="implausible_speed",
        title=f"{quote(names[0])} answers far faster than the rest",
        evidence=f"Their median is {duration(np.exp(medians[flagged[0]]))} over "
        f"{count(int(answers[flagged[0]]), 'answer')}, where the others take {duration(np.exp(usual))}.{agreement}"
        + same_for(names[1:]),
        action="Try a few items at that pace yourself, and check a sample of their work.",
        annotators=names,
    )
