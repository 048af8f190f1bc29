"""Codes the answers that count as a study."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import listing, quote
from agreement.core.study import Scale, Study
from agreement.ingest.clean import compound, repeats
from agreement.ingest.clean.checks import reading_warnings
from agreement.ingest.clean.counting import Sifted
from agreement.ingest.clean.scales import LabelScale, settle_scale
from agreement.ingest.clean.unused_options import unused_options
from agreement.ingest.export.export import CONTROL_TASK, PREDICTION, Remarks
from agreement.ingest.values import labels
from agreement.ingest.values.columns import coded, looked_up_by_id, places_in
from agreement.ingest.values.scores import is_score
from agreement.ingest.values.times import dates_of, durations_of


def assemble(sifted: Sifted) -> Study:
    if sifted.answers.empty:
        reasons = listing(f"{len(rows):,} {reason.replace('_', ' ')}" for reason, rows in sifted.left_out.items())
        raise InputError(f"The question {quote(sifted.question)} has no usable ratings ({reasons}). Check the mapping.")
    study = _coded(sifted, sifted.answers, deepcopy(sifted.remarks))
    warnings = (*study.warnings, *unused_options(sifted, study), *reading_warnings(study))
    study = replace(study, warnings=warnings, control=_control_tasks(sifted))
    study = _beside_models(study, sifted)
    if sifted.other_repeats.empty:
        return study
    swapped = pd.concat([sifted.answers, sifted.other_repeats]).drop_duplicates(repeats.KEY, keep="last")
    try:
        other = _coded(sifted, swapped, Remarks())
    except InputError:  # an answer that does not count may lie off the declared scale
        return study
    differs = (np.take(other.labels, other.label_codes) != np.take(study.labels, study.label_codes)).any()
    other = replace(other, repeats="first" if study.repeats == "latest" else "latest")
    return replace(study, by_other_repeat=other) if differs else study


def _beside_models(study: Study, sifted: Sifted) -> Study:
    if not (sifted.models or PREDICTION in sifted.left_out):
        return study
    options = sifted.options if sifted.compound in ("spans", "boxes") else replace(sifted.options, scale=study.scale)
    both = Sifted(sifted.ratings, sifted.question, options, with_models=True)
    answers, models = both.answers, labels.natural_order(list(set(both.answers["annotator"]) - set(study.annotators)))
    if study.is_ordered:
        # A model that answers off the scale has not answered.
        given, known = pd.Index(answers["answer"].unique()), list(study.labels)
        is_open = study.label_values and not sifted.options.order
        fits = [bool(is_open and is_score(one)) or one in known for one in labels.respelled(given, known)]
        answers = answers[answers["answer"].isin(given[fits]) | ~answers["annotator"].isin(models)]
    try:
        return replace(study, with_models=_coded(both, answers, Remarks()), models=tuple(models)) if models else study
    except InputError as error:
        return replace(study, warnings=(*study.warnings, f"The models' answers cannot be read. {error}"))


def _control_tasks(sifted: Sifted) -> Study | None:
    if CONTROL_TASK not in sifted.left_out:
        return None
    # They are only compared with gold, by name, so they need no scale.
    options = replace(sifted.options, scale="multilabel" if sifted.compound == "multilabel" else "nominal", order=None)
    controls = Sifted(sifted.ratings, sifted.question, options, controls=True)
    return None if controls.answers.empty else _coded(controls, controls.answers, Remarks())


def _coded(sifted: Sifted, answers: pd.DataFrame, remarks: Remarks) -> Study:
    (appearances, distinct), (people, names), (given, spellings) = (
        sifted.coded(name) if answers is sifted.answers else coded(answers[name]) for name in (*repeats.KEY, "answer")
    )
    annotators = labels.natural_order(list(names))
    by_id = distinct.argsort()
    # Shorter ids first puts 2 before 10.
    by_id = by_id[np.argsort(distinct.str.len().to_numpy(np.int32)[by_id], kind="stable")]
    items, item_codes = distinct.take(by_id), np.argsort(by_id).astype(np.int32)[appearances]
    annotator_codes = places_in(annotators, names)[people]
    order = np.argsort(item_codes.astype(np.int64) * len(annotators) + annotator_codes, kind="stable")
    content, kind = sifted.ratings.content, None
    if sifted.compound:
        writer = compound.Writer(sifted, remarks)
        written = writer.answers(answers)
        kind, content = compound.kind_of(sifted, written), content if writer.texts is None else writer.texts
        given = pd.Index(kind.answers).get_indexer(pd.Index(written))
        scale = LabelScale(cast(Scale, sifted.compound), kind.answers, None, np.arange(len(kind.answers)))
        gold = (
            None
            if sifted.gold is None or sifted.gold.empty
            else writer.gold(sifted.gold.reindex(items).fillna("")).reset_index(drop=True)
        )
        remarks.warnings += compound.unseen_texts(sifted, len(items), len(annotators))
    else:
        scale = settle_scale(pd.Series(np.bincount(given), spellings), sifted.options, _on_offer(sifted), remarks)
        gold = _gold(sifted, items, scale.labels)
    is_ticked = sifted.ratings.export.gold_is_an_answer and not sifted.options.gold_from
    times = dates_of(answers["time"], remarks.notes) if "time" in answers else None
    seconds = durations_of(answers["seconds"]) if "seconds" in answers else None
    return Study(
        name=sifted.question,
        scale=scale.scale,
        items=items,
        annotators=tuple(annotators),
        labels=scale.labels,
        item_codes=item_codes[order],
        annotator_codes=annotator_codes[order],
        label_codes=scale.codes[given[order]],
        label_values=scale.values,
        times=None if times is None else times[order],
        seconds=None if seconds is None else seconds[order],
        is_gold=answers["gold"].ne("").to_numpy()[order] if is_ticked and gold is not None else None,
        skips=_skips(sifted, annotators),
        content=None if content is None else looked_up_by_id(content.to_frame(), items).iloc[:, 0],
        gold=gold,
        unmatched_gold=sifted.ratings.unmatched_gold,
        kind=kind,
        metadata=looked_up_by_id(sifted.ratings.fields, items),
        sampling=sifted.options.sampling,
        names_annotators=sifted.ratings.export.names_annotators,
        doubt=sifted.ratings.export.doubt,
        is_tally=sifted.ratings.export.labels is not None,
        repeats=sifted.options.repeats,
        excluded={reason: len(sifted.left_out[reason]) for reason in sorted(sifted.left_out)},
        renames={old: new.strip() for old, new in (sifted.options.rename_labels or {}).items()},
        notes=tuple(dict.fromkeys(remarks.notes)),
        warnings=tuple(dict.fromkeys(remarks.warnings)),
    )


def _skips(sifted: Sifted, annotators: list[str]) -> dict[str, int]:
    """Skips are left out before names are tidied, so theirs are tidied here."""
    if "skipped" not in sifted.left_out:
        return {}
    rows = sifted.ratings.by_question[sifted.question]
    renames = {sifted.key(old): new for old, new in (sifted.options.rename_annotators or {}).items()}
    known = {sifted.key(name): name for name in annotators}
    skips: Counter[str] = Counter()
    for name, number in Counter(rows["annotator"].loc[sifted.left_out["skipped"]]).items():
        renamed = renames.get(sifted.key(name), name)
        skips[known.get(sifted.key(renamed), renamed)] += number
    return dict(skips)


def _renamed(sifted: Sifted, label: str) -> str:
    renames = {sifted.key(old): new for old, new in (sifted.options.rename_labels or {}).items()}
    return labels.rolled_up(renames.get(sifted.key(label), label), sifted.options.depth)


def _on_offer(sifted: Sifted) -> tuple[str, ...] | None:
    dropped = set(map(sifted.key, sifted.options.drop_labels or ()))
    kept = (_renamed(sifted, label) for label in sifted.ratings.export.labels or () if sifted.key(label) not in dropped)
    return tuple({sifted.key(label): label for label in kept}.values()) or None


def _gold(sifted: Sifted, items: "pd.Index[str]", known: tuple[str, ...]) -> "pd.Series[str] | None":
    if sifted.gold is None:
        return None
    gold = sifted.gold.reindex(items).fillna("")
    spellings = {sifted.key(label): label for label in known}
    respelled = {label: spellings.get(sifted.key(new := _renamed(sifted, label)), new) for label in gold.unique()}
    # A gold file names no question, so it belongs to those whose labels it uses.
    fits = set(respelled.values()) & set(known) if len(sifted.ratings.by_question) > 1 else gold.ne("").any()
    return gold.map(respelled).reset_index(drop=True) if fits else None
