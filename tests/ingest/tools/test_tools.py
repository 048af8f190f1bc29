"""Each tool's traps, on small synthetic files shaped as its documentation says."""

import json

from helpers import ratings_of
from writers import csv, lines

import agreement


def choice(label):
    return [{"from_name": "topic", "type": "choices", "value": {"choices": [label]}}]


def test_label_studio_counts_only_submitted_work(save):
    task = {
        "id": 1,
        "data": {"text": "Hello"},
        "annotations": [
            {"completed_by": 1, "result": choice("new"), "updated_at": "2024-02-01T00:00:00Z", "lead_time": 4.5},
            {"completed_by": 1, "result": choice("old"), "updated_at": "2024-01-01T00:00:00Z"},
            {"completed_by": 2, "result": choice("true"), "ground_truth": True},
            {"completed_by": 3, "result": choice("skip"), "was_cancelled": True},
        ],
        "drafts": [{"user": 4, "result": choice("draft")}],
        "predictions": [{"model_version": "v1", "result": choice("guess")}],
    }
    path = save(json.dumps([task]))
    study, ledger = agreement.read(path), agreement.ledger(path).set_index("answer")
    assert ratings_of(study) == [("1", "1", "new"), ("1", "2", "true")]
    assert dict(study.excluded) == {"draft": 1, "model_prediction": 1, "repeat": 1, "skipped": 1}
    assert list(study.gold) == ["true"]
    assert (ledger.loc["guess", "annotator"], ledger.loc["new", "seconds"]) == ("v1", "4.5")


def test_spans_and_boxes_are_kept_beside_choices(save):
    marks = [
        {"from_name": "names", "value": {"start": 0, "end": 5, "labels": ["Person"]}},
        {
            "from_name": "cars",
            "original_width": 200,
            "original_height": 50,
            "value": {"x": 10, "y": 20, "width": 50, "height": 10, "rectanglelabels": ["Car"]},
        },
    ]
    path = save(
        json.dumps([{"id": 1, "data": {}, "annotations": [{"completed_by": 1, "result": marks + choice("x")}]}])
    )
    answers = agreement.ledger(path).set_index("question")["answer"]
    assert agreement.read(path).name == "topic"
    assert json.loads(answers["names"]) == [{"label": "Person", "start": 0, "end": 5}]
    assert json.loads(answers["cars"]) == [{"label": "Car", "x": 20, "y": 10, "width": 100, "height": 5}]


def test_label_studio_csv_mixes_shapes_and_lists_the_newest_first(save):
    rows = [
        (1, "a", 1, '{"choices": ["y", "x"]}', '[{"rating": 4}]', "2024-02-01T00:00:00Z"),
        (1, "a", 2, "z", '[{"rating": 1}]', "2024-01-01T00:00:00Z"),
        (1, "b", 3, "x", '[{"rating": 5}]', "2024-01-01T00:00:00Z"),
        (2, "", "", "", "", ""),
    ]
    names = ["id", "annotator", "annotation_id", "topic", "stars", "updated_at"]
    studies = agreement.read_questions(
        save(csv(dict(zip(names, row, strict=True)) | {"site": "north"} for row in rows))
    )
    assert {name: study.labels for name, study in studies.items()} == {"topic": ("x", "x|y"), "stars": ("4", "5")}


def test_mturk_rejections_short_rows_and_times(save):
    text = (
        "HITId,WorkerId,AssignmentStatus,SubmitTime,Input.key,Answer.tone,Approve,Reject\n"
        "h1,w1,Submitted,Sun Nov 01 01:10:00 PST 2020,k,later\n"
        "h2,w1,Approved,Sun Nov 01 01:50:00 PDT 2020,k,earlier\n"
        "h1,w2,Rejected,Sun Nov 01 01:10:00 PST 2020,k,x\n"
        "h1,w3,Submitted,Sun Nov 01 01:10:00 PST 2020,k,x,,too fast\n"
    )
    assert dict(agreement.read(save(text)).excluded) == {"rejected": 2}
    assert ratings_of(agreement.read(save(text), item="Input.key")) == [("k", "w1", "later")]


def test_mturk_with_several_items_in_a_hit(save):
    path = save("HITId,WorkerId,Input.text0,Input.text1,Answer.x0,Answer.x1\nh,w1,Hi,Bye,a,b\nh,w2,Hi,Bye,a,a\n")
    study = agreement.read(path)
    assert (study.name, list(study.items), list(study.content)) == ("x", ["h/0", "h/1"], ["Hi", "Bye"])
    assert list(agreement.read_questions(path, pool_grids=False)) == ["x: 0", "x: 1"]


