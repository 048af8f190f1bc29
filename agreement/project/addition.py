"""What adding an export would do to a project, and the reasons for refusing one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from agreement.core.arrays import Mask
from agreement.core.errors import InputError
from agreement.core.machine import meanwhile
from agreement.core.phrases import count, percent, quote, quoted
from agreement.ingest.clean.joining import NOT_JOINED
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import content
from agreement.ingest.values.labels import label_key, natural_order, spelling_key
from agreement.project.exports import SavedExport
from agreement.project.holdings import Holdings, among
from agreement.project.incoming import ITEM_ID, NO_TIME, Incoming, are_ratings
from agreement.project.project_reading import ProjectReading
from agreement.project.refusals import OtherItemsError, OtherRatingsError, UntidyLabelsError

# Past these shares of what the project already has, the ids cannot stand for the same items.
_MOST_CHANGED_CONTENT, _MOST_CHANGED_RATINGS = 0.2, 0.3
_FEWEST_TO_REFUSE, _FEWEST_RATINGS_TO_DOUBT = 5, 20
# An export that repeats this share of the project's ratings is meant to hold them all.
_NEARLY_ALL = 0.9
_RESTARTED_IDS = f"If each export numbers its items afresh, set `join` to {NOT_JOINED}."


@dataclass(frozen=True, kw_only=True)
class Addition:
    """`new`, `changed` and `known` count the export's ratings. `notices` are what deserves a look before merging."""

    name: str
    date: date
    new: int = 0
    changed: int = 0
    known: int = 0
    notices: tuple[str, ...] = ()
    # The project has these very files already.
    is_duplicate: bool = False

    def __str__(self) -> str:
        if self.is_duplicate:
            return f"The project already has {quote(self.name)}, dated {self.date}, so nothing changes."
        return (
            f"{quote(self.name)}, dated {self.date}, has {count(self.new, 'new rating')}, "
            f"{self.changed:,} changed and {self.known:,} already known."
        )


def duplicate(export: SavedExport) -> Addition:
    return Addition(name=export.name, date=export.date, known=export.facts.ratings, is_duplicate=True)


def addition_of(before: ProjectReading, after: ProjectReading, new: Incoming, *, needs_tidy_labels: bool) -> Addition:
    """Raises `InputError` if the export turns out not to fit."""
    earlier, holdings = before.files.holdings, after.files.holdings
    export = next(one for one in holdings.exports if one.id == new.export.id)
    notices = list(export.facts.warnings)
    with meanwhile(lambda: after.merged):
        counts = _compared(earlier, holdings, after.options, holdings.rows_of(export)) if earlier.exports else None
    if problem := _unreadable(before, after):
        cause = str(problem).removeprefix(f"{after.files.name}: ")
        if needs_tidy_labels:
            raise UntidyLabelsError(cause) from problem
        notices.append(cause)
    if new.dated_by and (new.answers.values("time") == NO_TIME).all():
        notices.append(f"Its ratings have no times, so new ones are dated {export.date}: {new.dated_by}.")
    if counts is None:
        return Addition(name=export.name, date=export.date, new=export.facts.ratings, notices=tuple(notices))

    fresh, changed, known, absent = counts
    notices += _other_content(earlier, new)
    if changed >= _FEWEST_RATINGS_TO_DOUBT and changed > _MOST_CHANGED_RATINGS * (changed + known):
        doubt = f"{percent(changed / (changed + known))} of the ratings that the project already has differ in it."
        if not export.facts.content_columns and not after.options.join:
            raise OtherRatingsError(f"{doubt} {_RESTARTED_IDS} If the same items were rated again, set `join` to id.")
        notices.append(f"{doubt} Check that it is the same task.")
    notices += _new_labels(before, after, new, needs_tidy_labels)
    notices += _new_names(earlier, new)
    if absent and known + changed >= _NEARLY_ALL * (known + changed + absent) and export is holdings.exports[-1]:
        notices.append(f"It lacks {count(absent, 'rating')} of the earlier exports, which the project keeps.")
    if changed and export is not holdings.exports[-1]:
        notices.append("It is not the latest export. Where a later one has another answer, that one counts.")
    return Addition(name=export.name, date=export.date, new=fresh, changed=changed, known=known, notices=tuple(notices))


def _compared(before: Holdings, holdings: Holdings, options: ReadOptions, is_own: Mask) -> tuple[int, int, int, int]:
    """The export's ratings that are new, changed and known, and the project's that it lacks."""
    keys, is_rating = holdings.keys(options), are_ratings(holdings.answers)
    # The pools only grow, so a row keeps its number.
    # An answer that went back to what it once was has still changed, so only what stands now is compared.
    stood = np.zeros(len(keys), dtype=bool)
    stood[before.standing(options).rows] = True
    stood &= is_rating
    own = is_own & is_rating
    was_rated, is_known = among(keys, stood), holdings.says_the_same(keys, own, stood)
    counts = (own & ~was_rated, own & was_rated & ~is_known, is_known, stood & ~among(keys, own))
    fresh, changed, known, absent = (int(rows.sum()) for rows in counts)
    return fresh, changed, known, absent


