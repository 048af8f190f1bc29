"""What only a real Label Studio can show."""

import json
import os
import shutil

import pytest
import recording
from helpers import ratings_of
from playwright.sync_api import expect, sync_playwright
from stand_in import REPLIES

import agreement
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from benchmarks import live_projects, marked_exports
from benchmarks.label_studio_server import OWNER
from benchmarks.live_projects import options, result, task


def test_the_recorded_replies_are_still_the_servers(real_owner):
    replies = recording.replies_of(real_owner)
    if os.environ.get("AGREEMENT_RECORD"):
        recording.save(replies)
    assert {name: one["status"] for name, one in replies.items()} == {
        name: one["status"] for name, one in REPLIES.items()
    }
    assert recording.shape_of(replies) == recording.shape_of(REPLIES)


@pytest.mark.parametrize("form", ["JSON", "JSON_MIN", "CSV"])
def test_what_was_written_is_no_rating_in_any_export(make, real_owner, form):
    project = make(real_owner, *live_projects.choices(real_owner.team(), 20)).pulled()
    before = ratings_of(agreement.read(project.export(form)))
    project.queue().decide(str(min(project.disputed())), "neutral", "")
    project.push("--ground-truth", "--yes")
    after = agreement.read(project.export(form))
    assert ratings_of(after) == before
    assert "decision sent back (1)" in " ".join(after.notes)


def test_a_quiz_on_sets_comes_back_as_csv(make, real_owner):
    ticks = iter([["a"], ["a", "b"], ["c"]] * 6)
    asked = f'<Choices name="q" toName="shown" choice="multiple">{options("Choice", "abc")}</Choices>'
    config = f'<View><Text name="shown" value="$text"/>{asked}</View>'
    tasks = [
        task({"text": f"Text {n}"}, real_owner.team(), lambda: [result("q", "choices", {"choices": next(ticks)})])
        for n in range(6)
    ]
    project = make(real_owner, config, tasks).pulled()
    items = [str(one["id"]) for one in project.tasks()]
    for item in items:
        project.queue("q").decide(item, "a|b", "")
    session = project.session()
    calibration = session.calibration(session.decision_queue("q"))
    calibration.hand_out({"": items})
    project.push("--quiz", "--yes")
    for place, one in enumerate(real_owner.call("GET", f"/api/tasks/?project={project.id + 1}")["tasks"]):
        answer = result("label", "choices", {"choices": ["b", "a"] if place else ["a"]}) | {"to_name": "content"}
        real_owner.call("POST", f"/api/tasks/{one['id']}/annotations/", {"result": [answer]})
    calibration.take_answers(Files.of_uploads([Source("quiz.csv", real_owner.export(project.id + 1, "CSV"))]))
    assert [one.right for one in calibration.results(calibration.quizzes[0], 0.95)] == [5]


@pytest.mark.parametrize("size", [20, 200])
def test_the_tab_and_the_links_open_in_label_studio(make, real_owner, size):
    """A filter that the server accepts can still keep its pages from loading."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("it needs Chromium on the PATH")
    project = make(real_owner, *live_projects.choices(real_owner.team(), size)).pulled()
    project.push()
    (view,), address = project.views(), real_owner.address
    disputed = agreement.disagreements(project.project.study())
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"]).new_page()
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/user/login")
        page.fill("#email", OWNER)
        page.fill("#password", real_owner.password)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.goto(f"{address}/projects/{project.id}/data?tab={view['id']}")
        expect(page.get_by_text(f"Tasks: {len(disputed)} / {size}")).to_be_visible(timeout=60_000)
        page.goto(disputed["link"].iloc[-1])
        expect(page.locator(".lsf-main-view")).to_contain_text(disputed["content"].iloc[-1], timeout=60_000)
    assert "already shows" in project.push()


@pytest.mark.parametrize(
    ("kind", "shown", "tag"),
    [
        ("spans", '<Text name="text" value="$text"/>', 'Labels toName="text"'),
        ("segments", '<Audio name="audio" value="$audio"/>', 'Labels toName="audio"'),
        ("boxes", '<Image name="image" value="$image"/>', 'RectangleLabels toName="image"'),
        ("masks", '<Image name="image" value="$image"/>', 'PolygonLabels toName="image"'),
    ],
)
def test_final_labels_are_imported_as_they_were_written(kind, shown, tag, make, real_owner, command, tmp_path):
    export, final = marked_exports.label_studio(tmp_path / "marks.json", kind, 6, 4), tmp_path / "final.json"
    only_cy = ["--drop-annotators", "ana", "--drop-annotators", "bo"]
    assert command("consensus", export, "--for", "label-studio", "--output", final, *only_cy)[0] == 0
    labels = options("Label", [f"label {code}" for code in range(5)])
    config = f'<View>{shown}<{tag} name="{kind}">{labels}</{tag.split()[0]}></View>'
    written = json.loads(final.read_text())
    imported = json.loads(real_owner.export(make(real_owner, config, written).id, "JSON"))
    assert [one["annotations"][0]["result"] for one in imported] == [one["annotations"][0]["result"] for one in written]
