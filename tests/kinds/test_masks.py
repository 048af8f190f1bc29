"""Polygons, masks and rotated boxes, against pycocotools and against counting pixels."""

import base64
import io
import json

import numpy as np
import pytest
from outcomes import figure, measured, warned
from PIL import Image
from pycocotools import mask as coco_masks
from scipy.ndimage import gaussian_filter
from scipy.optimize import linear_sum_assignment

import agreement
from agreement.ingest.values import run_lengths

WIDTH, HEIGHT = 60, 40


def coco(*images, width=WIDTH, height=HEIGHT, **about):
    """From each image's segmentations."""
    return json.dumps(
        {
            "images": [
                {"id": at, "file_name": f"{at}.jpg", "width": width, "height": height} for at in range(len(images))
            ],
            "categories": [{"id": 1, "name": "cell"}],
            "annotations": [
                {"image_id": at, "category_id": 1, "segmentation": one, **about}
                for at, own in enumerate(images)
                for one in own
            ],
        }
    )


def packed(pixels):
    runs = coco_masks.encode(np.asfortranarray(pixels, dtype=np.uint8))
    return runs | {"counts": runs["counts"].decode()}


def blobs(seed):
    """Two people's masks on six images, with holes, islands and corners that only touch."""
    rng = np.random.default_rng(seed)
    fields = gaussian_filter(rng.normal(size=(6, 3, HEIGHT, WIDTH)), (0, 0, 3, 3))
    return [fields + rng.normal(0, 0.03, fields.shape) * rng.uniform(0, 3, (6, 3, 1, 1)) > 0.05 for _ in range(2)]


def by_pycocotools(first, second):
    ious = [coco_masks.iou(one, other, [0] * len(other)) for one, other in zip(first, second, strict=True)]
    worths = [(table >= 0.5) * (100 + table) for table in ious]
    matched = np.concatenate(
        [table[linear_sum_assignment(worth, maximize=True)] for table, worth in zip(ious, worths, strict=True)]
    )
    matched = matched[matched >= 0.5]
    f1 = 2 * len(matched) / sum(map(len, first + second))
    return {"mask_f1": f1, "mean_iou": matched.mean(), "mean_dice": np.mean(2 * matched / (1 + matched))}


def figures(path, **options):
    study = agreement.read(path, **options)
    return {name: figure(study, name) for name in ("mask_f1", "mean_iou", "mean_dice")}


@pytest.mark.parametrize("seed", range(4))
def test_run_lengths_equal_pycocotools(seed, folder):
    first, second = ([list(map(packed, image)) for image in person] for person in blobs(seed))
    expected = by_pycocotools(first, second)
    assert 0 < expected["mask_f1"] < 1
    assert figures(folder({"ana.json": coco(*first), "bo.json": coco(*second)})) == pytest.approx(expected)


def test_polygons_come_close_to_their_pixels(folder):
    rng, size = np.random.default_rng(0), 2000
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    radii = rng.uniform(300, 800, (12, 14))
    first, second = (
        [
            [[(1000 + own * [np.cos(angles), np.sin(angles)]).T.ravel().tolist()]]
            for own in radii * rng.uniform(0.8, 1.2, radii.shape)
        ]
        for _ in range(2)
    )
    expected = by_pycocotools(
        *([coco_masks.frPyObjects(image[0], size, size) for image in person] for person in (first, second))
    )
    path = folder(
        {name: coco(*own, width=size, height=size) for name, own in (("ana.json", first), ("bo.json", second))}
    )
    assert figures(path) == pytest.approx(expected, abs=1e-3)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8) * 255).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def runs_of(pixels):
    edges = np.flatnonzero(np.diff(pixels.ravel(), prepend=False))
    return np.diff(edges, prepend=0, append=pixels.size).tolist()


def in_cvat(images):
    def element(pixels):
        framed = pixels[(top := pixels.any(axis=1).argmax()) :, (left := pixels.any(axis=0).argmax()) :]
        frame = f'left="{left}" top="{top}" width="{framed.shape[1]}" height="{framed.shape[0]}"'
        return f'<mask label="cell" rle="{", ".join(map(str, runs_of(framed)))}" {frame}/>'

    body = "".join(f'<image name="{at}.jpg">{"".join(map(element, own))}</image>' for at, own in enumerate(images))
    return {"annotations.xml": f"<annotations>{body}</annotations>"}


