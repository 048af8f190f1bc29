"""Ratings that name nobody: no result may depend on, or speak of, the seats that stand in for people."""

import json

import numpy as np
import pytest
from helpers import synthetic_ratings

import agreement


@pytest.fixture
def lists(save):
    """The same votes as a list for each item, put in order by `arrange`."""

    def write(arrange, labels=3):
        frame = synthetic_ratings(0, items=200, raters=6, labels=labels, skill=0.6)
        votes = ("c" + frame["label"]).groupby(frame["item"]).agg(list)
        lines = (json.dumps({"id": item, "labels": list(arrange(given))}) for item, given in votes.items())
        return save("\n".join(lines), "votes.jsonl")

    return write


@pytest.mark.parametrize("labels", [3, 40])
def test_the_order_of_an_items_votes_changes_nothing(lists, command, save, labels):
    terms = save("format_version = 1\n[agreement]\nat_least = 0.1\n", "terms.toml")
    results = []
    for arrange in (sorted, np.random.default_rng(0).permutation):
        path = lists(arrange, labels)
        printed = [command(*line)[1] for line in (["report", path, "--format", "json"], ["consensus", path])]
        verdict = agreement.accept(agreement.read(path), agreement.read_terms(terms))
        results.append(
            [*printed, str(verdict), str(verdict.cautions), agreement.disagreements(agreement.read(path)).to_csv()]
        )
    assert results[0] == results[1]
    assert "vote 1" not in "".join(results[0])


@pytest.mark.parametrize(
    "about_people",
    [
        agreement.per_annotator,
        agreement.pairwise,
        lambda study: study.select(annotators=study.annotators[:2]),
        lambda study: agreement.confusion_matrix(study, *study.annotators[:2]),
        lambda study: agreement.disagreements(study, annotator=study.annotators[0]),
    ],
)
def test_what_is_about_people_says_why_it_cannot_apply(lists, about_people):
    with pytest.raises(agreement.InputError, match="who gave each label"):
        about_people(agreement.read(lists(sorted)))
