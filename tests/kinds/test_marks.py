"""Spans and boxes."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from helpers import SHARED, needs_shared, shared_entries, synthetic_spans
from sklearn.metrics import cohen_kappa_score

import agreement
from agreement.review.disagreements import Disagreements

HEADER = "item,annotator,label,start,end\n"


def values_of(study):
    return {name: one.value for name, one in agreement.summarize(study, resamples=100).coefficients.items()}


def coco(boxes):
    """From each image's boxes, as left, top, width, height and label."""
    labels = sorted({box[4] for own in boxes for box in own}, reverse=len(boxes[0]) % 2)
    return json.dumps(
        {
            "images": [{"id": 9 - number, "file_name": f"{number}.jpg"} for number in range(len(boxes))],
            "categories": [{"id": number, "name": name} for number, name in enumerate(labels)],
            "annotations": [
                {"image_id": 9 - number, "category_id": labels.index(box[4]), "bbox": box[:4]}
                for number, own in enumerate(boxes)
                for box in own
            ],
        }
    )


@needs_shared
def test_acl_terms():
    (entry,) = (one for one in shared_entries("reference") if one["scale"] == "spans")
    study = agreement.read(SHARED / "reference" / entry["file"], texts=SHARED / "reference" / entry["text_file"])
    found = values_of(study) | {"per_class_span_f1": agreement.per_class(study)["value"].to_dict()}
    for name, expected in entry["values"].items():
        assert found[name] == pytest.approx(expected["value"], abs=1e-9), name


def test_each_kind_of_difference(command, save):
    rows = "1,a,x,0,3\n1,b,x,0,3\n1,a,x,4,9\n1,b,x,4,7\n1,a,x,10,12\n1,b,y,10,12\n1,a,y,20,22\n2,a,x,0,1\n2,b,,,\n"
    (report,) = json.loads(command("report", save(HEADER + rows), "--format", "json")[1])["questions"]
    assert report["differences"] == {"missed": 2, "boundary": 1, "label": 1}
    found = {name: one["value"] for name, one in report["coefficients"].items()}
    assert found == {"span_f1_exact": 2 / 8, "span_f1_overlap": 4 / 8, "span_f1_boundaries": 4 / 8}
    assert "needs the texts" in report["not_applicable"]["token_cohen_kappa"]


@pytest.mark.parametrize("seed", range(3))
def test_f1_pools_every_pair(seed):
    frame = synthetic_spans(seed)
    spans = {
        key: set(own[["start", "end", "label"]].dropna().itertuples(index=False))
        for key, own in frame.groupby(["item", "annotator"])
    }
    pairs = [(spans[one], spans[other]) for one, other in permutations(spans, 2) if one[0] == other[0]]
    expected = sum(len(one & other) for one, other in pairs) / sum(len(one) for one, _ in pairs)
    assert values_of(agreement.read(frame.sample(frac=1, random_state=0)))["span_f1_exact"] == pytest.approx(expected)


def test_intervals_resample_documents():
    """Ten spans that stand or fall together tell no more than one."""

    def width(copies):
        rows = [
            (item, person, "x", 4 * n, 4 * n + 1 + (person == "b" and item % 2))
            for item in range(40)
            for person in "ab"
            for n in range(copies)
        ]
        result = agreement.coefficient(
            agreement.read(pd.DataFrame(rows, columns=HEADER.strip().split(","))), "span_f1_exact"
        )
        return result.high - result.low

    assert width(10) == pytest.approx(width(1), abs=0.01)


