"""CVAT's and COCO's images, videos and annotators. F1 is twice the matches over all the boxes."""

import json

import pytest
from outcomes import as_json, figure, measured, unmeasured, warned
from writers import zipped

import agreement

CORNERS = 'xtl="0" ytl="0" xbr="9" ybr="9"'


def xml(*elements, meta=""):
    return f"<annotations><meta>{meta}</meta>{''.join(elements)}</annotations>"


def tags(**fields):
    return "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())


def track(frames, about=""):
    boxes = "".join(f'<box frame="{frame}" outside="0" {CORNERS}/>' for frame in frames)
    return f'<track label="car" {about}>{boxes}</track>'


def image(name, label="car", about="", inside="", beside=""):
    return f'<image name="{name}" {about}><box label="{label}" {CORNERS}>{inside}</box>{beside}</image>'


def job(assignee):
    return tags(job=tags(assignee=tags(username=assignee)))


def project(*videos, subset="default"):
    tasks = (
        tags(task=tags(id=number, source=source, subset=subset or source, size=5, start_frame=0, stop_frame=4))
        for number, source in videos
    )
    return tags(project=tags(tasks="".join(tasks)))


@pytest.mark.parametrize(
    ("theirs", "covered", "expected"),
    [
        ([0, 2], {"start_frame": 0, "stop_frame": 8, "frame_filter": "step=2"}, 2 * 2 / 7),
        ([], {"size": 9}, 0),
        # Frames beyond a job's end were never shown.
        ([0, 2], {"start_frame": 0, "stop_frame": 4}, 2 * 2 / 5),
    ],
)
def test_a_frame_that_one_left_empty_is_a_miss(theirs, covered, expected, folder):
    files = {
        "ana.xml": xml(track([0, 2, 4, 6, 8]), meta=tags(task=tags(size=9))),
        "bo.xml": xml(track(theirs), meta=tags(job=tags(**covered))),
    }
    assert figure(agreement.read(folder(files))) == pytest.approx(expected)


@pytest.mark.parametrize(("subset", "offset"), [("default", 5), ("default", 0), ("", 0)])
def test_two_videos_in_any_order(subset, offset, folder):
    """Both mark frames 0 and 1 of one video. Of the other, one marks frame 0 and the other frame 1."""
    ana = track([0, 1], 'task_id="1"'), track([offset], 'task_id="2"')
    bo = track([1], 'task_id="8"'), track([offset, offset + 1], 'task_id="9"')
    files = {
        "ana.xml": xml(*ana, meta=project((1, "a.mp4"), (2, "b.mp4"), subset=subset)),
        "bo.xml": xml(*bo, meta=project((8, "b.mp4"), (9, "a.mp4"), subset=subset)),
    }
    study = agreement.read(folder(files))
    assert (figure(study), study.n_items) == (pytest.approx(2 * 2 / 6), 4)


def test_frame_numbers_that_need_no_video_stay_as_they_are(folder):
    same = xml(track([0], 'task_id="1"'), track([5], 'task_id="2"'), meta=project((1, "a.mp4"), (2, "b.mp4")))
    assert list(agreement.read(folder({"ana.xml": same, "bo.xml": same})).items) == ["frame 0", "frame 5"]


def test_a_file_for_each_video(folder):
    def video(source, frame):
        return xml(track([frame]), meta=tags(task=tags(size=5), source=source))

    files = {
        "ana/a.xml": video("a", 0),
        "ana/b.xml": video("b", 1),
        "bo/a.xml": video("a", 1),
        "bo/b.xml": video("b", 0),
    }
    study = agreement.read(folder(files))
    assert (figure(study), study.n_items, study.annotators) == (0, 4, ("ana", "bo"))
    assert warned(
        agreement.read(folder({"ana.xml": video("a", 0), "bo.xml": video("b", 0)}, "two")), "different videos"
    )


@pytest.mark.parametrize("places", [('subset="train"', 'subset="val"'), ('task_id="1"', 'task_id="2"')])
def test_images_of_one_name(places, folder):
    def export(first):
        return xml(image("a.jpg", first, places[0]), image("a.jpg", "car", places[1]), image("b.jpg", "car", places[1]))

    study = agreement.read(folder({"ana.xml": export("car"), "bo.xml": export("bus")}))
    assert (figure(study), study.n_items, "b.jpg" in study.items) == (pytest.approx(2 * 2 / 6), 3, True)


