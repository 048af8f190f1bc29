"""The rules on answers that are not the team's own work: gold, verdicts and models."""

from dataclasses import replace

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.sequences import in_order
from agreement.ingest.export.export import PREDICTION
from agreement.ingest.values import headers
from agreement.ingest.values.labels import spelling_key


def admit_predictions(counted: Counted) -> Counted:
    if counted.scope != "with models":
        return counted
    names, reasons = counted.answers["annotator"], counted.answers["left_out"]
    predicted = reasons == PREDICTION
    apart = names.mask(predicted & names.isin(names[~predicted].unique()), names + " (model)")
    return counted.with_column("annotator", apart).with_column("left_out", reasons.mask(predicted, ""))


def take_gold(counted: Counted) -> Counted:
    """An annotator who serves as gold is no longer one of the team."""
    wanted, fields, stated = counted.options.gold_from, counted.merged.fields, _stated_gold(counted)
    names = counted.distinct("annotator")
    if wanted:
        people = [name for name in names if spelling_key(name) == spelling_key(wanted)]
    else:
        is_unclaimed = (stated is None or stated.empty) and len(names) > 1 and not counted.options.raters
        people = headers.named_as("gold", names) if is_unclaimed else []
    if people:
        own = counted.answers["annotator"] == people[0]
        gold = counted.answers[own].drop_duplicates("item", keep="last").set_index("item")["answer"]
        counted = replace(counted, gold=gold, gold_source=people[0]).leaving_out("gold_annotator", own)
        return counted.noting(f"The labels of {quote(people[0])} serve as gold, and not as ratings.")
    if columns := [name for name in fields.columns if spelling_key(name) == spelling_key(wanted or "")]:
        counted = _with_gold(replace(counted, gold_source=columns[0]), fields[columns[0]])
        return counted.noting(f"The gold labels are those in {quote(columns[0])}.")
    if wanted and (stated is None or not headers.named_as("gold", [wanted])):
        if len(counted.merged.by_question) == 1 and counted.scope != "controls":
            known = quoted([*fields.columns, *names], 20)
            raise InputError(f"There is no annotator or column {quote(wanted)} to give gold. There are: {known}.")
        counted = counted.warning(f"For this question, {quote(wanted)} gives no gold labels.")
    return counted if stated is None else _with_gold(counted, stated)


def _stated_gold(counted: Counted) -> "pd.Series[str] | None":
    rows = counted.all_answers
    return rows[rows["gold"] != ""].drop_duplicates("item").set_index("item")["gold"] if "gold" in rows else None


def _with_gold(counted: Counted, gold: "pd.Series[str]") -> Counted:
    return replace(counted, gold=gold.map(in_order) if counted.is_in_order else gold)


def leave_out_verdicts(counted: Counted) -> Counted:
    """Rows by `gold` or `consensus` are nobody's own work, unless the user has named them as a rater."""
    names = counted.distinct("annotator")
    verdicts = sorted(filter(headers.is_only_a_verdict, names))
    if not verdicts or len(names) - len(verdicts) < 2 or counted.options.raters or counted.options.sheets:
        return counted
    return counted.leaving_out("not_an_annotator", counted.answers["annotator"].isin(verdicts)).warning(
        f"Left out as a verdict, not one person's work: {quoted(verdicts)}. To count it, rename the annotator."
    )


def set_models_apart(counted: Counted) -> Counted:
    if not (marked := counted.options.models):
        return counted
    keys = set(map(spelling_key, marked))
    models = tuple(name for name in counted.distinct("annotator") if spelling_key(name) in keys)
    counted = replace(counted, models=models)
    known = set(map(spelling_key, [*models, *counted.all_answers["annotator"].unique()]))
    if absent := [name for name in marked if spelling_key(name) not in known]:
        counted = counted.warning(f"There is no annotator {quoted(absent)} to mark as a model.")
    if not models or counted.scope == "with models":
        return counted
    note = f"Kept out of the team's figures as models: {quoted(models, 12)}."
    return counted.leaving_out("model", counted.answers["annotator"].isin(models)).noting(note)
