"""Tables that spread a ranking over several rows or columns."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.layouts.ids import ids_of
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.labels import as_numbers
from agreement.ingest.values.rankings import names_a_ranking, ranking

TITLE = "a table of rankings"
_QUESTION = "ranking"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMBERED = re.compile(
    r"(?:rank(?:ed|ing)?|place|position) ([0-9]{1,3})|([0-9]{1,3}) (?:st|nd|rd|th)(?: choice| place)?"
)
_NEARLY_ALL, _FEWEST_ROWS, _MOST_OPTION_COLUMNS, _ROWS_SAMPLED = 0.9, 6, 30, 200


def ranks_in(table: pd.DataFrame, options: ReadOptions) -> pd.DataFrame | None:
    """If it is such a table, a line for each ranked option: row, item, annotator, option, place and column."""
    names, is_declared = list(table.columns), options.scale == "rankings"
    if not is_declared and (options.scale or options.order or options.maps_columns):
        return None
    item = options.item or next(iter(headers.named_as("item", names) or _questions_among(names)), "")
    annotator = options.annotator or next(iter(headers.named_as("annotator", names)), "")
    if item not in names or annotator not in ("", *names):
        return None
    rest = [name for name in names if name not in (item, annotator)]
    keys = [name for name in (item, annotator) if name]
    found = _in_rows(table, keys, rest, is_declared)
    found = _by_place(table, rest) if found is None else found
    found = _by_option(table, rest, is_declared) if found is None else found
    if found is None:
        return None
    people = table[annotator] if annotator else ""
    return found.join(pd.DataFrame({"item": ids_of(table, item), "annotator": people}), on="row")


def _questions_among(names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if headers.words(name) in ([one, *ending] for one in ("query", "prompt", "question") for ending in ([], ["id"]))
    ]


def _in_rows(table: pd.DataFrame, keys: list[str], rest: list[str], is_declared: bool) -> pd.DataFrame | None:
    """A row for each option, with its rank."""
    rank = next((name for name in rest if names_a_ranking(name) or (is_declared and _is_a_place(name))), None)
    if rank is None or table.duplicated(keys, keep=False).mean() < _NEARLY_ALL:
        return None
    places = pd.Series(as_numbers(pd.Index(table[rank])), table.index)
    if places.notna().sum() < _NEARLY_ALL * table[rank].ne("").sum():
        return None
    spare = [name for name in rest if name != rank and table.duplicated([*keys, name]).mean() < 1 - _NEARLY_ALL]
    # Everyone ranks the same options, while their times and remarks differ.
    if not spare or (option := min(spare, key=lambda name: len(table[[keys[0], name]].drop_duplicates()))) is None:
        return None
    # Search results come with a rank of their own, which nobody chose.
    is_given = not varies_within(table[keys[0]] + "\n" + table[option], table[rank])
    has_labels = any(
        headers.mentions("label", name) or "relevance" in headers.words(name)
        for name in rest
        if name not in (rank, option)
    )
    if is_given and has_labels and not is_declared:
        return None
    if (is_odd := places.isna() & table[rank].ne("")).any():
        odd = table[rank][is_odd]
        raise InputError(f"Row {odd.index[0]} has {quote(odd.iloc[0])} as a rank. Write a number, or leave it empty.")
    return pd.DataFrame({"row": table.index, "option": table[option], "place": places, "column": rank}).assign(
        used=option
    )


def _is_a_place(name: str) -> bool:
    return not {"position", "place", "order"}.isdisjoint(headers.words(name))


def _by_place(table: pd.DataFrame, rest: list[str]) -> pd.DataFrame | None:
    """A column for each place, such as rank_1 or `second choice`, which names the option."""
    places = {name: place for name in rest if (place := _place_named(name))}
    if len(places) < 3 or sorted(places.values()) != list(range(1, len(places) + 1)):
        return None
    rows = table[list(places)].head(_ROWS_SAMPLED).to_numpy()
    # Three people may be called first, second and third, but they would often give the same.
    if np.mean([len(set(row) - {""}) == np.count_nonzero(row != "") for row in rows]) < _NEARLY_ALL:
        return None
    long = table[list(places)].melt(var_name="used", value_name="option", ignore_index=False)
    return long.assign(row=long.index, place=long["used"].map(places), column=_QUESTION)


def _place_named(name: str) -> int | None:
    words = headers.words(name)
    if words and words[0] in _ORDINALS and words[1:] in ([], ["choice"], ["place"], ["best"]):
        return _ORDINALS.index(words[0]) + 1
    match = _NUMBERED.fullmatch(" ".join(words))
    return int(match[1] or match[2]) if match else None


def _by_option(table: pd.DataFrame, rest: list[str], is_declared: bool) -> pd.DataFrame | None:
    """A column for each option, which holds its place. Unless it is declared, only ranks without ties show it."""
    if len(rest) > _MOST_OPTION_COLUMNS and not is_declared:
        return None
    sample = table[rest].head(_ROWS_SAMPLED)
    numbered = [
        name
        for name in rest
        if sample[name].str.fullmatch(r"([0-9]{1,3}([.,][05])?)?").all() and not headers.is_no_rating(name)
    ]
    numbered = [name for name in numbered if names_a_ranking(name)] or numbered
    if len(numbered) < (2 if is_declared else 3):
        return None
    if not is_declared:
        places = np.column_stack([as_numbers(pd.Index(sample[name])) for name in numbered])
        is_headed = all(map(names_a_ranking, numbered)) and np.fmin.reduce(places, axis=1).tolist().count(1) == len(
            places
        )
        are_orders = (np.sort(places, axis=1) == np.arange(1, len(numbered) + 1)).all(axis=1).mean() >= _NEARLY_ALL
        if not (is_headed or (are_orders and len(sample) >= _FEWEST_ROWS)):
            return None
    long = table[numbered].melt(var_name="used", value_name="place", ignore_index=False)
    options = {
        name: re.sub(r"(?i)[\W_]*(?<![a-z])rank(ing)?(?![a-z])[\W_]*", " ", name).strip() or name for name in numbered
    }
    places = as_numbers(pd.Index(long["place"], dtype=str))
    return long.assign(row=long.index, option=long["used"].map(options), place=places, column=_QUESTION)


def read(table: pd.DataFrame, ranks: pd.DataFrame, export: Export) -> None:
    """Where each row is one option, all of a person's rows on an item make one answer."""
    is_long = ranks["row"].is_unique
    answers = defaultdict(list)
    for row, item, annotator, option, place in (
        ranks[["row", "item", "annotator", "option", "place"]].to_numpy().tolist()
    ):
        answers[item, annotator, 0 if is_long else row].append((row, place, option))
    question, used = ranks["column"].iloc[0], set(ranks["used"])
    ids = ranks.drop_duplicates("row").set_index("row")["item"].reindex(table.index)
    fields = [name for name in table.columns if name not in (*used, question) and not varies_within(ids, table[name])]
    fields = [name for name in fields if not table[name].equals(ids) and not headers.named_as("annotator", [name])]
    described, times = table[fields].to_dict("index"), headers.named_as("time", list(table.columns))
    for (item, annotator, _), own in answers.items():
        export.row = own[0][0]
        export.unused += [(export.part, row, "further_category") for row, *_ in own[1:] if is_long]
        export.describe(item, {str(name): value for name, value in described[export.row].items()})
        placed = [(place, option) for _, place, option in own if place == place and option]
        is_doubled = len({option for _, option in placed}) < len(placed)
        if is_doubled:
            export.warnings_on[question].append(
                f"Left out as damaged, with an option ranked twice: {quote(annotator)} on {quote(item)}."
            )
        time = table[times[0]][export.row] if times else ""
        export.add(item, annotator, {question: ranking(placed)}, left_out="damaged" if is_doubled else "", time=time)
    export.close_format()
    export.formats[export.part] = TITLE
    export.remarks.notes.append(
        f"The options in {quoted(sorted(used))} were read as a ranking, the lowest number being the best. "
        "To read the table another way, name its columns."
    )
