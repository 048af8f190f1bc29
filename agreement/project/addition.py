"""What adding an export would do to a project. Some misfits show only here, once the two are compared."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.machine import meanwhile
from agreement.core.phrases import count, listing, percent, quote, quoted
from agreement.ingest.clean.joining import NOT_JOINED
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import content
from agreement.ingest.values.labels import label_key, natural_order, spelling_key
from agreement.project.double_counting import items_under_other_ids, likely_renames
from agreement.project.export_counts import Counts, counts_of
from agreement.project.exports import SavedExport
from agreement.project.holdings import Holdings, person_key
from agreement.project.incoming import ITEM_ID, Incoming, are_ratings
from agreement.project.project_reading import ProjectReading
from agreement.project.refusals import OtherItemsError, OtherRatingsError, UntidyLabelsError

# Past these shares of what the project already has, the ids cannot stand for the same items.
_MOST_CHANGED_CONTENT, _MOST_CHANGED_RATINGS = 0.2, 0.3
_FEWEST_TO_REFUSE, _FEWEST_RATINGS_TO_DOUBT = 5, 20
# An export that repeats this share of the project's ratings is meant to hold them all.
_NEARLY_ALL = 0.9
_HOW_TO_EDIT = "Its date and vendor stay too. Change those on the Data page, or with the command “project edit”."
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
    # The annotators who seem to be known already under another name, each with that name.
    likely_renames: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        if self.is_duplicate:
            return f"The project already has {quote(self.name)}, dated {self.date}, so nothing changes."
        return (
            f"{quote(self.name)}, dated {self.date}, has {count(self.new, 'new rating')}, "
            f"{self.changed:,} changed and {self.known:,} already known."
        )


def duplicate(export: SavedExport, day: date | None, vendor: str) -> Addition:
    is_otherwise = day not in (None, export.date) or spelling_key(vendor) not in ("", spelling_key(export.vendor))
    notices = (_HOW_TO_EDIT,) if is_otherwise else ()
    return Addition(name=export.name, date=export.date, known=export.facts.ratings, is_duplicate=True, notices=notices)


def addition_of(before: ProjectReading, after: ProjectReading, new: Incoming, *, needs_tidy_labels: bool) -> Addition:
    """Raises `InputError` if the export turns out not to fit."""
    earlier, holdings = before.files.holdings, after.files.holdings
    export = next(one for one in holdings.exports if one.id == new.export.id)
    notices = [*export.facts.warnings, *new.notices]
    with meanwhile(lambda: after.merged):
        counts = counts_of(earlier, holdings, after.options, export) if earlier.exports else None
    if problem := _unreadable(before, after):
        cause = str(problem).removeprefix(f"{after.files.name}: ")
        if needs_tidy_labels:
            raise UntidyLabelsError(cause) from problem
        notices.append(cause)
    if counts is None:
        return Addition(name=export.name, date=export.date, new=export.facts.ratings, notices=tuple(notices))

    own_content, known_content = _contents(earlier, new)
    notices += _other_content(own_content, known_content)
    notices += _many_changes(counts, export, after.options)
    notices += _new_labels(before, after, new, needs_tidy_labels)
    notices += _new_names(earlier, new, after.options)
    if renames := likely_renames(earlier, new, after.options):
        pairs = listing((f"{quote(name)} those of {quote(old)}" for name, old in renames.items()), 12)
        notices.append(
            f"New names have the very ratings of names that this export lacks: {pairs}. If they are the same "
            "people, their work counts twice unless they get their old names back (`rename_annotators`)."
        )
    notices += items_under_other_ids(own_content, known_content)
    notices += _what_stands(counts, export, holdings.exports)
    return Addition(
        name=export.name,
        date=export.date,
        new=counts.new,
        changed=counts.changed,
        known=counts.known,
        notices=tuple(notices),
        likely_renames=renames,
    )


def _many_changes(counts: Counts, export: SavedExport, options: ReadOptions) -> Iterator[str]:
    shared = counts.changed + counts.known
    if counts.changed < _FEWEST_RATINGS_TO_DOUBT or counts.changed <= _MOST_CHANGED_RATINGS * shared:
        return
    doubt = f"{percent(counts.changed / shared)} of the ratings that the project already has differ in it."
    if not export.facts.content_columns and not options.join:
        raise OtherRatingsError(f"{doubt} {_RESTARTED_IDS} If the same items were rated again, set `join` to id.")
    yield f"{doubt} Check that it is the same task."


def _what_stands(counts: Counts, export: SavedExport, exports: tuple[SavedExport, ...]) -> Iterator[str]:
    shared, latest = counts.changed + counts.known, exports[-1]
    if counts.absent and shared >= _NEARLY_ALL * (shared + counts.absent) and export is latest:
        yield f"It lacks {count(counts.absent, 'rating')} of the earlier exports, which the project keeps."
    if counts.overruled:
        yield (
            f"Of its changed ratings, {counts.overruled:,} will not count, since a later export has another answer. "
            f"If this one holds corrections, give it a date after {latest.date}."
        )
    twins = [one for one in exports if one is not export and one.place_in_time[:2] == export.place_in_time[:2]]
    if twins and counts.changed > counts.overruled:
        yield (
            f"Nothing shows whether it is older or newer than {quote(twins[-1].name)}, so it is taken as newer and "
            "its answers count. If it is older, give it an earlier date."
        )
    if counts.other_vendors:
        yield (
            f"It has annotators' names and items in common with the deliveries of {quoted(counts.other_vendors)}, so "
            "one vendor's answers replace the other's, except in verdicts. To compare the two, give each vendor's "
            "annotators names of their own in the files."
        )


def _contents(before: Holdings, new: Incoming) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The export's and the project's, by item id, in the columns that both have."""
    known = before.item_fields
    names = [name for name in new.export.facts.content_columns if name in known.columns]
    return new.items.texts([ITEM_ID, *names], np.arange(len(new.items))).set_index(ITEM_ID), known[names]


def _other_content(own: pd.DataFrame, known: pd.DataFrame) -> Iterator[str]:
    if not (names := list(own.columns)):
        return
    known = known.reindex(own.index).fillna("")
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


def _new_names(before: Holdings, new: Incoming, options: ReadOptions) -> Iterator[str]:
    facts = new.export.facts
    people = new.answers.distinct("annotator")[np.unique(new.answers.codes("annotator")[are_ratings(new.answers)])]
    known_people = before.answers.distinct("annotator")[
        np.unique(before.answers.codes("annotator")[are_ratings(before.answers)])
    ]
    novelties = {
        "annotator": _missing(people, known_people, person_key(options)) if facts.names_annotators else [],
        "question": _missing(new.answers.distinct("question"), before.questions, spelling_key),
        "column": _missing(
            facts.columns, [*people, *(name for one in before.exports for name in one.facts.columns)], spelling_key
        ),
    }
    for noun, found in novelties.items():
        if found:
            yield f"New {_plural(noun, found)}: {quoted(found, 12)}."


def _missing(names: Iterable[str], known: Iterable[str], key: Callable[[str], str]) -> list[str]:
    keys = set(map(key, known))
    return natural_order(list({key(name): name for name in names if key(name) not in keys}.values()))


def _plural(noun: str, names: list[str]) -> str:
    return noun + "s" if names[1:] else noun
