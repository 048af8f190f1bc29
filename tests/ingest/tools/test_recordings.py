"""ELAN, Praat and Label Studio's regions of time."""

import json

import pytest
from outcomes import figure, measured, unmeasured, warned

import agreement

ANA = [(0.5, 2.0, "talk"), (3.0, 4.5, 'a "song"'), (6.0, 7.0, "talk")]
BO = [(0.6, 2.0, "talk"), (3.0, 4.5, "talk")]
F1 = 2 * 1 / 5


def textgrid(tiers, end=9.0, *, short=False):
    lines = [("xmin", 0), ("xmax", end), ("tiers?", "<exists>"), ("size", len(tiers))]
    for name, marks in tiers.items():
        starts = [0, *(one[1] for one in marks)]
        gaps = [(start, stop, "") for start, stop in zip(starts, [*(one[0] for one in marks), end], strict=True)]
        lines += [
            ("item [1]:\nclass", '"IntervalTier"'),
            ("name", f'"{name}"'),
            ("xmin", 0),
            ("xmax", end),
            ("intervals: size", len(marks + gaps)),
        ]
        for start, stop, label in sorted(marks + gaps):
            lines += [("intervals [12]:\nxmin", start), ("xmax", stop), ("text", '"' + label.replace('"', '""') + '"')]
    body = (f"{value} ! 7" if short else f"    {name}{' ' if '?' in name else ' = '}{value} " for name, value in lines)
    return "\n".join(['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *body])


def element(tag, *inside, **attributes):
    return f"<{tag} {' '.join(f'{name}={value!r}' for name, value in attributes.items())}>{''.join(inside)}</{tag}>"


def annotation(sort, value, **attributes):
    return element("ANNOTATION", element(f"{sort}_ANNOTATION", element("ANNOTATION_VALUE", value), **attributes))


def eaf(tiers, media="file:///C:/work/rec.wav", annotators=None, more=""):
    times, body = [], []
    for name, marks in tiers.items():
        own = []
        for start, end, label in marks:
            slots = {"TIME_SLOT_REF1": f"ts{len(times)}", "TIME_SLOT_REF2": f"ts{len(times) + 1}"}
            times += [start, end]
            own.append(annotation("ALIGNABLE", label, ANNOTATION_ID=f"a{len(times) // 2}", **slots))
        body.append(element("TIER", *own, TIER_ID=name, ANNOTATOR=(annotators or {}).get(name, "")))
    order = (
        element("TIME_SLOT", TIME_SLOT_ID=f"ts{at}", TIME_VALUE=f"{time * 1000:.0f}") for at, time in enumerate(times)
    )
    header = element("HEADER", element("MEDIA_DESCRIPTOR", MEDIA_URL=media))
    return element("ANNOTATION_DOCUMENT", header, element("TIME_ORDER", *order), *body, more)


WRITERS = {
    "TextGrid": lambda marks, at: textgrid({"sound": marks}, 9.0 + at),
    "textgrid": lambda marks, at: textgrid({"sound": marks}, 9.0 + at, short=True).encode("utf-16"),
    "eaf": lambda marks, at: eaf({"sound": marks}, f"../rec{at}.mp4"),
}


@pytest.mark.parametrize(
    "path", ["{who}/rec{at}", "rec{at}/{who}", "rec{at}_{who}", "{who}-rec{at}", "{who}/day/rec{at}_{who}"]
)
@pytest.mark.parametrize("ending", WRITERS)
def test_files_as_teams_name_them(path, ending, folder):
    files = {
        f"{path.format(who=who, at=at)}.{ending}": WRITERS[ending](marks, at)
        for who, marks in (("ana", ANA), ("bo", BO))
        for at in range(3)
    }
    study = agreement.read(folder(files))
    assert (study.name, study.annotators, list(study.items)) == ("sound", ("ana", "bo"), ["rec0", "rec1", "rec2"])
    assert (figure(study, "segment_f1"), study.kind.class_labels) == (F1, ('a "song"', "talk"))


@pytest.mark.parametrize("ending", WRITERS)
def test_one_recording_and_one_person(ending, folder):
    write = WRITERS[ending]
    study = agreement.read(folder({f"ana.{ending}": write(ANA, 0), f"bo.{ending}": write(BO, 0)}))
    assert (study.annotators, figure(study, "segment_f1")) == (("ana", "bo"), F1)
    alone = agreement.read(folder({f"clip_{at}.{ending}": write(ANA, at) for at in range(3)}, "alone"))
    assert (alone.n_items, alone.n_shared_items) == (3, 0)


def test_tiers_as_annotators(save):
    tiers = {"gesture_R1": ANA, "gesture_R2": BO}
    named = agreement.read(save(eaf(tiers, annotators={"gesture_R1": "ana", "gesture_R2": "bo"}), "rec.eaf"))
    assert (named.name, named.annotators, figure(named, "segment_f1")) == ("gesture", ("ana", "bo"), F1)
    path = save(textgrid(tiers), "rec.TextGrid")
    assert all(not one.n_shared_items and warned(one, "--annotator-from tier") for one in measured(path).values())
    assert figure(agreement.read(path, annotator_from="tier"), "segment_f1") == F1


def test_a_tier_that_refers_to_another_is_its_attribute(folder):
    def hands(*values):
        own = (
            annotation("REF", one, ANNOTATION_ID=f"r{at}", ANNOTATION_REF=f"a{at}") for at, one in enumerate(values, 1)
        )
        return element("TIER", *own, TIER_ID="hand", PARENT_REF="sign")

    path = folder(
        {"ana.eaf": eaf({"sign": ANA}, more=hands("L", "R", "R")), "bo.eaf": eaf({"sign": BO}, more=hands("L", "L"))}
    )
    study = measured(path)["hand"]
    assert (figure(study, "percent_agreement"), study.excluded) == (0.5, {"unmatched_region": 1})


def test_a_missing_tier_is_no_answer_and_points_are_only_counted(folder):
    points = textgrid({"sound": BO}).replace("size = 1", "size = 2") + '\n"TextTier" "beats" 0 9 1 2.5 "x"'
    path = folder({"ana.TextGrid": textgrid({"sound": ANA, "noise": BO}), "bo.TextGrid": points})
    assert (measured(path)["noise"].n_ratings, unmeasured(path)) == (1, {"beats": ("regions", 1)})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (textgrid({"sound": ANA})[:-40], "breaks off"),
        (b"ooBinaryFile\x08TextGrid", "binary form"),
        ('"Praat chronological TextGrid text file"\n0 9', "chronological"),
    ],
)
def test_bad_textgrids(content, message, save):
    with pytest.raises(agreement.InputError, match=message):
        agreement.read(save(content, "a.TextGrid"))


