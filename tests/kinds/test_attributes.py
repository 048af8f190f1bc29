"""What is said about a region is a question of its own, on the regions that match."""

import json

import numpy as np
import pytest
from outcomes import figure, measured, warned
from sklearn.metrics import cohen_kappa_score

import agreement

PLACES = {
    "boxes": lambda at, shift: {"x": 20 * at + shift, "y": 5, "width": 10, "height": 10},
    "masks": lambda at, shift: {"points": [[20 * at + shift, 0], [20 * at + 15, 0], [20 * at + 15, 20]]},
    "segments": lambda at, shift: {"start": 20.5 * at + shift, "end": 20.5 * at + 10, "channel": 0},
    "spans": lambda at, shift: {"start": 20 * at + shift, "end": 20 * at + 9},
}


def export(kind, items, **flags):
    """From each item's people, each a dict from a region's slot to its severity."""

    def results(own, shift):
        for at, severity in own.items():
            place = PLACES[kind](at, shift)
            yield {"id": f"r{at}", "from_name": "thing", "value": place | {"labels": ["dent"]}}
            if severity:
                yield {"id": f"r{at}", "from_name": "severity", "value": place | {"rating": int(severity)}}

    tasks = [
        {
            "id": number,
            "data": {"text": f"Item {number}" + " word" * 30},
            "annotations": [
                {"completed_by": at + 1, "result": list(results(own, at)), **flags} for at, own in enumerate(people)
            ],
        }
        for number, people in enumerate(items, 1)
    ]
    return json.dumps(tasks)


@pytest.mark.parametrize("kind", PLACES)
def test_it_is_measured_on_the_matches_with_the_rest_counted(kind, save):
    rng = np.random.default_rng(0)
    items = [[{int(at): rng.integers(1, 4) for at in rng.permutation(4)[:3]} for _ in range(2)] for _ in range(20)]
    pairs = [(one[at], other[at]) for one, other in items for at in one.keys() & other.keys()]
    unmatched = sum(len(one.keys() ^ other.keys()) for one, other in items)
    path = save(export(kind, items), "a.json")
    study = agreement.read(path, question="severity", scale="ordinal")
    assert figure(study, "cohen_kappa_quadratic") == pytest.approx(
        cohen_kappa_score(*np.transpose(pairs), weights="quadratic")
    )
    assert (study.n_items, study.excluded) == (len(pairs), {"unmatched_region": unmatched})
    assert warned(study, f"one person alone: {unmatched}")
    assert (agreement.read(path).scale, study.content[0][:6]) == (kind, "Item 1")


def test_a_region_that_two_of_three_marked_counts_and_a_blank_does_not(save):
    study = agreement.read(
        save(export("boxes", [[{0: 1, 1: 2}, {0: 1, 1: None}, {1: 3, 2: 3}]]), "a.json"), question="severity"
    )
    assert study.to_frame().groupby("item")["label"].agg("".join).tolist() == ["11", "23"]
    assert study.excluded == {"blank": 1, "unmatched_region": 1}


def test_nobody_has_two_marks_in_one_region(folder):
    def file(*lefts):
        boxes = "".join(
            f'<box label="x" xtl="{one}" ytl="0" xbr="{one + 30}" ybr="9"><attribute name="n">{one}</attribute></box>'
            for one in lefts
        )
        return f'<annotations><image name="a">{boxes}</image></annotations>'

    study = agreement.read(folder({"a.xml": file(0, 16), "b.xml": file(5), "c.xml": file(12)}), question="n")
    assert sorted(study.to_frame().groupby("item")["label"].agg(" ".join)) == ["0 5", "16 12"]


def test_a_flag_that_is_not_ticked_is_an_answer(folder):
    def file(*flags):
        images = (
            f'<image name="{at}"><box label="x" xtl="0" ytl="0" xbr="9" ybr="9" occluded="{one}"/></image>'
            for at, one in enumerate(flags)
        )
        return f"<annotations>{''.join(images)}</annotations>"

    first, second = [1, 0, 0, 1, 0], [1, 1, 0, 0, 0]
    study = measured(folder({"a.xml": file(*first), "b.xml": file(*second)}))["occluded"]
    assert figure(study, "cohen_kappa") == pytest.approx(cohen_kappa_score(first, second))
    assert list(measured(folder({"a.xml": file(0), "b.xml": file(0)}, "none"))) == ["boxes"]


def test_regions_of_one_image_are_resampled_together(save):
    def width(copies):
        items = [
            [dict.fromkeys(range(copies), 1 + (n % 2 if at else n % 6 < 4 and n % 2)) for at in range(2)]
            for n in range(48)
        ]
        estimate = agreement.cohen_kappa(agreement.read(save(export("boxes", items), "a.json"), question="severity"))
        return estimate.high - estimate.low

    assert width(4) == pytest.approx(width(1), abs=0.04)


def test_gold_and_a_project(save, tmp_path):
    path = save(export("boxes", [[{0: 1, 1: 2}, {0: 1, 1: 3}]]), "a.json")
    gold = save(export("boxes", [[{0: 1, 1: 3}]]), "right.json")
    study = agreement.read(path, question="severity", gold=gold)
    assert agreement.against_gold(study).per_annotator["accuracy"].to_dict() == {"1": 0.5, "2": 1}
    project = agreement.open_project("Dents", tmp_path / "work.sqlite")
    project.add(path, date="2025-01-06")
    assert project.study(question="severity").to_frame().equals(study.to_frame())
