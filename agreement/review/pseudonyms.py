"""Studies with numbers in place of the annotators' names."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from agreement.core.phrases import count
from agreement.core.study import Study

_NOTE = "Annotators' names are replaced by numbers, and metadata is left out."


def pseudonyms_for(studies: Sequence[Study]) -> dict[str, str]:
    """The ratings salt the order, so knowing who is on the team does not tell who is who."""
    parts = [part for study in studies for part in (study, study.control) if part]
    salt = hashlib.sha256()
    for part in parts:
        salt.update(
            part.ratings.annotator_codes.astype("<i8").tobytes() + part.ratings.label_codes.astype("<i8").tobytes()
        )
    names = {name for part in parts for name in part.annotators}
    shuffled = sorted(names, key=lambda name: hashlib.sha256(salt.digest() + name.encode()).digest())
    return {name: f"Annotator {number}" for number, name in enumerate(shuffled, 1)}


def pseudonymised(study: Study, pseudonyms: Mapping[str, str], files: Collection[str]) -> Study:
    """The codes stay as they are, and so does every figure. `files` are names too, since they often name people."""
    other, control = (
        part and pseudonymised(part, pseudonyms, files) for part in (study.by_other_repeat, study.control)
    )
    names = [*files, *pseudonyms]
    renamed = replace(
        study,
        ratings=replace(study.ratings, annotators=tuple(pseudonyms[name] for name in study.annotators)),
        item_details=replace(
            study.item_details,
            ids=_without_files(study.items, files),
            metadata=pd.DataFrame(index=study.metadata.index),
        ),
        by_other_repeat=other,
        control=control,
        with_models=None,
        with_chosen_votes=None,
        models=(),
    )
    return renamed.noting(
        skips={pseudonyms[name]: number for name, number in study.provenance.skips.items() if name in pseudonyms},
        notes=(*_nameless(study.notes, "note", names), _NOTE),
        warnings=_nameless(study.warnings, "warning", names),
        task_link="",
        filters=tuple(sentence.partition(" where ")[0] + "." for sentence in study.filters),
        doubt=study.provenance.doubt and "The table could be read another way. A report with names says how.",
    )


def _without_files(items: "pd.Index[str]", files: Collection[str]) -> "pd.Index[str]":
    """Items that are not joined between files have the file's name before their id."""
    if not items.str.contains(": ", regex=False).any():
        return items
    parts = pd.Series(items).str.partition(": ")
    places = sorted(set(parts[0]) & set(files), key=lambda name: hashlib.sha256(name.encode()).digest())
    numbered = parts[0].map({name: f"file {number}" for number, name in enumerate(places, 1)}).astype(object)
    return pd.Index(list(map(str, numbered.fillna(parts[0]).astype(str) + parts[1] + parts[2])))


def _nameless(sentences: Sequence[str], kind: str, names: Iterable[str]) -> tuple[str, ...]:
    """Anything in quotes may be an old spelling of a name, or a person's column."""
    if not sentences:
        return ()
    named = re.compile(rf"“|(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    kept = [sentence for sentence in sentences if not named.search(sentence)]
    withheld = count(len(sentences) - len(kept), kind)
    told = f"Withheld for the names in them: {withheld} on how the files were read. A report with names has them."
    return tuple(kept) if len(kept) == len(sentences) else (*kept, told)
