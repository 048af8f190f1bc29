"""No tool's answer is dropped or measured as something else. F1 is twice the matches over all the marks."""

import json

import pytest
from helpers import ratings_of
from outcomes import as_json, figure, measured, statuses, unmeasured, warned
from writers import csv, lines

import agreement

SIDES = {"top": 0, "left": 0, "width": 9, "height": 9}
CORNER = {"x": 0, "y": 0, "width": 9, "height": 9}
CAR = {"name": "car", "bounding_box": SIDES}


def cell(value):
    return value if isinstance(value, str) else json.dumps(value)


# Each takes rows of (item, annotator, value).
FREE_FORM = {
    "mturk": lambda rows: csv({"HITId": item, "WorkerId": who, "Answer.q": cell(value)} for item, who, value in rows),
    "toloka": lambda rows: csv(
        {"INPUT:n": item, "ASSIGNMENT:worker_id": who, "OUTPUT:q": cell(value)} for item, who, value in rows
    ),
    "appen": lambda rows: csv({"_unit_id": item, "_worker_id": who, "q": cell(value)} for item, who, value in rows),
    "argilla": lambda rows: lines(
        {"id": item, "fields": {}, "responses": {"q": [{"user_id": who, "value": value}]}} for item, who, value in rows
    ),
    "sagemaker": lambda rows: lines(
        {"datasetObjectId": item, "annotations": [{"workerId": who, "annotationData": {"content": cell({"q": value})}}]}
        for item, who, value in rows
    ),
}


def zooniverse(rows):
    return csv(
        {"subject_ids": item, "user_name": who, "annotations": cell([{"task": "q", "value": value}])}
        for item, who, value in rows
    )


@pytest.mark.parametrize("write", [*FREE_FORM.values(), zooniverse], ids=[*FREE_FORM, "zooniverse"])
def test_an_unknown_shape_is_no_label(write, save):
    path = save(write([(1, "a", [{"novel": 1}]), (1, "b", [{"novel": 2}])]))
    assert (measured(path), unmeasured(path)) == ({}, {"q": ("unrecognised values", 2)})


@pytest.mark.parametrize("write", [*FREE_FORM.values(), zooniverse], ids=[*FREE_FORM, "zooniverse"])
def test_one_unknown_shape_among_sets_is_neither_a_set_nor_an_empty_one(write, save):
    path = save(write([(1, "a", ["x", "y"]), (1, "b", ["x"]), (1, "c", [{"novel": 1}])]))
    study = agreement.read(path)
    assert ratings_of(study) == [("1", "a", "x|y"), ("1", "b", "x")]
    assert (warned(study, "unrecognised values (1)"), statuses(path)["not_measured"]) == (True, 1)


