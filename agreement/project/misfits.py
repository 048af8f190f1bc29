"""The reasons for which an export cannot join a project."""

from agreement.core.errors import InputError
from agreement.core.phrases import listing, quote, quoted
from agreement.ingest.clean.joining import NOT_JOINED
from agreement.project.holdings import Holdings
from agreement.project.incoming import Incoming


def refuse_misfit(before: Holdings, new: Incoming) -> None:
    if not before.exports:
        return
    old, facts = before.exports[-1].facts, new.export.facts
    asked = list(new.answers.distinct("question"))
    if set(asked).isdisjoint(before.questions):
        raise InputError(f"It answers {quoted(asked)}, and the project asks {quoted(before.questions)}.")
    if old.names_annotators != facts.names_annotators:
        has, lacks = ("It", "the project") if facts.names_annotators else ("The project", "this export")
        raise InputError(f"{has} says who gave each rating, and {lacks} does not.")
    if old.joined_by != facts.joined_by and NOT_JOINED not in (*old.joined_by, *facts.joined_by):
        raise InputError(
            f"Its items are told apart by {listing(facts.joined_by)}, and the project's by {listing(old.joined_by)}. "
            "Set `join` to the project's."
        )
    kinds = {name: kind for one in before.exports for name, kind in one.facts.kinds.items()}
    for question in set(asked) & set(before.questions):
        own, known = (one.get(question, "labels") for one in (facts.kinds, kinds))
        if own != known and {own, known} != {"labels", "free text"}:
            raise InputError(f"Its answers to {quote(question)} are {own}, and the project's are {known}.")
