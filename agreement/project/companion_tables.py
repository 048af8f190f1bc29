"""Gold labels, texts or chosen ratings that come with an export. They add to the project's, and erase none."""

from collections.abc import Callable, Mapping

import pandas as pd

from agreement.core.phrases import count, quote
from agreement.ingest.layouts.chosen_lists import chosen_table
from agreement.ingest.layouts.selection import Role, companion
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source


def extended_tables(
    saved: Mapping[Role, Files], given: Mapping[Role, Files], ids: Mapping[str, str]
) -> tuple[dict[Role, Files], list[str]]:
    """The project's tables from now on, and what to tell of them. `ids` has the project's ids for the export's."""
    tables, notices = dict(saved), []
    for role, files in given.items():
        if role == "chosen":
            listed = chosen_table(files.documents[:1])
            tables[role] = with_more_chosen(
                saved.get(role), listed.assign(item=[ids.get(one, one) for one in listed["item"]])
            )
            continue
        as_given = companion(files.documents[0], role)
        new = as_given.rename(index=ids)
        old = companion(saved[role].documents[0], role) if role in saved else new.iloc[:0]
        is_known = new.index.isin(old.index)
        changed = int((is_known & (new != old.reindex(new.index))).sum())
        if role in saved and is_known.all() and not changed:
            continue
        kept = old[~old.index.isin(new.index)]
        is_whole = kept.empty and new.index.equals(as_given.index)
        tables[role] = files if is_whole else _table_of(pd.concat([kept, new]), role)
        if role in saved:
            notices.append(
                f"{quote(files.name)} adds {count(int((~is_known).sum()), f'{role} value')} to the project's "
                f"{len(old):,}, and changes {changed:,}."
            )
    return tables, notices


def with_other_ids(files: Files, role: Role, new_id: Callable[[str], str]) -> Files:
    """The same `files` if none of its ids changes."""
    if role == "chosen":
        listed = chosen_table(files.documents[:1])
        ids = listed["item"].map(new_id)
        return files if ids.eq(listed["item"]).all() else _as_files(listed.assign(item=ids), role)
    values = companion(files.documents[0], role)
    renamed = values.rename(index=new_id)
    return files if list(renamed.index) == list(values.index) else _table_of(renamed, role)


def with_more_chosen(saved: Files | None, listed: pd.DataFrame) -> Files:
    documents = [*(saved.documents[:1] if saved else ()), Document.of_frame("the list", listed)]
    return _as_files(chosen_table(documents), "chosen")


def _table_of(values: "pd.Series[str]", role: Role) -> Files:
    return _as_files(values.rename_axis("item").rename(role).reset_index(), role)


def _as_files(table: pd.DataFrame, role: Role) -> Files:
    """As Parquet, which reads the same whatever encoding the project's files are in."""
    return Files.of_sources([Source(f"{role}.parquet", table.to_parquet(index=False))], None)