@pytest.mark.parametrize(
    "value",
    [
        lambda start, end, label: {"start": start, "end": end, "labels": [label]},
        lambda start, end, label: {"start": str(start), "end": str(end), "instant": False, "timeserieslabels": [label]},
        lambda start, end, label: {
            "start": f"2025-03-01 10:00:0{start}",
            "end": f"2025-03-01 10:00:0{end}",
            "timeserieslabels": [label],
        },
        lambda start, end, label: {
            "ranges": [{"start": int(10 * start), "end": int(10 * end) - 1}],
            "timelinelabels": [label],
        },
    ],
    ids=["audio", "series", "dates", "frames"],
)
def test_label_studios_regions(value, save):
    annotations = [
        {"completed_by": at, "result": [{"from_name": "q", "value": value(*one)} for one in own]}
        for at, own in enumerate((ANA, BO))
    ]
    study = agreement.read(save(json.dumps([{"id": 1, "data": {}, "annotations": annotations}]), "a.json"))
    assert (figure(study, "segment_f1"), figure(study, "mean_iou")) == pytest.approx(
        (F1, (1.4 / 1.5 + 1) / 2), abs=1e-6
    )


def test_prodigys_audio(save):
    lines = (
        {
            "_input_hash": 1,
            "_annotator_id": who,
            "answer": "accept",
            "_view_id": "audio_manual",
            "audio_spans": [dict(zip(("start", "end", "label"), one, strict=True)) for one in own],
        }
        for who, own in (("a", ANA), ("b", BO))
    )
    assert figure(agreement.read(save("\n".join(map(json.dumps, lines)), "a.jsonl")), "segment_f1") == F1


def test_elans_empty_default_tier_is_nobody(save):
    default = element("TIER", TIER_ID="default", LINGUISTIC_TYPE_REF="plain")
    content = eaf({"ana": ANA, "bo": BO}, more=default + element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="plain"))
    study = agreement.read(save(content, "rec.eaf"), annotator_from="tier")
    assert (study.annotators, figure(study, "segment_f1")) == (("ana", "bo"), F1)
