"""One synthetic study, written the way each tool and each person would write it.

A writer takes rows of (item, text, annotator, label) and gives files by name. The tools' shapes
follow their documentation.
"""

import io
import json
import zipfile
from collections import defaultdict
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd
import xlwt

LABELS = ["billing", "refund", "délai", 'it\'s, "other"']


def synthetic_rows(seed, items=14, people=("ana", "bo", "cy")):
    rng = np.random.default_rng(seed)
    rows = []
    for number in range(items):
        truth = rng.integers(len(LABELS))
        text = f'Message {number} from a customer;\nit runs, with "quotes", over two lines'
        for person in people:
            if rng.random() < 0.85 or number < 4:
                rows.append(
                    (f"{number + 7:03}", text, person, LABELS[truth if rng.random() < 0.7 else rng.integers(4)])
                )
    return rows


def _grouped(rows, position):
    groups = defaultdict(list)
    for row in rows:
        groups[row[position]].append(row)
    return groups


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def csv(records, **options):
    return pd.DataFrame(records).to_csv(index=False, **options)


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def workbook(sheets, engine="xlsxwriter"):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return book.getvalue()


def long(rows):
    return pd.DataFrame(rows, columns=["item", "text", "annotator", "label"])


def wide(rows):
    return long(rows).pivot(index=["item", "text"], columns="annotator", values="label").reset_index()


def per_person(rows):
    return {person: long(own).drop(columns="annotator") for person, own in _grouped(rows, 2).items()}


def _xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("ratings")
    for number, row in enumerate([long(rows).columns, *rows]):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(file)
    return {"ratings.xls": file.getvalue()}


TABLES = {
    "long csv": lambda rows: {"a.csv": csv(long(rows))},
    "wide tsv": lambda rows: {"a.tsv": csv(wide(rows), sep="\t")},
    "xlsx": lambda rows: {"a.xlsx": workbook({"one": wide(rows)})},
    "ods": lambda rows: {"a.ods": workbook({"one": long(rows)}, "odf")},
    "xls": _xls,
    "parquet": lambda rows: {"a.parquet": long(rows).to_parquet()},
    "json lines": lambda rows: {"a.jsonl": lines(long(rows).to_dict("records"))},
    **{
        f"json {orient}": lambda rows, orient=orient: {"a.json": long(rows).to_json(orient=orient)}
        for orient in ("records", "columns", "index", "split", "table")
    },
    "json with nested ratings": lambda rows: {
        "a.json": json.dumps(
            [
                {"id": item, "text": own[0][1], "votes": [{"worker": one[2], "answer": one[3]} for one in own]}
                for item, own in _grouped(rows, 0).items()
            ]
        )
    },
    "parquet with parallel lists": lambda rows: {
        "a.parquet": pd.DataFrame(
            {"id": item, "text": own[0][1], "annotators": [one[2] for one in own], "labels": [one[3] for one in own]}
            for item, own in _grouped(rows, 0).items()
        ).to_parquet()
    },
    "a file each": lambda rows: {f"{person}.csv": csv(own) for person, own in per_person(rows).items()},
    "a folder each": lambda rows: {f"{person}/labels.csv": csv(own) for person, own in per_person(rows).items()},
    "a sheet each": lambda rows: {"a.xlsx": workbook(per_person(rows))},
    "a zip": lambda rows: {"a.zip": zipped({f"x/{person}.csv": csv(own) for person, own in per_person(rows).items()})},
    "a file each, without ids": lambda rows: {
        f"{person}.csv": csv(own.drop(columns="item")[::-1]) for person, own in per_person(rows).items()
    },
    "a file each, numbered afresh": lambda rows: {
        f"{person}.csv": csv(own.sample(frac=1, random_state=len(person)).assign(item=range(1, len(own) + 1)))
        for person, own in per_person(rows).items()
    },
    "two batches": lambda rows: {
        "week1.csv": csv(long([row for row in rows if row[0] < "013"])),
        "week2.csv": csv(wide([row for row in rows if row[0] >= "013"])),
    },
    "batches within people": lambda rows: {
        f"{person}/week{week}.csv": csv(own[(own["item"] < "013") == week])
        for person, own in per_person(rows).items()
        for week in (0, 1)
    },
}


