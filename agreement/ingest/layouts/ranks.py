"""Tables that spread a ranking over several rows or columns."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.layouts.columns import id_columns
from agreement.ingest.layouts.ids import ids_of
from agreement.ingest.layouts.people import person_keys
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
_MOST_ALL_TIED = 0.2
_NEARLY_ALL, _FEWEST_ROWS, _MOST_OPTION_COLUMNS, _ROWS_SAMPLED = 0.9, 6, 30, 200


def ranks_in(table: pd.DataFrame, options: ReadOptions) -> pd.DataFrame | None:
    """If it is such a table, a line for each ranked option: row, item, annotator, option, place and column."""
    names, is_declared = list(table.columns), options.scale == "rankings"
    if not is_declared and (options.scale or options.order or options.maps_columns):
        return None
    item = options.item or next(iter(headers.named_as("item", names) or _questions_among(names)), "")
    annotator = options.annotator or next(iter(headers.named_as("annotator", names)), "")
    keys = [name for name in (*id_columns(item, names), annotator) if name]
    if not item or not set(keys) <= set(names):
        return None
    rest, ids = [name for name in names if name not in keys], ids_of(table, item)
    people = table[annotator] if annotator else ""
    owners = pd.DataFrame({"item": ids, "annotator": people})
    found = _by_slot(table, ids, rest)
    found = _in_rows(table, owners, rest, is_declared) if found is None else found
    found = _by_place(table, rest) if found is None else found
    found = _by_option(table, rest, is_declared) if found is None else found
    if found is None:
        return None
    if not (options.item or _is_long(found)) and ids.nunique() == 1 and owners.duplicated().mean() > 0.5:
        raise InputError(f"Every ranking has the same {quote(item)}. Name the column that tells the items apart.")
    return found.join(owners, on="row")


def _is_long(ranks: pd.DataFrame) -> bool:
    return not ranks.duplicated(["row", "column"]).any()


def _questions_among(names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if headers.words(name) in ([one, *ending] for one in ("query", "prompt", "question") for ending in ([], ["id"]))
    ]


def _by_slot(table: pd.DataFrame, ids: "pd.Series[str]", rest: list[str]) -> pd.DataFrame | None:
    """Pairs such as system1Id and system1rank, where what fills a slot differs from person to person."""
    holders = {tuple(word for word in headers.words(name) if word not in ("id", "name")): name for name in rest}
    slots = {name: tuple(word for word in headers.words(name) if not names_a_ranking(word)) for name in rest}
    named = {name: holders[slot] for name, slot in slots.items() if names_a_ranking(name) and slot in holders}
    if len(named) < 2 or not any(varies_within(ids, table[holder]) for holder in named.values()):
        return None
    if not all(_holds_places(table[name]) for name in named):
        return None
    lines = pd.concat(
        pd.DataFrame({"row": table.index, "option": table[holder], "place": _places(table[name]), "used": name})
        for name, holder in named.items()
    )
    return lines.assign(column=_QUESTION)


def _in_rows(table: pd.DataFrame, owners: pd.DataFrame, rest: list[str], is_declared: bool) -> pd.DataFrame | None:
    """A row for each option, with its rank. Each column of ranks is a question."""
    named = list(filter(names_a_ranking, rest)) or [name for name in rest if is_declared and _is_a_place(name)][:1]
    if not named or owners.duplicated(keep=False).mean() < _NEARLY_ALL:
        return None
    if not (ranks := [name for name in named if _holds_places(table[name])]):
        return None
    spare = [name for name in rest if name not in ranks]
    spare = [name for name in spare if owners.assign(option=table[name]).duplicated().mean() < 1 - _NEARLY_ALL]
    if not spare:
        return None
    # Everyone ranks the same options, while their times and remarks differ.
    option = min(spare, key=lambda name: (owners["item"] + "\n" + table[name]).nunique())
    # Search results come with a rank of their own, which nobody chose.
    chosen = [name for name in ranks if varies_within(owners["item"] + "\n" + table[option], table[name])]
    others = [name for name in rest if name not in (*ranks, option)]
    has_labels = any(headers.mentions("label", name) or "relevance" in headers.words(name) for name in others)
    if not is_declared and ((has_labels and not chosen) or _are_grades(table[ranks[0]], owners)):
        return None
    lines = pd.concat(
        pd.DataFrame({"row": table.index, "option": table[option], "place": _places(table[name]), "column": name})
        for name in chosen or ranks
    )
    return lines.assign(used=option)


def _are_grades(ranks: "pd.Series[str]", owners: pd.DataFrame) -> bool:
    """With no column of annotators, the options may be people, who often all give an item the same grade."""
    return bool(
        owners["annotator"].eq("").all() and ranks.groupby(owners["item"]).nunique().eq(1).mean() > _MOST_ALL_TIED
    )


def _holds_places(cells: "pd.Series[str]") -> bool:
    return bool(np.isfinite(as_numbers(pd.Index(cells))).sum() >= max(_NEARLY_ALL * cells.ne("").sum(), 1))


def _places(cells: "pd.Series[str]") -> "pd.Series[float]":
    """A place below zero stands for none, and would otherwise be the best."""
    places = pd.Series(as_numbers(pd.Index(cells)), cells.index)
    if len(odd := cells[places.isna() & cells.ne("")]):
        raise InputError(f"Row {odd.index[0]} has {quote(odd.iloc[0])} as a rank. Write a number, or leave it empty.")
    return places.mask(places < 0)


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
    is_long = _is_long(ranks)
    answers: dict[tuple[str, str, int], dict[str, list[tuple[int, float, str]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    if is_long:
        people = person_keys(ranks["annotator"], export.options).to_numpy()
        ranks = ranks.assign(annotator=ranks.groupby(["item", people])["annotator"].transform("first"))
    lines = ranks[["row", "item", "annotator", "column", "option", "place"]].to_numpy().tolist()
    for row, item, annotator, question, option, place in lines:
        answers[item, annotator, 0 if is_long else row][question].append((row, place, option))
    questions, used = set(ranks["column"]), set(ranks["used"])
    ids = ranks.drop_duplicates("row").set_index("row")["item"].reindex(table.index)
    fields = [name for name in table.columns if name not in (*used, *questions) and not varies_within(ids, table[name])]
    fields = [name for name in fields if not table[name].equals(ids) and not headers.named_as("annotator", [name])]
    described, times = table[fields].to_dict("index"), headers.named_as("time", list(table.columns))
    for (item, annotator, _), by_question in answers.items():
        export.row, *further = (row for row, *_ in next(iter(by_question.values())))
        export.unused += [(export.part, row, "further_category") for row in further if is_long]
        export.describe(item, {str(name): value for name, value in described[export.row].items()})
        time = table[times[0]][export.row] if times else ""
        for question, own in by_question.items():
            placed = [(place, option) for _, place, option in own if place == place and option]
            left_out = "damaged" if len({option for _, option in placed}) < len(placed) else ""
            if left_out:
                export.warnings_on[question].append(
                    f"Left out as damaged, with an option ranked twice: {quote(annotator)} on {quote(item)}."
                )
            export.add(item, annotator, {question: ranking(placed)}, left_out=left_out, time=time, partial=True)
    if export.options.item and not export.options.join:
        # The named columns are in the ids by now, and are no fields to be matched on.
        export.options = replace(export.options, join=("id",))
    export.close_format()
    export.formats[export.part] = TITLE
    export.remarks.notes.append(
        f"The options in {quoted(sorted(used))} were read as a ranking, the lowest number being the best. "
        "To read the table another way, name its columns."
    )