def in_labelme(images):
    about = {"label": "cell", "shape_type": "mask", "points": [[0, 0], [WIDTH - 1, HEIGHT - 1]]}
    files = ({"imagePath": "x.jpg", "shapes": [about | {"mask": png(one)} for one in own]} for own in images)
    return {f"{at}.json": json.dumps(file) for at, file in enumerate(files)}


def in_label_studio(images):
    def result(pixels):
        value = {"format": "rle", "rle": run_lengths.for_label_studio(runs_of(pixels)), "brushlabels": ["cell"]}
        return {"from_name": "q", "original_width": WIDTH, "original_height": HEIGHT, "value": value}

    tasks = [
        {
            "id": at,
            "data": {"image": f"{at}.jpg"},
            "annotations": [{"completed_by": 1, "result": list(map(result, own))}],
        }
        for at, own in enumerate(images)
    ]
    return {"export.json": json.dumps(tasks)}


def in_plain_coco(images):
    return {
        "a.json": coco(
            *([{"size": [HEIGHT, WIDTH], "counts": runs_of(one.T)} for one in own] for own in images), iscrowd=1
        )
    }


@pytest.mark.parametrize("write", [in_cvat, in_labelme, in_label_studio, in_plain_coco])
def test_every_tools_masks_give_the_same(write, folder):
    people = blobs(9)
    files = {
        f"{name}/{file}": text
        for name, own in zip(("ana", "bo"), people, strict=True)
        for file, text in write(own).items()
    }
    assert figures(folder(files)) == pytest.approx(
        by_pycocotools(*([list(map(packed, one)) for one in own] for own in people))
    )


def test_label_studios_brush_as_its_own_converter_packs_it():
    """label_studio_sdk 2.1.2's mask2rle gave this for the rows 0 255 255, 0 0 255 and 255 0 0."""
    assert run_lengths.of_label_studio([0, 0, 0, 36, 57, 27, 252, 96, 19, 255, 206, 1, 63, 252, 224, 0]) == [
        1,
        2,
        2,
        2,
        2,
    ]


SQUARE, BOW_TIE = [0, 0, 10, 0, 10, 10, 0, 10], [0, 0, 10, 10, 10, 0, 0, 10]


def test_a_polygon_that_crosses_itself_is_repaired_and_counted(folder):
    study = agreement.read(folder({"ana.json": coco([[SQUARE]]), "bo.json": coco([[BOW_TIE]])}))
    assert (figure(study, "mean_iou"), warned(study, "1 crossed themselves and were repaired")) == (0.5, True)


def test_a_polygon_is_the_same_from_any_corner_and_as_a_mask(folder):
    pixels = np.zeros((HEIGHT, WIDTH), dtype=bool)
    pixels[:10, :10] = True
    others = {"bo.json": coco([[SQUARE[::-1][2:] + SQUARE[::-1][:2]]]), "cy.json": coco([packed(pixels)])}
    assert len(agreement.read(folder({"ana.json": coco([[SQUARE]]), **others})).labels) == 1


@pytest.mark.parametrize(
    ("broken", "why"),
    [
        ([[1, 2, 3, 4]], "fewer than three points"),
        ([[1, 2, 3, 4, 5, 6, 7]], "not pairs of numbers"),
        ([[1, 2, 3, 4, 5, None]], "not pairs of numbers"),
        ([[1, 2, 3, 4, 5, float("inf")]], "not pairs of numbers"),
        ({"size": [HEIGHT, WIDTH], "counts": [5, 5]}, "has 10 pixels"),
        ({"size": [5, 2], "counts": [5, 5]}, "its image 60 by 40"),
        ({"size": [HEIGHT, WIDTH], "counts": "~~"}, "cannot be decoded"),
        ({"size": [HEIGHT, WIDTH], "counts": [2500, -100]}, "cannot be decoded"),
    ],
)
def test_damage_is_named_by_item_and_the_rest_is_measured(broken, why, folder):
    study = agreement.read(folder({"ana.json": coco([[SQUARE]], [[SQUARE]]), "bo.json": coco([[SQUARE]], [broken])}))
    assert (warned(study, "“1.jpg” by “bo”"), warned(study, why)) == (True, True)
    assert (figure(study, "mask_f1"), study.n_shared_items) == (1, 1)