def label_studio(rows):
    def annotation(person, label):
        result = {"from_name": "topic", "type": "choices", "value": {"choices": [label]}}
        return {"completed_by": {"id": len(person), "email": person}, "result": [result]}

    tasks = [
        {"id": int(item), "data": {"text": own[0][1]}, "annotations": [annotation(*one[2:]) for one in own]}
        for item, own in _grouped(rows, 0).items()
    ]
    return {"project.json": json.dumps(tasks)}


def _flat(rows):
    return [
        {"id": item, "text": text, "topic": label, "annotator": person, "annotation_id": number, "lead_time": 3.5}
        for number, (item, text, person, label) in enumerate(rows)
    ]


def _mturk(answer):
    return lambda rows: {
        "Batch_1_batch_results.csv": csv(
            {"HITId": item, "WorkerId": person, "AssignmentStatus": "Approved", "Input.text": text, **answer(label)}
            for item, text, person, label in rows
        )
    }


def _prodigy(item, text, person, label):
    options = [{"id": one, "text": one} for one in LABELS]
    about = {"text": text, "_input_hash": int(item), "options": options}
    return about | {"accept": [label], "answer": "accept", "_annotator_id": person}


def prodigy_review(rows):
    def versions(own):
        return [_prodigy(*same[0]) | {"sessions": [one[2] for one in same]} for same in _grouped(own, 3).values()]

    return {"a.jsonl": lines(_prodigy(*own[0]) | {"versions": versions(own)} for own in _grouped(rows, 0).values())}


def _argilla(shape):
    return lambda rows: {
        "records.json": json.dumps([{"id": item, **shape(own)} for item, own in _grouped(rows, 0).items()])
    }


def labelbox(rows):
    def work(person, label):
        answer = {"name": "topic", "radio_answer": {"name": label, "classifications": []}}
        return {"label_details": {"created_by": person}, "annotations": {"objects": [], "classifications": [answer]}}

    return {
        "export.ndjson": lines(
            {
                "data_row": {"id": item, "row_data": own[0][1]},
                "projects": {"p": {"labels": [work(*one[2:]) for one in own]}},
            }
            for item, own in _grouped(rows, 0).items()
        )
    }


def sagemaker(rows):
    items = list(_grouped(rows, 0).values())
    files = {"job/manifests/output/output.manifest": lines({"source": own[0][1], "job-metadata": {}} for own in items)}
    for number, own in enumerate(items):
        answers = [{"workerId": one[2], "answerContent": {"crowd-classifier": {"label": one[3]}}} for one in own]
        files[f"job/annotations/worker-response/iteration-1/{number}/2024-01-01_10:00:00.json"] = json.dumps(
            {"answers": answers}
        )
    return {"job.zip": zipped(files)}


def cvat(rows):
    def document(own):
        images = (
            f'<image id="{n}" name="{one[0]}.jpg"><tag label={quoteattr(one[3])}/></image>' for n, one in enumerate(own)
        )
        return f'<?xml version="1.0" encoding="utf-8"?>\n<annotations>{"".join(images)}</annotations>'

    return {f"{person}.zip": zipped({"annotations.xml": document(own)}) for person, own in _grouped(rows, 2).items()}


def rayyan(rows):
    def notes(own):
        decisions = ", ".join(f'"{one[2]} "=>"{one[3].replace(chr(34), "")}"' for one in own)
        return f"Cited by 3 | RAYYAN-INCLUSION: {{{decisions}}} | RAYYAN-LABELS: x"

    return {
        "articles.csv": csv(
            {"key": item, "title": own[0][1], "notes": notes(own)} for item, own in _grouped(rows, 0).items()
        )
    }


