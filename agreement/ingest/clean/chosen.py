"""The rules on ratings that were asked for on purpose. Being no random sample, they count in no agreement figure."""

from dataclasses import replace

import pandas as pd

from agreement.core.phrases import count, quote
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.merging import Merged
from agreement.ingest.export.export import CONTROL_TASK
from agreement.ingest.layouts.chosen_lists import MIXED_IN_GOLD
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.labels import as_numbers, spelling_key

CHOSEN_VOTE = "chosen_vote"


def with_gold_as_control_tasks(merged: Merged, question: str, options: ReadOptions) -> pd.DataFrame:
    """The question's answers, with those on mixed-in gold marked as a tool marks its control tasks."""
    answers = merged.by_question[question]
    if merged.chosen is None:
        return answers
    found = _answers_on_the_list(merged, question, options)
    is_gold = answers.index.isin(found.index[found["chosen"] == MIXED_IN_GOLD])
    return answers.assign(left_out=answers["left_out"].mask(is_gold, CONTROL_TASK))


def leave_out_extra_votes(counted: Counted) -> Counted:
    """Whoever is given an item may answer its other questions too. Those answers go if two others are left."""
    if counted.merged.chosen is None or counted.scope in ("with chosen votes", "controls"):
        return counted
    found, items = _answers_on_the_list(counted.merged, counted.question, counted.options), counted.answers["item"]
    is_listed = pd.Series(items.index.isin(found.index), items.index)
    is_asked = items.index.isin(found.index[found["is_asked"]])
    others = (~is_listed).groupby(items).transform("sum")
    return counted.leaving_out(CHOSEN_VOTE, is_listed & (is_asked | (others >= 2)))


def _answers_on_the_list(merged: Merged, question: str, options: ReadOptions) -> pd.DataFrame:
    """By row of the question's answers: item, person, chosen, and whether it `is_asked` or only came along.

    Until someone has answered the listed question, their other answers on the item are earlier work.
    """
    listed, answers = merged.chosen, merged.answers
    assert listed is not None
    near = answers[answers["item"].isin(listed["item"]) & (answers["left_out"] == "")]
    renames = {spelling_key(old): spelling_key(new) for old, new in (options.rename_annotators or {}).items()}
    given = near["annotator"].map(spelling_key).astype(str).replace(renames)
    wanted = _as_the_export_has_them(listed["annotator"].map(spelling_key).astype(str), set(given), renames)
    asked = listed[["item", "chosen"]].assign(person=wanted, asked=listed["question"].map(spelling_key))
    rows = near[["item", "question", "answer"]].assign(person=given, row=near.index).merge(asked, on=["item", "person"])
    questions = {name: spelling_key(name) for name in merged.by_question}
    rows["is_asked"] = rows["question"].map(questions).eq(rows["asked"]) | ~rows["asked"].isin(list(questions.values()))
    has_arrived = (rows["is_asked"] & (rows["answer"] != "")).groupby([rows["item"], rows["person"]]).transform("any")
    rows = rows[(rows["is_asked"] | has_arrived.astype(bool)) & (rows["question"] == question)]
    return rows.drop_duplicates("row").set_index("row")


def _as_the_export_has_them(names: "pd.Series[str]", known: set[str], renames: dict[str, str]) -> "pd.Series[str]":
    """A name may have been renamed since it was listed, and a tool may know Ana as ana@example.com."""

    def meant(name: str) -> str:
        addresses = [one for one in known if one.startswith(f"{name}@")]
        return name if name in known else renames.get(name) or (addresses[0] if len(addresses) == 1 else name)

    return names.map({name: meant(name) for name in names.unique()}).astype(str)


def take_listed_gold(counted: Counted) -> Counted:
    """It scores only the ratings that it was mixed in for, and not those from which it was once decided."""
    if counted.scope != "controls" or counted.merged.chosen is None:
        return counted
    listed = _for_the_question(counted)
    gold = listed[listed["gold"] != ""].drop_duplicates("item", keep="last").set_index("item")["gold"]
    stated = gold.iloc[:0] if counted.gold is None else counted.gold[counted.gold != ""]
    return replace(counted, gold=gold.combine_first(stated))


def account_for_the_list(counted: Counted) -> Counted:
    """The list knows only items and names, so whatever does not fit it is pointed out."""
    if counted.scope != "team" or counted.merged.chosen is None or (whole := _for_the_question(counted)).empty:
        return counted
    found = _answers_on_the_list(counted.merged, counted.question, counted.options)
    found = found[found["is_asked"] & (found["answer"] != "")]
    counted = counted.noting(
        f"Of {count(len(whole), 'chosen rating')} on the list, {len(found.drop_duplicates(['item', 'person'])):,} have "
        "arrived. Extra votes count in the final labels, mixed-in gold on the Gold page, and neither in agreement."
    )
    listed = whole.drop_duplicates("item", keep="last").set_index("item")
    items = counted.answers["item"]
    now = items[items.isin(listed.index)].value_counts().reindex(listed.index, fill_value=0)
    then = pd.Series(as_numbers(pd.Index(listed["ratings"])), listed.index)
    then = then.mask(then.isna() & (listed["chosen"] == MIXED_IN_GOLD), 0)
    if len(more := listed.index[now > then]):
        counted = counted.warning(
            f"On {count(len(more), 'item')} listed for chosen ratings, such as {quote(more[0])}, there are ratings "
            "that the list does not account for. They count in the figures. If they are chosen ones under another "
            "name they bias them, so rename that annotator, or correct the list."
        )
    is_twice = found.duplicated(["item", "person"]) & (found["chosen"] == MIXED_IN_GOLD)
    taken = listed.index[(now < then) & (now > 0) & listed.index.isin(found["item"])].union(
        found["item"][is_twice].unique()
    )
    if len(taken):
        counted = counted.warning(
            f"On {count(len(taken), 'item')}, such as {quote(taken[0])}, the list of chosen ratings seems to name "
            "someone who had rated it before. That earlier rating is left out too, which may flatter the figures. "
            "Take those rows off the list."
        )
    return counted


def _for_the_question(counted: Counted) -> pd.DataFrame:
    listed = counted.merged.chosen
    assert listed is not None
    own = [name for name in listed["question"].unique() if spelling_key(name) in ("", spelling_key(counted.question))]
    return listed if len(counted.merged.by_question) == 1 else listed[listed["question"].isin(own)]
