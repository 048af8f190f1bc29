"""The same ratings give the same alpha in every shape that evaluation sets are published in."""

import json
import random

import krippendorff
import pytest

import agreement

PEOPLE = ("ana", "bo", "cy")
ITEMS = range(24)


def ratings(seed):
    rng = random.Random(seed)
    return [[rng.choice([item % 3, item % 3, rng.randrange(3)]) for _ in PEOPLE] for item in ITEMS]


TONE, FACTS = ratings(1), ratings(2)


def expected(votes):
    counts = [[own.count(label) for label in range(3)] for own in votes]
    return pytest.approx(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))


def alpha(study):
    return agreement.coefficient(study, "krippendorff_alpha_nominal").value


def lists(item):
    return {"tone": TONE[item], "facts": FACTS[item]}


def scored(item):
    return {"id": item, "judged": {name: {"mean": 1, "human_scores": own} for name, own in lists(item).items()}}


def objects(item):
    return [{"tone": tone, "facts": facts} for tone, facts in zip(TONE[item], FACTS[item], strict=True)]


def signed(votes):
    return [{"worker_id": name, "answer": vote} for name, vote in zip(PEOPLE, votes, strict=True)]


def in_parts(part, **fields):
    return [
        {"context": f"Story {first}", **fields, "responses": [{"id": at, **part(first + at)} for at in range(3)]}
        for first in ITEMS[::3]
    ]


UNNAMED = {
    "under a key": {"annotations": [{"metric": "tone"}, {"metric": "facts"}], "rows": [scored(n) for n in ITEMS]},
    "under two keys": {"version": 1, "data": {"items": [scored(n) for n in ITEMS]}},
    "by id": {f"q{n}": {"annotations": lists(n)} for n in ITEMS},
    "splits whose ids start again": {
        "train": [scored(n) for n in ITEMS[:14]],
        "test": [scored(n) | {"id": n - 14} for n in ITEMS[14:]],
    },
    "an object a person": [{"id": n // 4, "model_id": n % 4, "expert_annotations": objects(n)} for n in ITEMS],
    "ids that repeat": [{"id": n // 4, "annotations": lists(n)} for n in ITEMS],
    "parts": in_parts(lists),
    "parts with an object a person": in_parts(lambda n: {"ratings": objects(n)}),
}
NAMED = {
    "names apart": in_parts(lists, annotators=PEOPLE),
    "a list a question": [{"id": n, "judged": {name: signed(own) for name, own in lists(n).items()}} for n in ITEMS],
    "parts with a list a question": in_parts(lambda n: {"by": {name: signed(own) for name, own in lists(n).items()}}),
}


@pytest.mark.parametrize("shape", UNNAMED | NAMED)
def test_every_shape_gives_the_same_figures(save, shape):
    path = save(json.dumps((UNNAMED | NAMED)[shape]), "set.json")
    for question, votes in {"tone": TONE, "facts": FACTS}.items():
        study = agreement.read(path, question=question)
        assert alpha(study) == expected(votes)
        assert study.to_frame()["item"].nunique() == len(ITEMS)
        assert study.ratings.is_anonymous == (shape not in NAMED)
        assert (set(study.annotators) == set(PEOPLE)) == (shape in NAMED)


def test_parts_with_named_ratings_are_items(save):
    records = in_parts(lambda n: {"text": f"Sentence {n}", "votes": signed(TONE[n])})
    study = agreement.read(save("\n".join(map(json.dumps, records)), "set.jsonl"))
    assert alpha(study) == expected(TONE)
    assert set(study.annotators) == set(PEOPLE)


def test_lists_beside_names_keep_their_question_names(save):
    records = [{"id": n, "annotators": PEOPLE, "labels": lists(n)} for n in ITEMS]
    study = agreement.read(save(json.dumps(records), "set.json"), question="labels.tone")
    assert study.name == "labels.tone"
    assert alpha(study) == expected(TONE)


def test_splits_with_named_ratings_keep_their_items_apart(save):
    splits = {"train": TONE, "test": FACTS}
    whole = {split: [{"id": n, "votes": signed(votes[n])} for n in ITEMS] for split, votes in splits.items()}
    assert alpha(agreement.read(save(json.dumps(whole), "set.json"))) == expected(TONE + FACTS)


def test_files_without_names_keep_their_items_apart(folder):
    def file(votes):
        return json.dumps([{"id": n, "text": f"Story {n}", "judged": {"votes": votes[n]}} for n in ITEMS])

    study = agreement.read(folder({"bart.json": file(TONE), "t5.json": file(FACTS)}))
    assert alpha(study) == expected(TONE + FACTS)


def test_not_applicable_with_a_reason_is_missing(save):
    records = [{"annotations": {"tone": [*TONE[n], f"N/A (reason {n})"]}} for n in ITEMS]
    assert alpha(agreement.read(save(json.dumps(records), "set.json"))) == expected(TONE)


@pytest.mark.parametrize(("shape", "is_doubtful"), [("by id", True), ("under a key", False), ("names apart", False)])
def test_a_list_that_could_be_one_answer_gets_a_warning(save, shape, is_doubtful):
    study = agreement.read(save(json.dumps((UNNAMED | NAMED)[shape]), "set.json"), question="tone")
    assert any("one person's answer" in warning for warning in study.warnings) == is_doubtful


def test_other_lists_of_records_are_named(save):
    study = agreement.read(save(json.dumps(UNNAMED["under a key"]), "set.json"), question="tone")
    assert any("under “annotations” were not read" in note for note in study.notes)


@pytest.mark.parametrize(
    "fields",
    [
        lambda n: {"tokens": ["a", "b", "c"][: 2 + n % 2], "annotations": {"case": [1, 1, 0][: 2 + n % 2]}},
        lambda n: {"annotations": {"entities": ["O", "O", "B-PER"]}},
        lambda n: {"annotations": {"topics": ["sport", "money"]}},
        lambda n: {"annotations": {"label_counts": TONE[n]}},
        lambda n: {"annotations": {"annotator_1": TONE[n], "annotator_2": FACTS[n]}},
        lambda n: {"annotations": [{"label": "PER", "start": at, "end": at + 2} for at in (0, 5)]},
        lambda n: {"ratings": [{"aspect": name, "stars": 3} for name in ("food", "service")]},
        lambda n: {"annotator": "ana", "ratings": objects(n)},
        lambda n: {"annotations": signed(TONE[n]), "model": {"scores": FACTS[n]}},
        lambda n: {"meta": {"size": [5, 5]}},
    ],
)
def test_other_lists_are_not_taken_for_votes(save, fields):
    path = save(json.dumps([{"id": n, **fields(n)} for n in ITEMS]), "set.json")
    try:
        annotators = set(agreement.ledger(path)["annotator"])
    except agreement.InputError:
        annotators = set()
    assert "rating 1" not in annotators


def test_a_stray_record_is_refused(save):
    with pytest.raises(agreement.InputError, match="not shaped as"):
        agreement.read(save(json.dumps([*(scored(n % 24) for n in range(120)), 7]), "set.json"), question="tone")
