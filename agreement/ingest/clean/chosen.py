"""The rules on ratings that were asked for on purpose. Being no random sample, they count in no agreement figure."""

from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.phrases import count, quoted
from agreement.ingest.clean.counted import Counted, Scope
from agreement.ingest.clean.merging import Merged
from agreement.ingest.export.export import CONTROL_TASK
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.labels import as_numbers, spelling_key

CHOSEN_VOTE = "chosen_vote"


def marked(merged: Merged, question: str, options: ReadOptions, scope: Scope) -> pd.DataFrame:
    """The question's answers, in which the listed ones have their reason to be left out. Gold is a control task."""
    answers = merged.by_question[question]
    if merged.chosen is None:
        return answers
    listed = merged.chosen
    near = answers[answers["item"].isin(listed["item"]) & (answers["left_out"] == "")]
    # The list has the names that the pages show, which may have been renamed since the export was made.
    renames = {spelling_key(old): spelling_key(new) for old, new in (options.rename_annotators or {}).items()}

    def keyed(table: pd.DataFrame) -> pd.MultiIndex:
        keys = {name: renames.get(spelling_key(name), spelling_key(name)) for name in table["annotator"].unique()}
        return pd.MultiIndex.from_arrays([table["item"], table["annotator"].map(keys)])

    reasons = answers["left_out"].copy()
    if scope != "with chosen votes":
        reasons[near.index[keyed(near).isin(keyed(listed))]] = CHOSEN_VOTE
    reasons[near.index[keyed(near).isin(keyed(listed[listed["gold"] != ""]))]] = CONTROL_TASK
    return answers.assign(left_out=reasons)


def take_listed_gold(counted: Counted) -> Counted:
    """It scores only the ratings that it was mixed in for, and not those from which it was once decided."""
    if counted.scope != "controls" or counted.merged.chosen is None:
        return counted
    listed = _for_the_question(counted)
    gold = listed[listed["gold"] != ""].drop_duplicates("item", keep="last").set_index("item")["gold"]
    stated = gold.iloc[:0] if counted.gold is None else counted.gold[counted.gold != ""]
    return replace(counted, gold=stated.combine_first(gold))


def remark_on_extra_votes(counted: Counted) -> Counted:
    if counted.scope != "team" or counted.merged.chosen is None:
        return counted
    if votes := len(counted.left_out.get(CHOSEN_VOTE, ())):
        counted = counted.noting(
            f"Asked for on disputed items: {count(votes, 'extra vote')}. Such votes count in the final labels, and "
            "in no agreement figure."
        )
    listed = _for_the_question(counted)
    items = counted.answers["item"]
    now = items[items.isin(listed["item"])].value_counts().reindex(listed["item"], fill_value=0).to_numpy()
    grown = listed["item"][now > np.nan_to_num(as_numbers(pd.Index(listed["ratings"])), nan=np.inf)].unique()
    if len(grown):
        return counted.warning(
            f"On {count(len(grown), 'item')} listed for an extra vote, such as {quoted(grown[:1])}, someone else has "
            "voted since, or the same person under another name. That vote counts in the figures and may bias them. "
            "Put the name that the export has on the list, or rename the annotator."
        )
    return counted


def _for_the_question(counted: Counted) -> pd.DataFrame:
    listed = counted.merged.chosen
    assert listed is not None
    own = [name for name in listed["question"].unique() if spelling_key(name) in ("", spelling_key(counted.question))]
    return listed[listed["question"].isin(own)]
