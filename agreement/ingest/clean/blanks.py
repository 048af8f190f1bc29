"""The rules on answers that are not there: skips, blanks, NA, and rows without an item or an annotator."""

from agreement.core.kind import NOTHING
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.clean.counted import Counted
from agreement.ingest.values.labels import NUMBER_GAPS, spelling_key
from agreement.ingest.values.scores import is_score


def settle_unopened(counted: Counted) -> Counted:
    """Some tools list every item for everyone, so an answer without parts may be an item never opened."""
    if not counted.kind.has_parts or not (unopened := counted.answers["left_out"] == "blank").any():
        return counted
    if counted.options.blank_label:
        return counted.with_column("left_out", counted.answers["left_out"].mask(unopened, ""))
    return counted.warning(_not_seen(int(unopened.sum())))


def leave_out_what_the_tool_marked(counted: Counted) -> Counted:
    reasons = counted.answers["left_out"]
    for reason in sorted(reasons[reasons != ""].unique()):
        counted = counted.leaving_out(reason, counted.answers["left_out"] == reason)
    return counted


def give_blanks_their_label(counted: Counted) -> Counted:
    label, answers = counted.options.blank_label, counted.answers["answer"]
    if not label or not (blank := answers == "").any():
        return counted
    note = f"{count(counted.number(blank), 'blank')} read as {quote(label)}."
    return counted.with_column("answer", answers.mask(blank, label)).noting(note)


def keep_empty_sets(counted: Counted) -> Counted:
    """Where an answer is a choice of any labels, a blank is one. In a column per annotator it may as well be a gap."""
    answers = counted.answers["answer"]
    if counted.kind.absent != NOTHING or not (blank := answers.str.strip() == "").any():
        return counted
    if NOTHING in (counted.options.drop_labels or ()):
        return counted.with_column("answer", answers.mask(blank, NOTHING))
    if any(mapping.layout != "long" for mapping in counted.merged.export.mappings):
        return counted.warning(_not_seen(int(blank.sum())))
    return counted.with_column("answer", answers.mask(blank, NOTHING)).warning(
        f"{count(int(blank.sum()), 'blank answer')} read as saying that no label applies. "
        f"If they are skips, drop the label {NOTHING}."
    )


def _not_seen(blanks: int) -> str:
    return (
        f"{count(blanks, 'blank answer')} left out as not seen. If a blank means that no label applies, set it to "
        f"mean {NOTHING}."
    )


def leave_out_blanks(counted: Counted) -> Counted:
    """`NA` and the like are missing among numbers, or when a declared order omits them; otherwise labels."""
    options, distinct = counted.options, counted.coded("answer")[1]
    bare = distinct.str.strip().str.lower()
    declared = {spelling_key(str(label)) for label in options.order or counted.merged.export.labels or ()}
    renamed = set(map(spelling_key, options.rename_labels or ()))
    dropped = set(map(spelling_key, options.drop_labels or ()))
    markers = sorted(distinct[bare.isin(NUMBER_GAPS - declared - renamed - dropped)])
    others = distinct[~bare.isin({"", *NUMBER_GAPS, *dropped})]
    if markers and (options.na_is_missing or (len(others) and all(map(is_score, others)))):
        counted = counted.noting(f"{quoted(markers)} read as no answer.")
    elif markers and declared:
        counted = counted.warning(f"{quoted(markers)} read as no answer, since the order leaves it out.")
    elif markers:
        counted = counted.warning(f"{quoted(markers)} read as a label. If it means no answer, switch on NA as missing.")
        markers = []
    blanks = [*distinct[bare == ""], *markers]
    return counted.leaving_out("blank", counted.answers["answer"].isin(blanks)) if blanks else counted


def leave_out_nameless(counted: Counted) -> Counted:
    for column in ("item", "annotator"):
        distinct = counted.coded(column)[1]
        if len(blank := distinct[(distinct == "") | distinct.str.isspace()]):
            nameless = counted.answers[column].isin(blank)
            warning = f"{count(counted.number(nameless), 'rating')} left out for having no {column}."
            counted = counted.leaving_out(f"no_{column}", nameless).warning(warning)
    return counted
