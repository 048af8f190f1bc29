"""Who wrote a row, where several rows make one answer."""

import pandas as pd

from agreement.ingest.options import ReadOptions
from agreement.ingest.values.labels import label_key


def person_keys(names: "pd.Series[str]", options: ReadOptions) -> "pd.Series[str]":
    """`Ana` and `ana` are merged only later, when half of an answer would be dropped as a repeat."""
    return names.map({name: label_key(name) for name in names.unique()}) if options.merge_spellings else names