def _other_content(before: Holdings, new: Incoming) -> Iterator[str]:
    known = before.item_fields()
    names = [name for name in new.export.facts.content_columns if name in known.columns]
    if not names:
        return
    own = new.items.texts([ITEM_ID, *names], np.arange(len(new.items))).set_index(ITEM_ID)
    known = known[names].reindex(own.index).fillna("")
    is_compared = own.ne("") & known.ne("")
    differing = own.index[(is_compared & own.ne(known)).any(axis=1)]
    # A signed address, or a text that a spreadsheet has garbled, still shows the same thing.
    both = pd.concat([own.loc[differing], known.loc[differing]], keys=[0, 1]).where(
        is_compared.loc[[*differing] * 2].to_numpy(), ""
    )
    for name in content.file_columns(both):
        both[name] = content.file_names(both[name])
    keys = content.text_key(both, names).to_numpy()
    if not len(changed := differing[keys[: len(differing)] != keys[len(differing) :]]):
        return
    shared = int(is_compared.any(axis=1).sum())
    if len(changed) >= _FEWEST_TO_REFUSE and len(changed) > _MOST_CHANGED_CONTENT * shared:
        raise OtherItemsError(
            f"Of {count(shared, 'id')} that the project has too, {len(changed):,} stand for other content. "
            + _RESTARTED_IDS
        )
    yield f"The content has changed for {count(len(changed), 'item')}: {quoted(changed)}. The later content is shown."


def _new_labels(before: ProjectReading, after: ProjectReading, new: Incoming, must_share_one: bool) -> Iterator[str]:
    pool = new.answers
    if (
        not _missing(pool.distinct("answer"), before.files.holdings.answers.distinct("answer"), label_key)
        and len(after.questions) == 1
    ):
        return
    for question in (name for name in after.questions if name in before.questions):
        try:
            old, kind = before.study(question).kind, after.study(question).kind
        except InputError:  # `_unreadable` says why
            continue
        if not kind.has_classes or not (labels := _missing(kind.class_labels, old.class_labels, spelling_key)):
            continue
        rows = are_ratings(pool) & pool.holds("question", [question])
        given = pool.distinct("answer")[np.unique(pool.codes("answer")[rows])]
        if must_share_one and old.class_labels[1:] and labels[1:] and not _missing(given, labels, spelling_key):
            raise UntidyLabelsError(
                f"Its labels are {quoted(labels)}, and none is among the project's {quoted(old.class_labels)}. "
                "If they mean the same, say so with `rename_labels`."
            )
        yield f"New {_plural('label', labels)} in {quote(question)}: {quoted(labels, 12)}."


def _unreadable(before: ProjectReading, after: ProjectReading) -> InputError | None:
    """An export must not make a question unreadable, as a label outside the declared order would."""
    if not before.files.holdings.exports:
        return _error_of(lambda: after.outcome) or (None if after.questions else after.nothing_to_measure())
    for question in after.questions:
        error = _error_of(partial(after.study, question))
        if error and question in before.questions and not _error_of(partial(before.study, question)):
            return error
    return None


def _error_of(read: Callable[[], object]) -> InputError | None:
    try:
        read()
    except InputError as error:
        return error
    return None


def _new_names(before: Holdings, new: Incoming) -> Iterator[str]:
    facts = new.export.facts
    people = new.answers.distinct("annotator")[np.unique(new.answers.codes("annotator")[are_ratings(new.answers)])]
    known_people = before.answers.distinct("annotator")[
        np.unique(before.answers.codes("annotator")[are_ratings(before.answers)])
    ]
    novelties = {
        "annotator": _missing(people, known_people, spelling_key) if facts.names_annotators else [],
        "question": _missing(new.answers.distinct("question"), before.questions, spelling_key),
        "column": _missing(
            facts.columns, [*people, *(name for one in before.exports for name in one.facts.columns)], spelling_key
        ),
    }
    for noun, names in novelties.items():
        if names:
            yield f"New {_plural(noun, names)}: {quoted(names, 12)}."


def _missing(names: Iterable[str], known: Iterable[str], key: Callable[[str], str]) -> list[str]:
    keys = set(map(key, known))
    return natural_order(list({key(name): name for name in names if key(name) not in keys}.values()))


def _plural(noun: str, names: list[str]) -> str:
    return noun + "s" if names[1:] else noun
