"""Works out which items of several files are the same item."""

from dataclasses import dataclass

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.values import content
from agreement.ingest.values.labels import spelling_key

BY_ID, BY_FILE_NAME, BY_TEXT, NOT_JOINED = "id", "filename", "text", "none"
# Up to this share of matching ids may show different content, as after an edit, and still be trusted.
_MOST_CLASHES = 0.2
# People who label the same item again mostly give the same answer.
_LEAST_SELF_AGREEMENT = 0.7


@dataclass(frozen=True)
class Join:
    by: tuple[str, ...]
    # Each item's final id, indexed by part and by its id in that part.
    ids: "pd.Series[str]"


class Joiner:
    """`fields` has a row for each part and item. `own_teams` says that nobody appears in two parts."""

    def __init__(self, export: Export, answers: pd.DataFrame, fields: pd.DataFrame, *, own_teams: bool) -> None:
        self.export, self.answers, self.fields, self.own_teams = export, answers, fields, own_teams
        self.parts = pd.Series(fields.index.get_level_values("part"), index=fields.index)
        self.ids = pd.Series(fields.index.get_level_values("item"), index=fields.index, dtype=str)
        self.warn = export.remarks.warnings.append

    def join(self) -> Join:
        options = self.export.options
        if asked := options.join or (options.item and not self.export.mappings and (options.item,)):
            return self._as_asked(tuple(asked))
        if self.parts.nunique() == 1:
            return Join((BY_ID,), self.ids)
        # Ids that are themselves file names may carry upload prefixes.
        kind, identity = content.identity_of(
            self._with_ids if not content.content_columns(self.fields) else self.fields
        )
        by_content = (BY_FILE_NAME if kind == "file name" else BY_TEXT,)
        if not options.item and any(mapping.item == ROW_NUMBER for mapping in self.export.mappings):
            return self._without_ids(by_content, identity if kind else None)
        if kind is None:
            return self._unchecked()

        return self._checked(by_content, identity, kind)

    def _checked(self, by_content: tuple[str, ...], identity: "pd.Series[str]", kind: str) -> Join:
        shared, known = self._overlap(self.ids), identity != ""
        clashes = int(identity[known].groupby(self.ids[known].to_numpy()).nunique().gt(1).sum())
        accidental = clashes > _MOST_CLASHES * shared
        clashing = f"{clashes:,} of {count(shared, 'matching id')} stand for different items in different files"
        if shared and not clashes:
            # Ids that have proved sound tell items with the same content apart better than their order does.
            copies = identity.isin(identity[self._numbered(identity) != identity])
            identity = identity.mask(copies, identity + " (" + self.ids + ")")
        # The matches that content would make, beyond those that ids and content both make.
        gained = int(
            self._numbered(identity)[known].duplicated().sum() - (self.ids + identity)[known].duplicated().sum()
        )

        if self.own_teams and (accidental or gained > 0):
            cause = clashing if clashes else "The files number their items differently"
            self.warn(f"{cause}, so items were matched by their {kind}.")
            return self._by_content(by_content, identity)
        if accidental:
            self.warn(f"{clashing}, so the files were read as separate batches.")
            return self._apart()
        if clashes:
            self.warn(
                f"Items were matched by id, though for {clashes:,} of {shared:,} the {kind} differs between files."
            )
        if gained > 0:
            self.warn(
                f"Kept apart, though the same {kind} is in another file under another id: {count(gained, 'item')}. "
                f"To match them, join on the {kind}."
            )
        return Join((BY_ID,), self.ids)

    @property
    def _with_ids(self) -> pd.DataFrame:
        return self.fields.assign(**{"(id)": self.ids})

    def _as_asked(self, by: tuple[str, ...]) -> Join:
        if by == (BY_ID,):
            return Join(by, self.ids)
        if by == (NOT_JOINED,):
            return self._apart()
        columns = {spelling_key(name): name for name in self.fields.columns}
        if by == (BY_FILE_NAME,):
            files = content.file_columns(self._with_ids)
            keys = content.file_names(self._with_ids[files[0]]) if files else None
        elif by == (BY_TEXT,):
            shown = (
                [self.export.options.content]
                if self.export.options.content in self.fields
                else content.content_columns(self.fields)
            )
            keys = content.text_key(self.fields, list(map(str, shown))) if shown else None
        else:
            names = [columns.get(spelling_key(name), columns.get(spelling_key(name).partition(".")[2])) for name in by]
            keys = content.text_key(self.fields, list(map(str, names))) if all(names) else None
        if keys is None:
            choices = listing([BY_ID, BY_FILE_NAME, BY_TEXT, NOT_JOINED, *map(quote, self.fields.columns)], 30, "or")
            raise InputError(f"The items have no {quoted(by)} to be matched on. Choose from {choices}.")
        # Here the user has said what an item is, so equal keys merge within a file as well.
        keys = keys.where(keys != "", self._apart().ids)
        if merged := int(pd.DataFrame({"part": self.parts, "key": keys}).duplicated().sum()):
            self.export.remarks.notes.append(
                f"{count(merged, 'item')} merged with another of the same file, having the same {listing(by)}."
            )
        return Join(by, keys)

    def _without_ids(self, by: tuple[str, ...], identity: "pd.Series[str] | None") -> Join:
        """A row's position means nothing outside its own sheet."""
        if identity is not None and (self.own_teams or self._overlap(identity) > 0.5 * self.parts.value_counts().min()):
            self.export.remarks.notes.append("There are no ids, so items were matched by their content.")
            return self._by_content(by, identity)
        if self.own_teams:
            raise InputError(
                "The files have no ids or texts by which to match their items. Add an id column or, "
                f"if all list the items in one order, name {quote(ROW_NUMBER)} as the item."
            )
        return self._apart()

    def _unchecked(self) -> Join:
        """With no content to compare, ids are all there is."""
        if not self.own_teams and self._same_people_disagree():
            self.warn(
                "The same people give the same ids different labels in different files, so the files were read as "
                "separate batches. If they are rounds on the same items, join on id; if they answer different "
                "questions, load one at a time."
            )
            return self._apart()
        numbers = pd.to_numeric(self.ids, errors="coerce").groupby(self.parts.to_numpy())
        running = numbers.max() - numbers.min() <= 2 * numbers.size()
        if (alike := self._overlap(self.ids.str.lstrip("0").str.casefold()) - self._overlap(self.ids)) > 0:
            self.warn(
                f"{count(alike, 'more item')} would match but for leading zeros or case in the ids, which a "
                "spreadsheet may have changed. They were kept apart."
            )
        if self._overlap(self.ids) and running.sum() > 1:
            self.warn(
                "Items were matched by running numbers, with no text to check them by. "
                "Make sure that every file numbers the items alike."
            )
        return Join((BY_ID,), self.ids)

    def _same_people_disagree(self) -> bool:
        key = ["item", "annotator", "question"]
        given = self.answers[self.answers["answer"] != ""].drop_duplicates(["part", *key])
        again = given[given.duplicated(key, keep=False)]
        unchanged = again.groupby(key)["answer"].nunique().eq(1)
        return bool(
            len(unchanged) > 0.5 * given["part"].value_counts().min() and unchanged.mean() < _LEAST_SELF_AGREEMENT
        )

    def _overlap(self, keys: "pd.Series[str]") -> int:
        """How many keys occur in two or more parts."""
        places = pd.DataFrame({"part": self.parts, "key": keys})[keys != ""].drop_duplicates()
        return int(places["key"][places.duplicated("key")].nunique())

    def _numbered(self, identity: "pd.Series[str]") -> "pd.Series[str]":
        """Items of one file that show the same thing stay separate, and pair off in order with another file's."""
        copy = identity.groupby([self.parts.to_numpy(), identity.to_numpy()]).cumcount()
        return identity.where((copy == 0) | (identity == ""), identity + " (" + (copy + 1).astype(str) + ")")

    def _by_content(self, by: tuple[str, ...], identity: "pd.Series[str]") -> Join:
        keys = self._numbered(identity)
        if copies := int((keys != identity).sum()):
            self.warn(f"Matched in order, since their content is repeated within a file: {count(copies, 'item')}.")
        if blank := int((keys == "").sum()):
            self.warn(f"{count(blank, 'item')} with no content could not be matched.")
        return Join(by, keys.where(keys != "", self._apart().ids))

    def _apart(self) -> Join:
        names = self.parts.map(lambda part: self.export.documents[part].name).astype(str)
        return Join((NOT_JOINED,), (names + ": " + self.ids).where(self.ids != "", ""))