@pytest.mark.parametrize("write", FREE_FORM.values(), ids=FREE_FORM)
@pytest.mark.parametrize("lists", [("pq", "qp", "rs", "rs"), ("yny", "nyy", "yyn", "yyy")], ids=["orders", "repeats"])
def test_an_ordered_list_is_no_set(lists, write, save):
    path = save(write([(1 + at // 2, "ab"[at % 2], list(own)) for at, own in enumerate(lists)]))
    if lists[0] == "pq":
        study = agreement.read(path)
        assert (study.labels, warned(study, "read as rankings")) == (("p > q", "q > p", "r > s"), True)
    else:
        assert (measured(path), unmeasured(path)) == ({}, {"q": ("ordered lists", 4)})


def test_a_polygon_among_boxes_in_crowd_forms_zooniverse_and_prodigy(save):
    def both(box, polygon):
        return [(1, "a", [box, polygon]), (1, "b", [box])]

    forms = [(item, who, {"boundingBoxes": marks}) for item, who, marks in both(SIDES, {"vertices": []})]
    prodigy = lines(
        {"_input_hash": item, "_annotator_id": who, "answer": "accept", "_view_id": "image_manual", "spans": marks}
        for item, who, marks in both(CORNER, {"points": []})
    )
    for text in (FREE_FORM["sagemaker"](forms), zooniverse(both(CORNER, {"points": []})), prodigy):
        study = agreement.read(save(text))
        assert (figure(study), warned(study, "regions (1)")) == (1, True)


def test_a_crowd_forms_mask_is_named(save):
    path = save(FREE_FORM["sagemaker"]([(1, who, {"labeledImage": {"pngImageData": "AAAA"}}) for who in "ab"]))
    assert unmeasured(path) == {"q.labeledImage": ("regions", 2)}


def test_zooniverse_frames_dropdowns_and_follow_ups(save):
    frames = zooniverse([(1, "a", [CORNER | {"frame": 0}]), (1, "b", [CORNER | {"frame": 1}])])
    assert figure(agreement.read(save(frames))) == 0
    dates = zooniverse([(1, "a", [{"value": 1}, {"value": 2}]), (1, "b", [{"value": 2}, {"value": 1}])])
    assert agreement.read(save(dates)).labels == ("1 > 2", "2 > 1")
    survey = zooniverse([(1, who, [{"choice": "DEER", "answers": {"HOWMANY": "2"}}]) for who in "ab"])
    assert unmeasured(save(survey)) == {"q > HOWMANY": ("attributes", 2)}


@pytest.mark.parametrize(
    ("view", "key", "values", "kind"),
    [
        ("relations", "relations", [[{"head": 0, "child": 1, "label": "x"}]] * 2, "relations"),
        ("text_input", "user_input", ["Hi", "Yo"], "free text"),
        ("blocks", "slider", [3, 4], "unrecognised values"),
    ],
)
def test_prodigy_accepting_other_work_is_no_rating(view, key, values, kind, save):
    path = save(
        lines(
            {"_input_hash": 1, "_annotator_id": who, "answer": "accept", "_view_id": view, key: value}
            for who, value in zip("ab", values, strict=True)
        )
    )
    assert (measured(path), unmeasured(path)) == ({}, {key: (kind, 2)})


def labelbox(*annotations, people="ab", row="r"):
    labels = [
        {"label_details": {"created_by": who}, "annotations": own} for who, own in zip(people, annotations, strict=True)
    ]
    return lines([{"data_row": {"id": row, "external_id": "a.pdf"}, "projects": {"p": {"labels": labels}}}])


def on(*pages):
    return {"objects": [CAR | {"page_number": page} for page in pages]}


def test_labelbox_pages(save, folder):
    assert figure(agreement.read(save(labelbox(on(1, 2), on(2, 3))))) == 2 * 1 / 4
    assert figure(agreement.read(save(labelbox(on(1, 2), {})))) == 0
    assert list(agreement.read(save(labelbox(on(1), on(1)))).items) == ["r"]
    copies = {"a.ndjson": labelbox(on(1), people="a"), "b.ndjson": labelbox(on(1, 2), people="b", row="s")}
    assert figure(agreement.read(folder(copies))) == pytest.approx(2 * 1 / 3)


def test_labelbox_polygon_among_boxes(save):
    study = agreement.read(save(labelbox({"objects": [CAR, {"name": "car", "polygon": []}]}, {"objects": [CAR]})))
    assert (figure(study), warned(study, "regions (1)")) == (1, True)


TINT = {"name": "tint", "radio_answer": {"name": "red"}}


@pytest.mark.parametrize(
    ("annotations", "name", "kind"),
    [
        (
            {"objects": [CAR | {"classifications": [{"name": "plate", "text_answer": {"content": "X"}}]}]},
            "plate",
            "attributes",
        ),
        ({"frames": {"1": {"objects": {"f": CAR}}}, "segments": {"f": [[1, 1]]}}, "frames", "marks on frames"),
        ({"frames": {"1": {"classifications": [TINT]}}}, "tint", "marks on frames"),
        ({"relationships": [{"name": "tows"}]}, "relationships", "relations"),
        ({"objects": [{"name": "best", "ranked_messages": {}}]}, "objects", "ordered lists"),
        ({"classifications": [{"name": "tint", "novel_answer": 1}]}, "tint", "unrecognised values"),
        ({"groups": {"Axial": {"url": "https://example.com/?secret"}}}, "groups", "unrecognised values"),
    ],
)
def test_labelbox_names_the_rest(annotations, name, kind, save):
    path = save(labelbox(annotations, annotations))
    assert unmeasured(path) == {name: (kind, 2)}
    assert "secret" not in agreement.ledger(path).to_csv()


def test_labelbox_messages_are_items(save):
    def said(*labels):
        answers = enumerate({"conversational_radio_answer": {"name": label}} for label in labels)
        return {"classifications": [{"name": "tone", "message_id": str(at), **answer} for at, answer in answers]}

    study = agreement.read(save(labelbox(said("x", "y"), said("y", "x"))))
    assert ratings_of(study) == [("r/0", "a", "x"), ("r/0", "b", "y"), ("r/1", "a", "y"), ("r/1", "b", "x")]


def potato(folder, **states):
    return folder(
        {
            f"{who}/user_state.json": json.dumps({"user_id": who, "instance_id_to_label_to_value": {}, **state})
            for who, state in states.items()
        }
    )


def labels(**items):
    pairs = {item: [[{"schema": "q", "name": key}, value] for key, value in own.items()] for item, own in items.items()}
    return {"instance_id_to_label_to_value": pairs}


def spans(**items):
    marks = {
        item: [[{"schema": "ner", "name": "x", "start": 0, "end": 3, **more}, "x"] for more in own]
        for item, own in items.items()
    }
    return {"instance_id_to_span_to_value": marks}


def test_potato_free_response_is_no_option(folder):
    path = potato(folder, a=labels(t={"x": "x", "free_response": "Hm"}), b=labels(t={"y": "y", "free_response": "So"}))
    assert ratings_of(agreement.read(path)) == [("t", "a", "x"), ("t", "b", "y")]
    assert unmeasured(path) == {"q: free_response": ("free text", 2)}


def test_potato_options_may_hold_their_names_or_their_keys(folder):
    path = potato(folder, a=labels(t={"x": "x"}, u={"y": "y"}), b=labels(t={"x": "1"}, u={"y": "2"}))
    assert ratings_of(agreement.read(path)) == [("t", "a", "x"), ("t", "b", "x"), ("u", "a", "y"), ("u", "b", "y")]


@pytest.mark.parametrize(
    ("key", "values", "kind"),
    [("_data", ['[{"x": 1}]', '[{"x": 2}]'], "unrecognised values")],
)
def test_potato_widgets(key, values, kind, folder):
    path = potato(folder, a=labels(t={key: values[0]}), b=labels(t={key: values[1]}))
    assert (measured(path), unmeasured(path)) == ({}, {"q": (kind, 2)})


def test_potato_spans(folder):
    """One match; a span on a text that the other passed; and spans on different fields."""
    passed = {"instance_id_ordering": ["t", "u", "v", "unseen"], "current_instance_index": 3}
    ana = spans(t=[{}], u=[{}], v=[{"target_field": "title"}], unseen=[{}])
    path = potato(folder, a=ana, b=spans(t=[{}], v=[{"target_field": "body"}]) | passed)
    assert figure(agreement.read(path), "span_f1_exact") == pytest.approx(2 * 1 / 5)


def doccano(folder, **members):
    return folder({f"{who}.jsonl": lines([{"id": 1, "Comments": [], **own}]) for who, own in members.items()})


def test_doccano_boxes(folder):
    near, far = CORNER | {"label": "car"}, CORNER | {"label": "car", "x": 50}
    path = doccano(folder, a={"filename": "a.jpg", "bbox": [near, far]}, b={"filename": "a.jpg", "bbox": [near]})
    assert figure(agreement.read(path)) == pytest.approx(2 * 1 / 3)


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"filename": "a.jpg", "segmentation": [{"points": [0, 0, 9, 0, 9, 9], "label": "x"}]}, {}),
        ({"text": "Hi", "entities": [[0, 2, "x"]], "relations": [{"from_id": 1}]}, {"relations": ("relations", 2)}),
    ],
)
def test_doccano_outlines_and_relations(own, expected, folder):
    assert unmeasured(doccano(folder, a=own, b=own)) == expected


