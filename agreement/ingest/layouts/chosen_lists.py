"""A list of ratings that were asked for on purpose: extra votes on disputed items, and gold that was mixed in."""

from collections.abc import Iterable

import pandas as pd

from agreement.core.errors import InputError
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.labels import spelling_key, whole_number

FORMAT_VERSION = 1
# The values of the column `chosen`, by which such a list is known among the exports.
EXTRA_VOTE, MIXED_IN_GOLD = "extra vote", "gold"
# `ratings` is the number that an item had when the rating was asked for.
COLUMNS = ["item", "annotator", "chosen", "question", "gold", "ratings", "format_version"]


def is_a_chosen_list(document: Document) -> bool:
    if document.xml is not None or not document.has("item", "annotator", "chosen") or document.has("label"):
        return False
    return set(map(spelling_key, _table(document)["chosen"].unique())) <= {EXTRA_VOTE, MIXED_IN_GOLD}


def chosen_table(documents: Iterable[Document]) -> pd.DataFrame:
    """The lists as one, with all of `COLUMNS`. Of two rows for one item and annotator, the later stands."""
    tables = []
    for document in documents:
        if document.xml is not None or not document.has("item", "annotator"):
            raise InputError(f"{document.name}: A list of chosen ratings has the columns item and annotator.")
        tables.append(_table(document))
        if not {whole_number(one) for one in tables[-1]["format_version"].unique()} <= {"", str(FORMAT_VERSION)}:
            raise InputError(f"{document.name}: Its format_version is not {FORMAT_VERSION}. Upgrade to read it.")
    table = pd.concat(tables).drop_duplicates(["item", "annotator"], keep="last").reset_index(drop=True)
    is_gold = table["chosen"].str.lower().eq(MIXED_IN_GOLD) | table["gold"].ne("")
    return table.assign(chosen=is_gold.map({True: MIXED_IN_GOLD, False: EXTRA_VOTE}).astype(str))


def _table(document: Document) -> pd.DataFrame:
    table = document.table.rename(columns=spelling_key)
    return table.loc[:, ~table.columns.duplicated()].reindex(columns=COLUMNS, fill_value="").astype(str)
