"""Label Studio's regions, images, reviews and pages. F1 is twice the matches over all the marks."""

import json

import pytest
from helpers import ratings_of
from outcomes import as_json, figure, measured, statuses, unmeasured, warned
from writers import csv

import agreement

PLACE = {"x": 5, "y": 5, "width": 20, "height": 20}
BOX = PLACE | {"rectanglelabels": ["car"]}


def result(name, value, **more):
    return {"from_name": name, "value": value, **more}


def choice(label, **more):
    return result("pet", {"choices": [label]}, **more)


def task(*results, number=1, data=None, **more):
    annotations = [{"completed_by": who, "result": own} for who, own in zip("abcd", results, strict=False)]
    return {"id": number, "data": data or {}, "annotations": annotations, **more}


def flat(save, form, *annotations):
    records = [
        {"id": 1, "annotator": who, "annotation_id": who, "lead_time": 1, **own}
        for who, own in zip("abcd", annotations, strict=False)
    ]
    if form == "json":
        return as_json(save, records)
    cells = [{key: one if isinstance(one, str) else json.dumps(one) for key, one in row.items()} for row in records]
    return save(csv(cells))


ATTRIBUTES = [{"rating": 2}, {"number": 7}, {"choices": ["p", "q"]}, {"taxonomy": [["p", "q"]]}, {"text": ["p", "q"]}]


@pytest.mark.parametrize("attribute", ATTRIBUTES, ids=lambda one: next(iter(one)))
@pytest.mark.parametrize("place", [PLACE, {}], ids=["with its place", "by id alone"])
def test_what_is_said_of_a_region_is_no_region(attribute, place, save):
    results = [result("car", BOX, id="r"), result("harm", place | attribute, id="r")]
    path = as_json(save, [task(results, results)])
    is_a_label = not {"text", "datetime"} & attribute.keys()
    assert (list(measured(path)), unmeasured(path)) == (
        (["car", "harm"], {}) if is_a_label else (["car"], {"harm": ("attributes", 2)})
    )
    assert agreement.read(path).scale == "boxes"
    assert list(measured(path, scale="boxes")) == ["car"]


def test_a_taxonomy_that_labels_spans_is_measured(save):
    results = [result("names", {"start": 0, "end": 2, "taxonomy": [["p", "q"]]}, id="r")]
    assert figure(agreement.read(as_json(save, [task(results, results)])), "span_f1_exact") == 1


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize("attribute", ATTRIBUTES, ids=lambda one: next(iter(one)))
def test_flat_attributes_are_known_by_their_place(attribute, form, save):
    path = flat(save, form, *({"car": [BOX | {"x": x}], "harm": [PLACE | {"x": x} | attribute]} for x in (5, 6)))
    assert measured(path)["car"].scale == "boxes"
    assert unmeasured(path)["harm"][0] == "attributes" if unmeasured(path) else measured(path)["harm"].n_ratings == 2


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize(
    "answers", [(["cat", "dog"], ["dog", "cat"]), ([{"rating": 1}, {"rating": 2}], [{"rating": 2}, {"rating": 1}])]
)
def test_flat_answers_on_several_images_are_no_set(answers, form, save):
    path = flat(save, form, *({"pet": one} for one in answers))
    assert (measured(path), unmeasured(path)) == ({}, {"pet": ("unplaced answers", 4)})


def test_flat_boxes_on_several_images_are_not_pooled(save):
    path = flat(save, "json", *[{"images": ["a.jpg", "b.jpg"], "car": [BOX]}] * 2)
    assert (measured(path), unmeasured(path)) == ({}, {"car": ("unplaced answers", 2)})


def test_each_image_is_an_item(save):
    whole = result("scene", {"choices": ["home"]})
    first = [choice("cat", item_index=0), choice("dog", item_index=1), whole]
    path = as_json(save, [task(first, [choice("cat", item_index=1), whole], data={"images": ["a.jpg", "b.jpg"]})])
    studies = measured(path)
    assert ratings_of(studies["pet"]) == [("1/0", "a", "cat"), ("1/1", "a", "dog"), ("1/1", "b", "cat")]
    assert (list(studies["pet"].metadata["images"]), list(studies["scene"].items)) == (["a.jpg", "b.jpg"], ["1"])


