"""Whose agreement changed for good, and from which week. docs/methods.md has the method and its error rates."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from scipy.special import stdtr

from agreement.core.arrays import Floats, Ints, Mask, ratio
from agreement.measures.tail_probability import upper_tail_probability
from agreement.review.trends.turns import Turns, Weekly, onset
from agreement.review.trends.weeks import FEWEST_WEEKS, Weeks

# The chance that luck alone passes the test for someone's fall, for someone's rise, or for a change in the team.
_FALL_RISK, _RISE_RISK, _TEAM_RISK = 0.025, 0.003, 0.012
# The risk of a further test of a change that the search has already found.
_FOLLOW_UP_RISK = 0.01
# A change in the team that falls short of its test, but not of this one, is plain on the chart and earns a remark.
_REMARK_RISK = 0.1
_SMALLEST_CHANGE = 0.1
# Before its weeks are seen, a team's kappa is taken to move by this much between them, a guess worth so many weeks.
USUAL_WOBBLE, _WOBBLE_WEEKS = 0.04, 3
# Twice the log of the odds by which one person must fit better than the whole team, for its level to count.
_MARGIN = 2
# A week's own noise counts for as much as that of all weeks once it has this much information.
_STEADYING = 30
# Someone who is this share of another's comparisons may cause their change; at that share it may be either's.
_CLOSE, _INSEPARABLE = 0.05, 0.5
# Twice the log of the odds by which one of two partners must fit better to be named alone.
_CLEARER = 6
_MOST_ROUNDS = 4


@dataclass(frozen=True)
class Change:
    """The weeks from `first` up to `since` differ from those after. Both are places in the calendar."""

    first: int
    since: int
    is_fall: bool
    # Nobody for the team, and two for partners who cannot be told apart.
    annotators: tuple[str, ...] = ()
    # What accounts, or may, for a change in the team's figure, where it is not their work.
    due_to: Literal["people", "mix", "luck"] | None = None


def changes_in(weeks: Weeks) -> list[Change]:
    """People first, the clearest at the head. Each is set aside before their partners and the team are tested."""
    changes: list[Change] = []
    for _ in range(_MOST_ROUNDS):
        if not (found := _people_who_changed(weeks)):
            break
        changes += found
        weeks = weeks.without([weeks.ratings.annotators.index(name) for one in found for name in one.annotators])
    return changes + _team_change(weeks)


def _people_who_changed(weeks: Weeks) -> list[Change]:
    names = weeks.ratings.annotators
    if len(names) < 3 or weeks.ratings.is_anonymous:
        return []
    gaps, third_moments = _gaps(weeks)
    evidence, third_moments = _with_the_teams_level(weeks, gaps, third_moments)
    turns = Turns(evidence)
    p_values = _person_p_values(turns, evidence, third_moments) * np.count_nonzero(turns.z) / 2
    is_beyond_luck = p_values < np.where(turns.z > 0, _FALL_RISK, _RISE_RISK)
    suspects = np.flatnonzero(is_beyond_luck & _is_their_own(weeks, gaps, turns))

    changes: list[Change] = []
    named: list[int] = []
    for person in suspects[np.argsort(-np.abs(turns.z[suspects]), kind="stable")].tolist():
        shares = weeks.shares_with(person)
        if person in named or shares[named].sum() >= _CLOSE:
            continue
        partner = int(shares.argmax())
        fits_alike = turns.z[person] * turns.z[partner] > 0 and turns.z[person] ** 2 - turns.z[partner] ** 2 < _CLEARER
        people = [person, partner] if shares[partner] > _INSEPARABLE and fits_alike else [person]
        change = _latest(evidence.row(person), partial(_person_p_values, third_moments=third_moments[[person]]))
        changes.append(replace(change, annotators=tuple(names[code] for code in people)))
        named += people
    return changes


def _is_their_own(weeks: Weeks, gaps: Weekly, turns: Turns) -> Mask:
    """To stand still while the others move is no change. Nor is to move with them, or to be given harder items."""
    direction = np.sign(turns.z)
    relative = direction * turns.change_in(gaps.values)
    own = direction * turns.change_in(ratio(weeks.by_person(weeks.miss), gaps.items))
    # Only items with a third rating show whether the others, too, found them harder.
    share_within = ratio(weeks.information_within.sum(axis=1), weeks.information.sum(axis=1))
    on_the_same_items = direction * turns.change_in(ratio(weeks.scores_within, weeks.information))
    is_not_the_items = (share_within < 1 / 3) | (on_the_same_items >= share_within * relative / 2)
    return np.asarray((relative >= _SMALLEST_CHANGE) & (own >= relative / 2) & (relative >= own / 2) & is_not_the_items)


def _gaps(weeks: Weeks) -> tuple[Weekly, Floats]:
    """People by weeks: how much more than usual each missed, beside the others; and those figures' third moments."""
    information, squares, cubes = weeks.information, weeks.moment(2), weeks.moment(3)
    # Noise is taken as a person's own level times the week's, since one person's week is too little to measure it on.
    usual_noise = ratio(squares.sum(), information.sum())
    week_noise = (squares.sum(axis=0) + _STEADYING * usual_noise) / (information.sum(axis=0) + _STEADYING)
    person_noise = ratio(squares.sum(axis=1), information @ week_noise)[:, None]
    person_skew = ratio(cubes.sum(axis=1), information @ week_noise**1.5)[:, None]
    gaps = Weekly(
        values=ratio(weeks.scores, information),
        weights=ratio(information, (person_noise * week_noise).round(12)),
        items=weeks.items,
    )
    weights = ratio(gaps.weights, 1 + gaps.weights * _wobble(gaps))
    return replace(gaps, weights=weights), ratio(person_skew * week_noise**1.5, information**2)