def test_prodigy_binary_tasks(save):
    answers = [("a", "SPAM", "accept"), ("b", "SPAM", "reject"), ("c", "SPAM", "ignore"), ("a", "RUDE", "reject")]
    path = save(
        lines(
            {"_input_hash": 5, "label": label, "answer": answer, "_session_id": who} for who, label, answer in answers
        )
    )
    study = agreement.read(path, question="SPAM")
    assert (ratings_of(study), dict(study.excluded)) == ([("5", "a", "accept"), ("5", "b", "reject")], {"skipped": 1})


def test_doccano_blank_is_not_annotated_and_sets_are_split(folder):
    files = {
        "ana.csv": "id,text,label,Comments\n1,Hi,B#A,\n2,Yo,,\n",
        "bo.csv": "id,text,label,Comments\n1,Hi,A#B,\n2,Yo,A,\n",
    }
    study = agreement.read(folder(files))
    assert (study.labels, dict(study.excluded)) == (("A", "A|B"), {"blank": 1})


def test_argilla_rankings_keep_their_order(save):
    responses = {"best": [{"value": ["p", "q"], "user_id": "a"}, {"value": ["q", "p"], "user_id": "b"}]}
    assert agreement.read(save(json.dumps([{"id": 1, "fields": {}, "responses": responses}]))).labels == (
        "p > q",
        "q > p",
    )


def test_labelbox_skips_nested_answers_and_signed_addresses(save):
    nested = {"name": "kind", "checklist_answers": [{"name": "b"}, {"name": "a"}]}
    annotations = {"classifications": [{"name": "pet", "radio_answer": {"name": "dog", "classifications": [nested]}}]}
    labels = [
        {
            "label_details": {"created_by": who},
            "performance_details": {"skipped": who == "bo"},
            "annotations": annotations,
        }
        for who in ("ana", "bo")
    ]
    row = {"id": "r", "row_data": "https://example.com/a.jpg?signature=secret"}
    path = save(lines([{"data_row": row, "projects": {"p": {"labels": labels}}}]))
    study = agreement.read(path, question="pet > dog > kind")
    assert (ratings_of(study), dict(study.excluded)) == ([("r", "ana", "a|b")], {"skipped": 1})
    assert "secret" not in agreement.ledger(path).to_csv()


def test_appen_leaves_out_tainted_rows_tests_and_addresses(save):
    path = save(
        "_unit_id,_worker_id,_tainted,_golden,_ip,tone,tone_gold\n"
        '1,a,false,false,192.0.2.1,"y\nx",\n1,b,false,false,192.0.2.1,x,\n'
        "1,c,true,false,192.0.2.1,x,\n2,a,false,true,192.0.2.1,x,x\n"
    )
    study = agreement.read(path)
    assert (study.labels, dict(study.excluded)) == (("x", "x|y"), {"control_task": 1, "tainted": 1})
    assert list(agreement.read(path, keep_control_tasks=True).gold) == ["", "x"]
    assert "192.0.2.1" not in agreement.ledger(path).to_csv()


def test_zooniverse_tasks_belong_to_their_workflow(save):
    annotations = json.dumps([{"task": "T0", "value": "x"}])
    rows = [{"user_name": "a", "subject_ids": 1, "workflow_id": flow, "annotations": annotations} for flow in (1, 2)]
    assert list(agreement.read_questions(save(csv(rows)))) == ["workflow 1: T0", "workflow 2: T0"]


def test_naming_columns_of_a_tools_export_warns_that_its_rules_are_off(save):
    path = save("HITId,WorkerId,AssignmentStatus,Answer.x\nh,a,Rejected,p\nh,b,Approved,q\n")
    study = agreement.read(path, item="HITId", annotator="WorkerId", label="Answer.x")
    assert study.n_ratings == 2
    assert "read as a plain table" in study.warnings[0]


def test_a_tools_headers_may_be_respelled_and_its_cells_hold_other_separators(save):
    rows = "".join(f'"h","{who}","BatchId:1;Template:2;","x"\n' for who in "abcdefgh")
    study = agreement.read(save('"hit id","Worker Id","RequesterAnnotation","ANSWER.tone","Approve","Reject"\n' + rows))
    assert (study.name, study.n_ratings) == ("tone", 8)