@pytest.mark.parametrize("quotes", [True, False])
def test_offsets_stay_right_after_emoji(quotes, folder):
    text = "  😀😀 Ana met Bo 😀 in Oslo"

    def export(count):
        marks = [
            {
                "start": count(text[: text.index(word)]),
                "end": count(text[: text.index(word)] + word),
                "labels": ["name"],
            }
            | ({"text": word} if quotes else {})
            for word in ("Ana", "Oslo")
        ]
        annotation = {"completed_by": 1, "result": [{"from_name": "ner", "value": mark} for mark in marks]}
        return json.dumps([{"id": 1, "data": {"text": text}, "annotations": [annotation]}])

    study = agreement.read(
        folder({"a.json": export(len), "b.json": export(lambda part: len(part.encode("utf-16-le")) // 2)})
    )
    (answer,) = study.labels
    assert [study.content[0][start:end] for start, end, _ in json.loads(answer)] == ["Ana", "Oslo"]


def iou(one, other):
    cells = [
        {(x, y) for x in range(box[0], box[0] + box[2]) for y in range(box[1], box[1] + box[3])} for box in (one, other)
    ]
    return len(cells[0] & cells[1]) / len(cells[0] | cells[1])


@pytest.mark.parametrize("threshold", [0.2, 0.5])
@pytest.mark.parametrize("seed", range(3))
def test_box_matching_against_brute_force(seed, threshold, folder):
    rng = np.random.default_rng(seed)
    first, second = (
        [
            [
                (*rng.integers(0, 9, 2).tolist(), *rng.integers(11, 20, 2).tolist(), str(rng.choice(["cat", "dog"])))
                for _ in range(rng.integers(5))
            ]
            for _ in range(12)
        ]
        for _ in range(2)
    )
    matches, labelled = [], 0
    for one, other in zip(first, second, strict=True):
        ways = [
            [(a, b) for a, b in zip(one, order, strict=False) if b and iou(a, b) >= threshold]
            for order in set(permutations(other + [None] * len(one), len(one)))
        ]
        labelled += max(sum(a[4] == b[4] for a, b in way) for way in ways)
        matches += max(ways, key=lambda way: (len(way), sum(iou(*pair) for pair in way)))
    study = agreement.read(folder({"ana.json": coco(first), "bo.json": coco(second)}), iou=threshold)
    boxes, labels = sum(map(len, first + second)), [[box[4] for box in side] for side in zip(*matches, strict=True)]
    assert values_of(study) == pytest.approx(
        {
            "detection_f1": 2 * len(matches) / boxes,
            "box_f1": 2 * labelled / boxes,
            "mean_iou": np.mean([iou(*pair) for pair in matches]),
            "box_label_kappa": cohen_kappa_score(*labels),
        }
    )
    assert agreement.confusion_matrix(study, "ana", "bo").loc["(missed)"].sum() == sum(map(len, second)) - len(matches)


def test_gold_spans_give_precision_and_recall(save):
    rows = "1,gold,x,0,3\n1,gold,x,4,6\n1,a,x,0,3\n1,b,x,0,3\n1,b,x,4,6\n1,b,x,8,9\n1,b,x,10,11\n"
    gold = agreement.against_gold(agreement.read(save(HEADER + rows)))
    assert gold.per_annotator["accuracy"].tolist() == pytest.approx([2 / 3, 4 / 6])
    assert gold.per_class.loc["x", ["precision", "recall"]].tolist() == [3 / 5, 3 / 4]


@pytest.mark.parametrize(("floor", "status"), [(0.3, 0), (0.99, 1)])
def test_terms_bind_spans(floor, status, command, save):
    terms = f"format_version = 1\n[agreement]\nat_least = {floor}\n[classes]\nat_least = 0.2\n"
    terms += '[delivery]\nlabels = ["x", "y"]\n'
    export = save(synthetic_spans(0).to_csv(index=False))
    assert command("accept", export, "--terms", save(terms, "terms.toml"), "--format", "html")[0] == status


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("1,a,x,0,3\n1,b,x,5,5\n", "1 have no length"),
        ("1,a,x,0,3\n1,a,x,0,3\n1,b,x,0,3\n", "1 repeat another"),
        ("1,a,x,0,3\n1,b,x,0,3\n2,a,x,0,3\n", "taken not to have seen it"),
    ],
)
def test_doubtful_marks_are_counted(rows, said, save):
    assert said in " ".join(agreement.read(save(HEADER + rows)).warnings)


def test_marking_nothing_together_earns_no_credit(save):
    rows = "0,a,x,0,3\n0,b,x,4,6\n0,gold,x,8,9\n0,m,,,\n"
    rows += "".join(f"{item},{name},,,\n" for item in range(1, 40) for name in ("a", "b", "gold", "m"))
    study = agreement.read(save(HEADER + rows), models=["m"])
    assert agreement.per_annotator(study)["value"].tolist() == agreement.pairwise(study)["value"].tolist() * 2 == [0, 0]
    assert (agreement.against_gold(study).accuracy.value, agreement.judge(study, "m").agreement.value) == (0, 0)


def test_a_place_that_all_marked_differently_is_unresolved(save):
    rows = "1,a,x,0,7\n1,b,x,0,3\n1,c,x,4,7\n2,a,x,0,7\n2,b,x,0,7\n2,c,x,4,7\n2,c,x,10,12\n"
    assert agreement.consensus(agreement.read(save(HEADER + rows)))["label"].tolist() == ["", '[[0,7,"x"]]']


def test_differences_say_whose_they_are_and_name_nobody_to_an_annotator():
    rows = [("a", "ana", "P", 0, 4), ("a", "7", "P", 0, 4), ("a", "cy", "P", 9, 11)]
    frame = pd.DataFrame(rows, columns=["item", "annotator", "label", "start", "end"]).assign(text="Anna met Bo")
    item = Disagreements(agreement.read(frame)).details(0)
    assert item.differences[0] == "missed: “Anna” as P by annotator 7 and ana, not by cy"
    assert item.differences_for("ana")[0] == "missed: “Anna” as P by you and 1 other, not by 1 other"
