"""Pascal VOC and YOLO. The same boxes give the same F1 in each: twice the matches over all the boxes."""

import json

import pytest
from writers import zipped

import agreement

WIDTH, HEIGHT = 400, 200
# Label, left, top, right and bottom. The cats on image a overlap by 60/100, and the dogs by 40/100.
BOXES = {
    "ana": {"a": [("cat", 0, 0, 100, 50), ("hot dog", 200, 100, 300, 200)], "b": [("cat", 8, 8, 48, 48)], "c": []},
    "bo": {
        "a": [("cat", 40, 0, 100, 50), ("hot dog", 200, 160, 300, 200)],
        "b": [("cat", 8, 8, 48, 48)],
        "c": [("hot dog", 0, 0, 40, 40)],
    },
}
CLASSES = {"ana": ["cat", "hot dog"], "bo": ["hot dog", "cat"]}


def voc_file(boxes, extra="", width=WIDTH):
    objects = "".join(
        f"<object><name>{label}</name>{extra}<bndbox><xmin>{left}</xmin><ymin>{top}</ymin>"
        f"<xmax>{right}</xmax><ymax>{bottom}</ymax></bndbox></object>"
        for label, left, top, right, bottom in boxes
    )
    size = f"<size><width>{width}</width><height>{HEIGHT}</height></size>"
    return f"<annotation><filename>stale.jpg</filename>{size}{objects}</annotation>"


def voc(path="{}/{}.xml", extra=""):
    return {path.format(who, image): voc_file(own, extra) for who in BOXES for image, own in BOXES[who].items()}


def yolo(path="{}/{}.txt", class_list="classes.txt", write="\n".join):
    files = {f"{who}/{class_list}": write(CLASSES[who]) for who in BOXES}
    for who, images in BOXES.items():
        for image, boxes in images.items():
            files[path.format(who, image)] = "".join(
                f"{CLASSES[who].index(label)} {(left + right) / 2 / WIDTH} {(top + bottom) / 2 / HEIGHT} "
                f"{(right - left) / WIDTH} {(bottom - top) / HEIGHT}\n"
                for label, left, top, right, bottom in boxes
            )
    return files


def in_yaml(write):
    return yolo("{}/train/labels/{}.txt", "data.yaml", lambda names: f"train: x\nnames:{write(*names)}\nnc: 2\n")


HEAD = "<part><name>head</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></bndbox></part>"
LAYOUTS = {
    "voc": voc(),
    "voc with parts and flags": voc("{}/Annotations/{}.xml", HEAD + "<difficult>1</difficult>"),
    "labelImg": yolo(),
    "label studio": yolo("{}/labels/{}.txt") | {"ana/notes.json": "{}", "bo/notes.json": "{}"},
    "cvat": yolo("{}/obj_train_data/{}.txt", "obj.names") | {"ana/train.txt": "data/obj_train_data/a.jpg"},
    "yaml in a line": in_yaml(" ['{}', \"{}\"] # classes".format),
    "yaml list": in_yaml("\n- {}\n- {}".format),
    "yaml by number": in_yaml("\n  1: {1}  # second\n  0: {0}".format),
}


def f1(path, **options):
    return agreement.coefficient(agreement.read(path, **options), "box_f1").value


def warned(path, words):
    return any(words in warning for warning in agreement.read(path).warnings)


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_figures(folder, save, layout, is_zipped):
    path = save(zipped(LAYOUTS[layout]), "all.zip") if is_zipped else folder(LAYOUTS[layout])
    for iou, matches in {0.39: 3, 0.41: 2, 0.59: 2, 0.61: 1}.items():
        assert f1(path, iou=iou) == pytest.approx(2 * matches / 7)
    assert list(agreement.read(path).annotators) == ["ana", "bo"]


def test_yolo_boxes_are_in_percent_from_the_top_left(folder):
    answer = agreement.ledger(folder(yolo())).query("annotator == 'ana' and item == 'a'")["answer"].iloc[0]
    assert json.loads(answer)[1] == {"label": "hot dog", "x": 50, "y": 50, "width": 25, "height": 50}


def test_a_missing_file_is_an_image_not_seen(folder):
    path = folder({name: file for name, file in yolo().items() if name != "ana/c.txt"})
    assert f1(path) == pytest.approx(2 * 2 / 6)
    assert warned(path, "In 1 case an annotator has no file")


def test_polygons_are_set_aside(folder):
    path = folder(yolo() | {"ana/c.txt": "0 0 0 0.1 0 0.1 0.2 0 0.2\n"})
    assert f1(path) == pytest.approx(2 * 2 / 7)
    assert warned(path, "regions (1)")


def test_predictions_are_no_answer(folder):
    path = folder(yolo() | {"ana/c.txt": "1 0.05 0.1 0.1 0.2 0.93\n"})
    assert f1(path) == pytest.approx(2 * 2 / 6)
    assert warned(path, "unrecognised values (1)")


def test_classes_without_names_get_a_warning(folder):
    assert warned(folder({name: file for name, file in yolo().items() if "classes" not in name}), "go by number")


def test_resized_images_get_a_warning(folder):
    assert warned(folder(voc() | {"bo/c.xml": voc_file([], width=800)}), "different sizes for 1 image")


def test_yolo_beside_pixels_is_refused(folder):
    with pytest.raises(agreement.InputError, match="cannot be compared"):
        agreement.read([folder(yolo(), "first"), folder(voc(), "second")])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (yolo() | {"bo/c.txt": "0 20 20 40 40"}, r"bo/c\.txt: Line 1.*outside 0 to 1"),
        (yolo() | {"bo/c.txt": "0 0.5 nan 0.1 0.1"}, "outside 0 to 1"),
        (yolo() | {"bo/c.txt": "0 0.5 0.5"}, "is not a class number"),
        (yolo() | {"bo/c.txt": "cat 0.5 0.5 0.1 0.1"}, "is not a class number"),
        (yolo() | {"bo/c.txt": "2 0.5 0.5 0.1 0.1"}, "the class 2, which"),
        (yolo() | {"cy/c.txt": "0 0.5 0.5 0.1 0.1"}, r"cy/c\.txt: Other files have a list"),
        (yolo() | {"bo/obj.names": "cat"}, "lists the classes differently"),
        (yolo() | {"data.yaml": "nc: 2"}, "lists no classes"),
        (voc() | {"bo/c.xml": "<annotation><object>"}, "XML breaks off"),
    ],
)
def test_bad_input(folder, files, message):
    with pytest.raises(agreement.InputError, match=message):
        agreement.read(folder(files))