TOOLS = {
    "label studio": label_studio,
    "label studio json-min": lambda rows: {"a.json": json.dumps(_flat(rows))},
    "label studio csv": lambda rows: {"a.csv": csv(_flat(rows))},
    "label studio, a project each": lambda rows: {
        f"{person}.json": label_studio([(n, text, "1", label) for n, (_, text, _, label) in enumerate(own)])[
            "project.json"
        ]
        for person, own in _grouped(rows, 2).items()
    },
    "mturk column": _mturk(lambda label: {"Answer.topic.label": label}),
    "mturk radio options": _mturk(lambda label: {f"Answer.topic.{one}": one == label for one in LABELS}),
    "mturk radio buttons": _mturk(lambda label: {f"Answer.{one}.on": one == label for one in LABELS}),
    "mturk task answers": _mturk(
        lambda label: {"Answer.taskAnswers": json.dumps([{"topic": {one: one == label for one in LABELS}}])}
    ),
    "prodigy": lambda rows: {"a.jsonl": lines(_prodigy(*row) for row in rows)},
    "prodigy review": prodigy_review,
    "doccano": lambda rows: {
        "export.zip": zipped(
            {"admin.jsonl": ""}
            | {
                f"{person}.jsonl": lines(
                    {"id": one[0], "text": one[1], "label": [one[3]], "Comments": []} for one in own
                )
                for person, own in _grouped(rows, 2).items()
            }
        )
    },
    "doccano, old": lambda rows: {
        "a.jsonl": lines(
            {"id": item, "text": own[0][1], "annotations": [{"label": one[3], "user": one[2]} for one in own]}
            for item, own in _grouped(rows, 0).items()
        )
    },
    "argilla": _argilla(
        lambda own: {
            "fields": {"text": own[0][1]},
            "responses": {"topic": [{"value": one[3], "user_id": one[2]} for one in own]},
        }
    ),
    "argilla flattened": _argilla(
        lambda own: {
            "text": own[0][1],
            "topic.responses": [*(one[3] for one in own), "refund"],
            "topic.responses.users": [*(one[2] for one in own), "dee"],
            "topic.responses.status": [*("submitted" for _ in own), "draft"],
        }
    ),
    "argilla 1": _argilla(
        lambda own: {
            "fields": {"text": own[0][1]},
            "responses": [
                {"user_id": one[2], "status": "submitted", "values": {"topic": {"value": one[3]}}} for one in own
            ],
        }
    ),
    "labelbox": labelbox,
    "sagemaker": sagemaker,
    "toloka": lambda rows: {
        "a.tsv": csv(
            (
                {"INPUT:text": text, "OUTPUT:topic": label, "ASSIGNMENT:worker_id": person}
                for _, text, person, label in rows
            ),
            sep="\t",
        )
    },
    "appen": lambda rows: {
        "f1.csv": csv(
            {"_unit_id": item, "_worker_id": person, "_ip": "192.0.2.1", "topic": label, "text": text}
            for item, text, person, label in rows
        )
    },
    "potato": lambda rows: {
        f"{person}/annotated_instances.jsonl": lines(
            {"id": one[0], "displayed_text": one[1], "label_annotations": {"topic": {one[3]: "true"}}} for one in own
        )
        for person, own in _grouped(rows, 2).items()
    },
    "potato table": lambda rows: {
        "a.tsv": csv(
            ({"user": person, "instance_id": item, f"topic:::{label}": 1} for item, _, person, label in rows), sep="\t"
        )
    },
    "potato 2": lambda rows: {
        f"{person}/user_state.json": json.dumps(
            {
                "user_id": person,
                "instance_id_to_label_to_value": {
                    one[0]: [[{"schema": "topic", "name": one[3]}, one[3]]] for one in own
                },
            }
        )
        for person, own in _grouped(rows, 2).items()
    },
    "cvat": cvat,
    "zooniverse": lambda rows: {
        "a.csv": csv(
            {"user_name": person, "subject_ids": item, "annotations": json.dumps([{"task": "T0", "value": label}])}
            for item, _, person, label in rows
        )
    },
    "rayyan": rayyan,
}
WRITERS = TABLES | TOOLS