def _with_the_teams_level(weeks: Weeks, gaps: Weekly, third_moments: Floats) -> tuple[Weekly, Floats]:
    """One person's fall also lowers the team's figure, which is a second, independent measure of it.

    The two are averaged by their weights, but only if some person then accounts for the weeks better than a change
    in everyone does.
    """
    team = _team(weeks, weeks.miss - weeks.usual)
    team_turns = Turns(team)
    team_weights = team.weights / max(_dispersion(team_turns, team)[0], 1)
    # Each of a person's ratings moves their own miss, and as much again among their partners'.
    reach = ratio(2 * gaps.items, weeks.by_week.sizes) * (gaps.weights > 0)
    level = Weekly(np.broadcast_to(team.values, reach.shape), team_weights * reach, gaps.items)
    weights = gaps.weights + team_weights * reach**2
    values = ratio(gaps.weights * gaps.values + level.weights * level.centred, weights)
    both = Weekly(values, weights, gaps.items)
    if (Turns(both).z ** 2).max() < Turns(replace(team, weights=team_weights)).z[0] ** 2 + _MARGIN:
        return gaps, third_moments
    return both, third_moments * ratio(gaps.weights, weights) ** 3


def _wobble(gaps: Weekly) -> float:
    """The variance of people's good and bad weeks beyond sampling, by moments as in DerSimonian and Laird (1986).

    Each person's mean and their clearest change are fitted first.
    """
    freedom = (gaps.weeks - 2).clip(0)
    excess = (Turns(gaps).misfit - freedom) @ (freedom > 0)
    return max(float(ratio(excess, ratio(gaps.weights.sum(axis=1), gaps.weeks) @ freedom)), 0)


def _person_p_values(turns: Turns, gaps: Weekly, third_moments: Floats) -> Floats:
    variance = ratio(turns.contrast**2, gaps.weights).sum(axis=1)
    third_moment = np.sign(turns.z) * (turns.contrast**3 * third_moments).sum(axis=1)
    return turns.p_values(upper_tail_probability(np.abs(turns.z) * np.sqrt(variance), variance, third_moment))


def _team(weeks: Weeks, misses: Floats) -> Weekly:
    has_figure = weeks.by_week.chance.round(12) > 0
    weights = has_figure / (weeks.team_variances + USUAL_WOBBLE**2)
    return Weekly(weeks.week_means(misses)[None], weights[None], weeks.team_items[None])


def _team_change(weeks: Weeks) -> list[Change]:
    team = _team(weeks, weeks.miss)
    if team.weeks[0] < FEWEST_WEEKS:
        return []
    turns = Turns(team)
    size = turns.change_in(team.values)[0]
    p_value = _team_p_values(turns, team)[0]
    if p_value >= _REMARK_RISK or abs(size) < _SMALLEST_CHANGE:
        return []
    # Dating needs the weeks' real spread, which the weights only guess.
    change = _latest(replace(team, weights=team.weights / _dispersion(turns, team)[0]), _team_p_values)
    team = team.since(change.first)
    turns = Turns(team)
    size = turns.change_in(team.values)[0]
    if turns.change_in(team.values - weeks.week_means(weeks.usual))[0] / size < 2 / 3:
        return [replace(change, due_to="people")]
    chance = team.mean_of(weeks.by_week.chance)
    if turns.change_in(weeks.by_week.observed / chance)[0] / size < 1 / 3:
        return [replace(change, due_to="mix")]
    return [change if p_value < _TEAM_RISK else replace(change, due_to="luck")]


def _freedom(team: Weekly) -> Ints:
    return np.asarray((team.weeks - 2).clip(0) + _WOBBLE_WEEKS)


def _dispersion(turns: Turns, team: Weekly) -> Floats:
    return np.asarray((turns.misfit + _WOBBLE_WEEKS) / _freedom(team))


def _team_p_values(turns: Turns, team: Weekly) -> Floats:
    """Student's t, with weeks as the sample: one week's items may be harder than the next's for everyone."""
    t = np.abs(turns.z) / np.sqrt(_dispersion(turns, team))
    return turns.p_values(stdtr(_freedom(team), -t))


def _latest(weekly: Weekly, p_values: Callable[[Turns, Weekly], Floats]) -> Change:
    """One row's change or, if that was later reversed, the reversal. An old fall must not pass for the present."""
    turns = Turns(weekly)
    first = 0
    while True:
        later = weekly.since(int(turns.step[0]))
        reversal = Turns(later)
        is_large = abs(reversal.change_in(later.values)[0]) >= _SMALLEST_CHANGE
        if reversal.z[0] * turns.z[0] >= 0 or not is_large or p_values(reversal, later)[0] >= _FOLLOW_UP_RISK:
            return Change(first, onset(weekly, np.sign(turns.z[0])), is_fall=bool(turns.z[0] > 0))
        first, weekly, turns = int(turns.step[0]), later, reversal
