"""Final labels for a tool. Each file is read back as gold, and must match the final labels themselves."""

import json
import zipfile

import numpy as np
import pytest
from pycocotools.coco import COCO

import agreement
from benchmarks import marked_exports

FORMATS = {
    "spans": ["label-studio", "doccano", "brat"],
    "segments": ["label-studio", "textgrid"],
    "boxes": ["label-studio", "coco", "labelme", "voc"],
    "masks": ["label-studio", "coco", "labelme"],
    "rankings": ["label-studio"],
}
ONLY_CY = ["--drop-annotators", "ana", "--drop-annotators", "bo"]


def written(command, export, name, *options):
    path = export.parent / f"final.{'zip' if name in ('brat', 'textgrid', 'labelme', 'voc', 'yolo') else 'json'}"
    status, _, notes = command("consensus", export, "--for", name, "--output", path, *options)
    assert status == 0, notes
    return path


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, names in FORMATS.items() for name in names])
def test_the_file_holds_the_final_labels(kind, name, tmp_path, command):
    export = marked_exports.label_studio(tmp_path / "export.json", kind, 12, 4)
    export.write_text(export.read_text().replace("label ", "class"))  # brat's labels have no spaces
    study = agreement.read(export, gold=written(command, export, name, *ONLY_CY), iou=0.999)
    result = agreement.against_gold(study).per_annotator.loc["cy"]
    assert (result["accuracy"], result["items"]) == (1, 12)


def task(*values, sort):
    about = {"from_name": "q", "to_name": "picture", "type": sort, "original_width": 40, "original_height": 20}
    annotations = [{"completed_by": 1, "result": [about | {"value": value} for value in values]}]
    return json.dumps([{"id": 1, "data": {"image": "/data/upload/1/0123abcd-a.jpg"}, "annotations": annotations}])


@pytest.mark.parametrize(
    ("sort", "value"),
    [
        ("rectanglelabels", {"x": 10, "y": 20, "width": 30, "height": 40, "rotation": 30, "rectanglelabels": ["x"]}),
        ("taxonomy", {"taxonomy": [["p", "q"], ["r"]]}),
        ("choices", {"choices": ["x"]}),
        ("rating", {"rating": 4}),
        ("timelinelabels", {"ranges": [{"start": 3, "end": 3}], "timelinelabels": ["x"]}),
    ],
)
def test_label_studio_gets_back_what_it_gave(sort, value, save, command):
    (back,) = json.loads(written(command, save(task(value, sort=sort), "a.json"), "label-studio").read_text())
    (result,) = back["annotations"][0]["result"]
    assert (result["type"], result["to_name"], back["data"]) == (
        sort,
        "picture",
        {"image": "/data/upload/1/0123abcd-a.jpg"},
    )
    assert {key: round(one, 6) if isinstance(one, float) else one for key, one in result["value"].items()} == value


@pytest.mark.filterwarnings("ignore")
def test_a_hole_survives_in_coco_and_is_told_of_elsewhere(save, command):
    pixels = np.zeros((20, 40), dtype=bool)
    pixels[2:12, 5:30], pixels[5:7, 8:11] = True, False
    runs = np.diff(np.flatnonzero(np.diff(pixels.ravel(), prepend=False)), prepend=0, append=800)
    mask = f'<mask label="x" rle="{",".join(map(str, runs))}" left="0" top="0" width="40" height="20"/>'
    export = save(f'<annotations><image name="../a.jpg" width="40" height="20">{mask}</image></annotations>', "a.xml")
    coco = COCO(written(command, export, "coco"))
    assert np.array_equal(coco.annToMask(coco.anns[1]), pixels)
    assert (
        "holes were filled" in command("consensus", export, "--for", "labelme", "--output", export.parent / "a.zip")[2]
    )
    assert zipfile.ZipFile(export.parent / "a.zip").namelist() == ["_a.json"]


def test_yolo_prodigy_and_argilla(save, command):
    box = {"x": 10, "y": 20, "width": 30, "height": 40, "rectanglelabels": ["x"]}
    files = zipfile.ZipFile(written(command, save(task(box, sort="rectanglelabels"), "a.json"), "yolo"))
    assert (files.read("a.txt"), files.read("classes.txt")) == (b"0 0.250000 0.400000 0.300000 0.400000\n", b"x\n")
    table = save("item,annotator,label,text\n7,a,x|y,Hi\n7,b,x|y,Hi\n")
    assert json.loads(written(command, table, "prodigy").read_text())["accept"] == ["x", "y"]
    assert json.loads(written(command, table, "argilla").read_text()) == [
        {"text": "Hi", "id": "7", "label": ["x", "y"]}
    ]
    assert "Use label-studio" in command("consensus", table, "--for", "coco", "--output", table.parent / "b.json")[2]