def test_a_damaged_box_spares_the_other_images(folder):
    good, bad = (
        f'<image name="b"><box label="x" xtl="{left}" ytl="0" xbr="9" ybr="9"/></image>' for left in (0, "nan")
    )
    whole = good.replace('"b"', '"a"')
    study = agreement.read(
        folder(
            {f"{name}.xml": f"<annotations>{whole}{own}</annotations>" for name, own in (("ana", good), ("bo", bad))}
        )
    )
    assert (figure(study), warned(study, "“b” by “bo”")) == (1, True)


def test_crowds_among_objects_are_no_masks(folder):
    whole = json.loads(coco([[SQUARE], {"size": [HEIGHT, WIDTH], "counts": [2000, 400]}]))
    whole["annotations"][1]["iscrowd"] = 1
    assert figure(agreement.read(folder({"ana.json": json.dumps(whole), "bo.json": coco([[SQUARE]])})), "mask_f1") == 1


@pytest.mark.parametrize("seed", range(6))
def test_rotated_boxes_overlap_as_their_pixels_do(seed, folder):
    """CVAT turns a box about its centre, and Label Studio about its top left corner."""
    rng = np.random.default_rng(seed)
    boxes = np.column_stack([rng.uniform(380, 420, (2, 2)), rng.uniform(100, 300, (2, 2)), rng.uniform(0, 360, 2)])
    points = np.indices((2000, 2000))[::-1].reshape(2, -1).T[::3] / 2

    def overlap(pivot):
        inside = []
        for left, top, width, height, turn in boxes:
            cosine, sine = np.cos(np.radians(turn)), np.sin(np.radians(turn))
            size = np.array([width, height])
            own = (points - (left, top) - pivot * size) @ [[cosine, -sine], [sine, cosine]] + pivot * size
            inside.append(((own >= 0) & (own <= size)).all(axis=1))
        return (inside[0] & inside[1]).sum() / (inside[0] | inside[1]).sum()

    box = '<box label="x" xtl="{}" ytl="{}" xbr="{}" ybr="{}" rotation="{}"/>'
    cvat = f'<annotations><image name="a">{box}</image></annotations>'
    files = {
        f"{name}.xml": cvat.format(x, y, x + w, y + h, turn)
        for name, (x, y, w, h, turn) in zip("ab", boxes, strict=True)
    }
    assert figure(agreement.read(folder(files), iou=0.01), "mean_iou") == pytest.approx(overlap(0.5), abs=0.003)
    values = [
        dict(zip(("x", "y", "width", "height", "rotation"), own / [10, 20, 10, 20, 1], strict=True)) for own in boxes
    ]
    about = {"from_name": "q", "original_width": 1000, "original_height": 2000}
    annotations = [
        {"completed_by": at, "result": [about | {"value": own | {"rectanglelabels": ["x"]}}]}
        for at, own in enumerate(values)
    ]
    path = folder({"a.json": json.dumps([{"id": 1, "data": {}, "annotations": annotations}])}, "studio")
    assert np.nan_to_num(figure(agreement.read(path, iou=1e-6), "mean_iou")) == pytest.approx(overlap(0), abs=0.003)


def test_labelme_groups_rectangles_and_circles(folder):
    def file(*shapes):
        return json.dumps({"imagePath": "a.jpg", "shapes": [{"label": "x", **one} for one in shapes]})

    halves = [{"shape_type": "rectangle", "points": [[at, 0], [at + 10, 20]], "group_id": 1} for at in (0, 10)]
    path = folder(
        {"ana/a.json": file(*halves), "bo/a.json": file({"shape_type": "circle", "points": [[10, 10], [10, 0]]})}
    )
    assert figure(agreement.read(path), "mean_iou") == pytest.approx(np.pi / 4, abs=0.001)
    assert agreement.read(folder({f"{name}/a.json": file(*halves) for name in "ab"}, "only")).scale == "boxes"


def test_outlines_that_several_drew_among_boxes_are_a_question_of_their_own(save):
    box = {"name": "x", "bounding_box": {"top": 0, "left": 0, "height": 9, "width": 9}}
    triangle = {"name": "x", "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}, {"x": 0, "y": 9}]}
    given = {"a": [box, triangle], "b": [box, triangle], "c": [box]}
    labels = [{"label_details": {"created_by": who}, "annotations": {"objects": own}} for who, own in given.items()]
    studies = measured(save(json.dumps({"data_row": {"id": "r"}, "projects": {"p": {"labels": labels}}})))
    assert (figure(studies["objects"]), figure(studies["objects (masks)"], "mask_f1")) == (1, 2 * 1 / 4)
