"""A row per rating, with the annotators' ids removed: `item, label`, each item on several rows."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.columns import answering, id_columns
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal
from agreement.ingest.layouts.stretches import stretch_columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.chance import agreement_within
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.content import content_columns
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "anonymous", "a row per rating without names"
ROLES: tuple[str, ...] = ("item", "label", "label_columns")
_ITEMS_SAMPLED, _COLUMNS_SEEN, _FEWEST_ITEMS = 500, 30, 3


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    named = roles.annotator_column(table, table.names)
    has_names = named and not table[named].values.are_removed
    if not options.layout and (has_names or not table.is_alone or stretch_columns(table.names)):
        return
    free = table.without(*options.answer_columns, named)
    keys = id_columns(options.item, table.names) or _first_key(table, free)
    if not keys or keys == [ROW_NUMBER]:
        return
    rows = table.frame[table[keys[0]].cells.isin(table[keys[0]].cells.head(_ITEMS_SAMPLED))]
    if not options.layout and rows.duplicated(keys, keep=False).mean() < 0.5:
        return
    questions = headers.named_as("question", free)
    for name in free[:_COLUMNS_SEEN]:
        if not options.item and name not in (*keys, *questions) and _splits_evenly(rows, keys, name):
            keys.append(name)
    items = rows.groupby([*keys, *questions]).ngroup().astype(str)
    rest = [name for name in free if name not in keys]
    labels = options.answer_columns or _label_columns(table, rest, rows, items)
    if not labels:
        return
    agreement = agreement_within(items, rows[labels[0]])
    is_headed = headers.mentions("label", labels[0]) or meaning_of(labels) == "qualities"
    has_a_sign = is_headed or agreement in ("strong agreement", "some agreement")
    if not options.layout and not (has_a_sign and items.nunique() >= _FEWEST_ITEMS):
        return
    reasons = {
        agreement: True,
        "rows repeat": True,
        "label header" if is_headed else "no label header": True,
        "measurements": table[labels[0]].values.are_measurements,
        "no item header": not (headers.mentions("item", keys[0]) or content_columns(rows[keys[:1]])),
        "rows told apart": any(_tells_rows_apart(table, name, rows, items) for name in rest if name not in labels[:1]),
        "annotators elsewhere": len(labels) > 1 and meaning_of(labels) in ("annotators", "people", "seats"),
    }
    item = ",".join(keys)
    remarks = Remarks([f"Rows with the same {quote(item)} are different people's ratings, in {quoted(labels)}."])
    yield Proposal(answering(replace(options, layout="anonymous", item=item), labels), reasons, remarks)


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    answers = [Answers(name, table.typed(name), is_unsigned=True) for name in mapping.answer_columns]
    add_answers(table, mapping, answers, export)


def _first_key(table: Table, names: list[str]) -> list[str]:
    """An id that repeats, or else the text that was shown, or else the first column if it has many values."""
    candidates = [roles.repeating_item_column(table, names), *content_columns(table.sample(names[:_COLUMNS_SEEN]))[:1]]
    candidates += [name for name in names[:1] if len(table[name].values.shares) >= 10]
    return [name for name in candidates if name and not table[name].hardly_repeats][:1]


def _splits_evenly(rows: pd.DataFrame, keys: list[str], name: str) -> bool:
    """Each system's output for a prompt gets the same number of ratings, where labels would split them unevenly."""
    if headers.is_about_the_rating(name):
        return False
    sizes = rows.groupby([*keys, name]).size()
    is_finer = len(sizes) >= 1.5 * rows.groupby(keys).ngroups
    is_shown = bool(content_columns(rows[[name]])) or headers.mentions("item", name) or headers.is_a_system(name)
    return is_finer and sizes.gt(1).mean() >= 0.8 and (is_shown or sizes.eq(sizes.median()).mean() >= 0.9)


def _label_columns(table: Table, names: list[str], rows: pd.DataFrame, items: "pd.Series[str]") -> list[str]:
    varying = [
        name
        for name in names
        if varies_within(items, rows[name]) and not (headers.mentions_people(name) or headers.is_a_system(name))
    ]
    opinions = [name for name in varying if table.could_be_ratings(name) or headers.named_as("label", [name])]
    opinions = [name for name in opinions if not table[name].counts_up]
    opinions = [name for name in opinions if not content_columns(rows[[name]]) or headers.mentions("label", name)]
    return [name for name in opinions if headers.mentions("label", name)] or opinions


def _tells_rows_apart(table: Table, name: str, rows: pd.DataFrame, items: "pd.Series[str]") -> bool:
    """By naming who gave each row, or by showing something else in each."""
    if headers.is_about_the_rating(name) or (headers.is_no_rating(name) and not headers.is_a_system(name)):
        return False
    if headers.mentions("item", name) or content_columns(rows[[name]]):
        return varies_within(items, rows[name])
    never_repeats = pd.DataFrame({"item": items, "cell": rows[name]}).duplicated().mean() <= 0.02
    return bool(never_repeats and not table[name].hardly_repeats)
