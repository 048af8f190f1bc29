"""Terms in a line, and what each file tells a vendor who is sent it."""

from collections.abc import Iterator

from agreement.acceptance.terms import Terms
from agreement.acceptance.verdict import Verdict
from agreement.core.phrases import count, level, listing, quote
from agreement.ingest.reading import Reading
from agreement.measures.catalogue import lookup


def terms_in_words(terms: Terms) -> str:
    """Such as `agreement of at least 0.7 and 95% right on gold`."""
    return listing(_clauses(terms), 10) or "nothing"


def _clauses(terms: Terms) -> Iterator[str]:
    if audit := terms.audit:
        good, bad = level(audit.acceptable_error), level(audit.rejectable_error)
        yield f"an audit ({good} wrong should pass, {bad} should fail)"
    if terms.agreement:
        name = lookup(terms.agreement.coefficient).title if terms.agreement.coefficient else "agreement"
        yield f"{name} of at least {terms.agreement.at_least:g}"
    if terms.classes:
        which = count(len(terms.classes.only), "chosen label") if terms.classes.only else "each class"
        yield f"at least {terms.classes.at_least:g} on {which}"
    if terms.gold:
        yield f"{level(terms.gold.accuracy_at_least)} right on gold"
    if delivery := terms.delivery:
        if delivery.items is not None:
            yield f"at least {count(delivery.items, 'item')}"
        if delivery.overlap_at_least is not None:
            yield f"{level(delivery.overlap_at_least)} of the items labelled twice"
        if delivery.labels:
            yield f"only the {count(len(delivery.labels), 'agreed label')}"
    if terms.distribution:
        yield "the agreed label mix"


def gold_revealed(verdict: Verdict, bundled: Reading) -> list[str]:
    """How a vendor could learn of gold items from the evidence. `bundled` is the reading whose files go with it."""
    study, found = verdict.study, []
    if gold := bundled.companions.get("gold"):
        found.append(
            f"The zip holds all of {quote(gold.name)}, so it shows every gold item and its answer. "
            "Whoever has seen them can get them right, so use other gold from then on."
        )
    elif study.control or (verdict.terms.gold and study.item_details.has_gold.any()):
        found.append("The export itself marks its gold items, so whoever is given it to rerun can see them.")
    if "chosen" in bundled.companions:
        found.append("The zip holds the list of chosen ratings, with any gold that was mixed into the work.")
    if verdict.terms.gold and study.provenance.unmatched_gold:
        found.append("The report names some gold items that this delivery lacks.")
    return found