def test_lines_and_their_attributes_are_named(folder):
    own = image("a.jpg", beside='<polyline label="car"><attribute name="tint">red</attribute></polyline>')
    path = folder({"ana.xml": xml(own), "bo.xml": xml(image("a.jpg"))})
    assert unmeasured(path) == {"tint": ("attributes", 1), "shapes": ("regions", 1)}
    assert warned(agreement.read(path), "other shapes (1)")


def test_a_tags_attribute_is_measured_beside_a_boxs_of_the_same_name(folder):
    tint = '<attribute name="tint">red</attribute>'
    own = xml(image("a.jpg", inside=tint, beside=f'<tag label="day">{tint}</tag>'), image("b.jpg", inside=tint))
    path = folder({"ana.xml": own, "bo.xml": own})
    assert [measured(path)[name].n_ratings for name in ("tint", "tint (attributes)")] == [2, 4]


def test_jobs_are_their_assignees(folder):
    jobs = {"1": ("ana", "a.jpg"), "2": ("ana", "b.jpg"), "3": ("bo", "a.jpg"), "cy": ("", "b.jpg")}
    files = {
        f"{name}.zip": zipped({"annotations.xml": xml(image(shown), meta=job(who))})
        for name, (who, shown) in jobs.items()
    }
    assert agreement.read(folder(files)).annotators == ("ana", "bo", "cy")


def test_one_assignee_on_the_same_images_is_two_people(folder):
    files = {f"{who}.xml": xml(image("a.jpg", label), meta=job("lead")) for who, label in (("ana", "x"), ("bo", "y"))}
    study = agreement.read(folder(files))
    assert (study.annotators, warned(study, "“lead” on the same images")) == (("ana", "bo"), True)


def coco(images, *annotations):
    return {
        "images": [{"id": number, "file_name": "a.jpg", **own} for number, own in enumerate(images)],
        "categories": [{"id": 1, "name": "car"}],
        "annotations": [{"image_id": 0, "category_id": 1, "bbox": [0, 0, 9, 9], **own} for own in annotations],
    }


@pytest.mark.parametrize(
    ("other", "kind"), [({"iscrowd": 1, "bbox": [50, 50, 9, 9]}, "crowd regions"), ({"bbox": []}, "regions")]
)
def test_coco_sets_aside_what_is_no_box(other, kind, folder):
    path = folder({"ana.json": json.dumps(coco([{}], {}, other)), "bo.json": json.dumps(coco([{}], {"iscrowd": 0}))})
    study = agreement.read(path)
    assert (figure(study), warned(study, f"{kind} (1)")) == (1, True)
    assert unmeasured(path) == {f"boxes ({kind})": (kind, 1)}


def test_coco_outlines_and_attributes_are_measured_after_their_boxes(folder):
    own = coco([{}], {"segmentation": [[0, 0, 9, 0, 9, 9]], "attributes": {"tint": "red", "occluded": False}})
    path = folder({"ana.json": json.dumps(own), "bo.json": json.dumps(own)})
    assert figure(agreement.read(path)) == 1
    assert {name: one.scale for name, one in measured(path).items()} == {
        "boxes": "boxes",
        "segmentation": "masks",
        "tint": "nominal",
    }


@pytest.mark.parametrize("key", ["annotator", "rater_id"])
def test_coco_annotators_on_images(key, save):
    study = agreement.read(as_json(save, coco([{key: who} for who in "abc"], {}, {"image_id": 1})))
    # The three pairs have 2, 1 and 1 boxes, and only the first has a match.
    assert (study.annotators, figure(study)) == (("a", "b", "c"), pytest.approx(2 * 1 / 4))


def test_coco_annotators_on_annotations(save):
    study = agreement.read(as_json(save, coco([{}], {"annotator": "a"}, {"annotator": "b"})))
    assert (figure(study), warned(study, "taken not to have seen")) == (1, True)


def test_coco_files_with_one_name_on_their_images_are_two_people(folder):
    own = json.dumps(coco([{"user": "uploader"}], {}))
    assert agreement.read(folder({"ana.json": own, "bo.json": own})).annotators == ("ana", "bo")