def test_a_task_of_one_image_keeps_its_id(save):
    path = as_json(save, [task(*[[choice("cat", item_index=0)]] * 2, data={"images": ["a.jpg"]})])
    assert list(agreement.read(path).items) == ["1"]


def test_boxes_on_different_images_do_not_match(save):
    on = [result("car", BOX, item_index=index) for index in range(3)]
    data = {"images": ["a.jpg", "b.jpg", "c.jpg"]}
    path = as_json(save, [task(on[:2], on[1:], data=data), task(on[:1], [], number=2, data=data)])
    assert figure(agreement.read(path)) == pytest.approx(2 * 1 / 5)


def test_a_polygon_among_boxes(save):
    polygon = result("car", {"points": [[0, 0], [1, 1], [0, 1]], "labels": ["car"]})
    tasks = [task([result("car", BOX), polygon], [result("car", BOX)])]
    tasks[0]["annotations"][0]["ground_truth"] = True
    path = as_json(save, tasks)
    assert (figure(agreement.read(path)), unmeasured(path)) == (1, {"car (regions)": ("regions", 1)})
    assert warned(agreement.read(path), "regions (1)")
    assert statuses(path) == {"used": 2, "not_measured": 1}


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        (result("q", {"start": 1, "end": 1, "instant": True, "timeserieslabels": ["x"]}), "regions"),
        (result("q", {"start": 0, "end": 1, "startOffset": 2, "endOffset": 5, "paragraphlabels": ["x"]}), "regions"),
        (result("q", {"x": 1, "y": 1, "width": 2, "keypointlabels": ["x"]}), "regions"),
        (result("q", {"sequence": [PLACE], "labels": ["x"]}), "regions"),
        (result("q", PLACE | {"pageIndex": 2, "ocrlabels": ["x"]}), "regions"),
        (result("q", {"ranker": {"good": ["b"], "bad": ["a"]}}), "ordered lists"),
        (result("q", {"novel": 1}), "unrecognised values"),
        ({"type": "relation", "from_id": "r", "to_id": "s"}, "relations"),
    ],
)
def test_other_results_are_named(given, kind, save):
    path = as_json(save, [task([given], [given])])
    assert (measured(path), list(unmeasured(path).values())) == ({}, [(kind, 2)])


def test_pairwise_is_a_choice(save):
    path = as_json(save, [task(*([result("best", {"selected": side})] for side in ("left", "right")))])
    assert agreement.read(path).labels == ("left", "right")


@pytest.mark.parametrize(
    ("review", "counts"),
    [
        ({"last_action": "rejected"}, False),
        ({"reviews": [{"accepted": False}]}, False),
        (
            {"reviews": [{"accepted": False, "created_at": "2024-02"}, {"accepted": True, "created_at": "2024-01"}]},
            False,
        ),
        ({"reviews": [{"accepted": False}, {"accepted": True}]}, True),
        ({"reviews": [{"accepted": False}], "last_action": "updated"}, True),
    ],
)
def test_rejected_work_is_left_out(review, counts, save):
    tasks = [task([choice("cat")], [choice("cat")], [choice("dog")])]
    tasks[0]["annotations"][2] |= review
    assert dict(agreement.read(as_json(save, tasks)).excluded) == ({} if counts else {"rejected": 1})


def test_bare_ids_are_in_the_ledger(save):
    path = as_json(save, [task([choice("cat")], [choice("dog")], predictions=[7, 8], drafts=[9])])
    assert statuses(path) == {"used": 2, "model_prediction": 2, "draft": 1}


@pytest.mark.parametrize(("key", "total"), [("tasks", "total"), ("results", "count")])
def test_pages_of_the_api(key, total, folder, save):
    tasks = [task([choice("cat")], [choice("dog")], number=n, data={"text": f"Text {n}"}) for n in range(4)]
    pages = [{total: 4, key: own} for own in (tasks[:2], tasks[2:], [])]
    expected = [(str(n), *given) for n in range(4) for given in (("a", "cat"), ("b", "dog"))]
    for path in (folder({f"page{n}.json": json.dumps(page) for n, page in enumerate(pages)}), as_json(save, pages)):
        study = agreement.read(path)
        assert (ratings_of(study), warned(study, "other pages")) == (expected, False)
    assert warned(agreement.read(as_json(save, pages[0])), "2 of the project's 4 tasks")