def argilla(save, *responses):
    given = [{"user_id": who, **own} for who, own in zip("abc", responses, strict=False)]
    return as_json(save, [{"id": 1, "fields": {}, "responses": {"q": given}}])


def test_argilla_warns_where_drafts_are_not_marked(save):
    assert warned(agreement.read(argilla(save, {"value": "x"}, {"value": "y"})), "to_list(flatten=True)")
    marked = argilla(save, *({"value": label, "status": "submitted"} for label in "xy"))
    assert not warned(agreement.read(marked), "drafts")


def test_potato_rankings(folder):
    path = potato(folder, a=labels(t={"rank_order": "p,q"}), b=labels(t={"rank_order": "q,p"}))
    assert figure(agreement.read(path), "kendall_tau") == -1


def test_argilla_rankings_are_never_sets(save):
    ranks = [
        {"value": [{"value": "p", "rank": rank}, {"value": "q", "rank": 2}, {"value": "r", "rank": 1}]}
        for rank in (1, 3)
    ]
    assert agreement.read(argilla(save, *ranks)).labels == ("p = r > q", "r > q > p")
    beside_a_draft = argilla(save, {"value": ["p", "q"]}, {"value": ["q", "p"]}, {"value": ["p"], "status": "draft"})
    assert agreement.read(beside_a_draft).labels == ("p > q", "q > p")
