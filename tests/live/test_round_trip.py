"""Pull, edit, delete, pull, push, pull, on each kind of project."""

import json

import pytest
from helpers import ratings_of

import agreement
from agreement.ingest.sources.label_studio import mirror, review_queue
from agreement.ingest.sources.source import Source
from agreement.project.pushing import quiz_answers
from benchmarks import live_projects
from benchmarks.label_studio_server import TEAM
from benchmarks.live_projects import TONES, options, result, task

KINDS = {"tone": live_projects.choices, "names": live_projects.spans, "things": live_projects.boxes}


def ground_truth(project):
    return {task["id"]: one for task in project.tasks() for one in task["annotations"] if one["ground_truth"]}


def peoples_work(project):
    return [one for one in project.state()[0] if one["completed_by"] in project.owner.team()]


@pytest.mark.parametrize("question", KINDS)
def test_the_whole_round(make, owner, monkeypatch, question):
    monkeypatch.setattr(mirror, "TASKS_A_PAGE", 7)
    config, tasks = KINDS[question](owner.team(), 30)
    project = make(owner, config, tasks)
    assert "90 new, 0 changed and 0 removed" in project.pull()[1]
    assert project.project.study().annotators == TEAM
    project.assert_equals_the_export()

    first, second, third, *_ = project.tasks()
    other = next(
        one["result"]
        for task in tasks
        for one in task["annotations"]
        if one["result"] != first["annotations"][0]["result"]
    )
    owner.call("PATCH", f"/api/annotations/{first['annotations'][0]['id']}/", {"result": other})
    owner.call("DELETE", f"/api/annotations/{second['annotations'][1]['id']}/")
    owner.call("DELETE", f"/api/tasks/{third['id']}/")
    _, output, notes = project.run("pull")
    assert "86 ratings: 0 new, 1 changed and 4 removed" in output
    assert "no longer counted: 1 task" in notes
    project.assert_equals_the_export()

    queue = project.queue(question)
    before, work = ratings_of(queue.whole), peoples_work(project)
    disputed = agreement.disagreements(queue.whole)
    item = disputed["item"].iloc[-1]
    queue.decide(item, disputed[TEAM[2]].iloc[-1], "")
    project.push("--ground-truth", "--yes")
    (view,) = project.views()
    assert project.shown_in(view) == set(map(int, disputed["item"])) - {int(item)}
    (chosen,) = (one for one in work if (one["task"], one["completed_by"]) == (int(item), owner.team()[2]))
    written = ground_truth(project)
    assert list(written) == [int(item)]
    assert [one["value"] for one in written[int(item)]["result"]] == [one["value"] for one in chosen["result"]]
    assert peoples_work(project) == work

    state = project.state()
    assert "nothing to change. Already there: 1." in project.push("--ground-truth", "--yes")
    assert project.state() == state

    assert "No rating" in project.run("pull")[1]
    after = project.queue(question)
    assert (ratings_of(after.whole), after.whole.gold, after.unsettled) == (before, None, [])
    project.assert_equals_the_export()
    project.push("--ground-truth", "--yes")
    assert project.state() == state


def test_both_kinds_of_token_work(reviews, owner, monkeypatch):
    for token in (owner.token, f" Token {owner.token}\n", owner.personal_token):
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
        assert reviews.pull("--everything")[0] == 0
    for token in ("0" * 40, "a.b.c"):
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
        status, _, notes = reviews.pull()
        assert (status, "does not accept the token" in notes) == (2, True)


def test_a_new_task_with_a_deleted_ones_id_inherits_nothing(reviews, owner):
    last, session = reviews.tasks()[-1], reviews.session()
    item = str(last["id"])
    session.decision_queue("tone").decide(item, "neutral", "")
    session.attach("gold", Source("gold.csv", f"item,label\n{item},neutral\n{last['id'] - 1},neutral\n".encode()))
    session.keep_in_step()
    owner.call("DELETE", f"/api/tasks/{item}/")
    # It has the very same text, so only its time tells it apart.
    again = task(last["data"], owner.team(), lambda: [result("tone", "choices", {"choices": ["positive"]})])
    owner.call("POST", f"/api/projects/{reviews.id}/import", [again])
    assert reviews.tasks()[-1]["id"] == last["id"]

    assert "deleted since the last pull" in reviews.push("--ground-truth", "--yes")
    assert ground_truth(reviews) == {}
    notes = reviews.run("pull")[2]
    assert f"New tasks have the ids of deleted ones: “{item}”" in notes
    assert "decisions on 1 deleted item no longer count" in notes
    queue = reviews.queue()
    assert (queue.decisions, len(queue.stored)) == ({}, 1)
    assert list(queue.whole.items[queue.whole.item_details.has_gold]) == [str(last["id"] - 1)]
    reviews.assert_equals_the_export()
    assert "nothing to change" in reviews.push("--ground-truth", "--yes")


SURVEY = f"""<View><Text name="shown" value="$body"/>
<Rating name="stars" toName="shown" maxRating="7"/>
<Choices name="tone" toName="shown">{options("Choice", ["so-so", "great", "N/A", "never used"])}
<Choice value="awful" alias="x"/></Choices>
<Choices name="topics" toName="shown" choice="multiple">{options("Choice", ["price", "speed"])}</Choices>
<Number name="minutes" toName="shown"/>
<Taxonomy name="place" toName="shown" maxUsages="1">
<Choice value="Europe">{options("Choice", ["Oslo", "Rome"])}</Choice></Taxonomy>
<TextArea name="remark" toName="shown"/></View>"""


@pytest.fixture
def survey(make, owner):
    turns = iter(range(1000))

    def answer():
        turn = next(turns)
        return [
            result("remark", "textarea", {"text": ["ok"]}),
            result("place", "taxonomy", {"taxonomy": [["Europe", ["Oslo", "Rome"][turn % 2]]]}),
            result("minutes", "number", {"number": turn % 4}),
            result("topics", "choices", {"choices": [["price", "speed"][turn % 5 % 2]]}),
            result("tone", "choices", {"choices": [["x", "great", "so-so", "N/A"][turn % 7 % 4]]}),
            result("stars", "rating", {"rating": 2 + turn % 5 % 3}),
        ]

    return make(
        owner, SURVEY, [task({"body": str(number), "site": "a"}, owner.team(), answer) for number in range(12)]
    ).pulled()


def test_types_options_and_order_come_from_the_configuration(survey):
    reading = survey.project.reading()
    studies = {name: reading.study(name) for name in reading.questions}
    assert [(name, study.scale) for name, study in studies.items()] == [
        ("stars", "ordinal"),
        ("tone", "nominal"),
        ("topics", "multilabel"),
        ("minutes", "interval"),
        ("place", "nominal"),
    ]
    assert studies["stars"].labels == tuple("1234567")
    assert studies["tone"].labels == ("so-so", "great", "N/A", "never used", "x")
    assert studies["tone"].content.tolist() == list(map(str, range(12)))
    assert [warning for study in studies.values() for warning in study.warnings] == []
    survey.assert_equals_the_export(question="stars", order="1,2,3,4,5,6,7")


def test_each_type_of_decision_is_written_as_its_tag_stores_it(survey):
    item = str(survey.tasks()[0]["id"])
    for question, label in {
        "stars": "6",
        "tone": "x",
        "topics": "price|speed",
        "minutes": "2.5",
        "place": "Europe > Rome",
    }.items():
        survey.queue(question).decide(item, label, "")
    survey.push("--ground-truth", "--yes")
    assert {one["from_name"]: (one["type"], one["value"]) for one in ground_truth(survey)[int(item)]["result"]} == {
        "stars": ("rating", {"rating": 6}),
        "tone": ("choices", {"choices": ["x"]}),
        "topics": ("choices", {"choices": ["price", "speed"]}),
        "minutes": ("number", {"number": 2.5}),
        "place": ("taxonomy", {"taxonomy": [["Europe", "Rome"]]}),
    }


def test_a_changed_configuration_is_followed_but_the_users_own_choice_stands(survey, owner):
    session = survey.session()
    session.amend_labels("stars", scale="interval")
    session.keep_in_step()
    config = SURVEY.replace('maxRating="7"', 'maxRating="5"').replace("never used", "new")
    owner.call("PATCH", f"/api/projects/{survey.id}/", {"label_config": config})
    survey.pulled()
    stars, tone = (survey.project.study(question=name) for name in ("stars", "tone"))
    assert (stars.scale, stars.labels, tone.labels[3]) == ("interval", tuple("12345"), "new")


def test_skips_predictions_and_links(make, owner):
    config, tasks = live_projects.choices(owner.team(), 8)
    tasks[0]["annotations"][0] |= {"was_cancelled": True, "result": []}
    tasks = [
        one | {"predictions": [{"model_version": "tiny", "result": one["annotations"][1]["result"]}]} for one in tasks
    ]
    project = make(owner, config, [*tasks, {"data": {"text": "Nobody has labelled this."}}]).pulled()
    study = project.project.study()
    assert (study.n_ratings, study.excluded["skipped"], study.models) == (23, 1, ("tiny",))
    project.assert_equals_the_export()
    table = agreement.disagreements(study)
    assert list(table["link"]) == [f"{owner.address}/projects/{project.id}/data?task={item}" for item in table["item"]]
    assert f'href="{table["link"][0]}"' in project.run("report", "--format", "html")[1]
    assert owner.address not in project.run("report", "--format", "html", "--pseudonymise")[1]


@pytest.mark.parametrize("most_lines", [50, 2])
def test_the_queue_is_one_tab_that_follows_the_decisions(reviews, monkeypatch, most_lines):
    monkeypatch.setattr(review_queue, "MOST_LINES", most_lines)
    disputed, state = reviews.disputed(), reviews.state()
    assert reviews.push("--dry-run").count("joins the tab") == len(disputed) > 3
    assert reviews.state() == state
    reviews.push()
    assert [reviews.shown_in(view) for view in reviews.views()] == [disputed]
    assert "already shows" in reviews.push()
    for items in (sorted(disputed)[:1], sorted(disputed)[1:]):
        for item in items:
            reviews.queue().decide(str(item), "neutral", "")
        assert f"0 in and {len(items)} out" in reviews.push()
        disputed -= set(items)
        assert [reviews.shown_in(view) for view in reviews.views()] == [disputed]
    assert reviews.state()[0] == state[0]


def test_ground_truth_follows_its_decision(reviews):
    item = min(reviews.disputed())
    for label, step in (("neutral", "add 1"), ("negative", "update 1")):
        reviews.queue().decide(str(item), label, "")
        assert step in reviews.push("--ground-truth", "--yes")
        assert ground_truth(reviews)[item]["result"][0]["value"] == {"choices": [label]}
    for _ in range(2):
        queue = reviews.queue()
        queue.undo(queue.last)
    assert "remove 1" in reviews.push("--ground-truth", "--yes")
    assert ground_truth(reviews) == {}


def test_nobodys_work_is_touched(reviews, owner):
    starred, edited, changed, fresh, *_ = reviews.tasks()
    owner.call("PATCH", f"/api/annotations/{starred['annotations'][0]['id']}/", {"ground_truth": True})
    reviews.pulled().queue().decide(str(edited["id"]), "neutral", "")
    reviews.push("--ground-truth", "--yes")
    # Saving in the browser adds the time that it took.
    owner.call("PATCH", f"/api/annotations/{ground_truth(reviews)[edited['id']]['id']}/", {"lead_time": 4.001097})
    owner.call("PATCH", f"/api/annotations/{changed['annotations'][0]['id']}/", {"result": []})
    for one in (starred, edited, changed):
        reviews.queue().decide(str(one["id"]), "negative", "")
    reviews.queue().decide(str(fresh["id"]), "sarcastic", "")
    annotations = reviews.state()[0]
    output = reviews.push("--ground-truth", "--yes")
    for reason in (
        "ground truth already",
        "edited in Label Studio",
        "changed since the last pull",
        "not among the options",
    ):
        assert reason in output
    assert reviews.state()[0] == annotations
    assert reviews.pulled().project.study().annotators == TEAM


def test_another_projects_ground_truth_is_left(reviews):
    reviews.queue().decide(str(min(reviews.disputed())), "neutral", "")
    reviews.push("--ground-truth", "--yes")
    reviews.name = "A colleague's copy"
    reviews.pulled().push("--ground-truth", "--yes")
    assert len(ground_truth(reviews)) == 1


def test_a_result_that_was_corrected_through_the_api_is_left(reviews, owner):
    id = min(reviews.disputed())
    reviews.queue().decide(str(id), "neutral", "")
    reviews.push("--ground-truth", "--yes")
    (own,) = (written := ground_truth(reviews)[id])["result"]
    owner.call("PATCH", f"/api/annotations/{written['id']}/", {"result": [own | {"value": {"choices": ["negative"]}}]})
    assert "edited in Label Studio" in reviews.push("--ground-truth", "--yes")
    assert ground_truth(reviews)[id]["result"][0]["value"] == {"choices": ["negative"]}


def test_an_imported_copy_leaves_what_the_original_has_sent(reviews, command, tmp_path):
    archive = tmp_path / "p.agreement"
    command("project", "export", reviews.name, "--workspace", reviews.workspace, "--output", archive)
    reviews.queue().decide(str(min(reviews.disputed())), "neutral", "")
    reviews.push("--ground-truth", "--yes")
    reviews.workspace = tmp_path / "other.sqlite"
    command("project", "import", archive, "--workspace", reviews.workspace)
    reviews.pulled().push("--ground-truth", "--yes")
    assert len(ground_truth(reviews)) == 1


def test_a_quiz_goes_out_once_and_its_answers_come_back(reviews, owner):
    items = list(map(str, sorted(reviews.disputed())))[:4]
    for item in items:
        reviews.queue().decide(item, "neutral", "")
    session = reviews.session()
    calibration = session.calibration(session.decision_queue("tone"))
    calibration.promote(items[:3])
    calibration.hand_out({"": items[:3]})
    output = reviews.push("--quiz", "--ground-truth", "--yes")
    assert "quiz's 3 tasks" in output
    assert "Kept back: 3 items promoted to gold" in output
    assert list(ground_truth(reviews)) == [int(items[3])]
    assert "already has the quiz" in reviews.push("--quiz", "--yes")

    quiz_project = reviews.id + 1
    tasks = owner.call("GET", f"/api/tasks/?project={quiz_project}&fields=all")["tasks"]
    assert len(tasks) == 3
    assert not any(tone in json.dumps(one["data"]) or one["annotations"] for one in tasks for tone in TONES)
    for one, label in zip(tasks, ("neutral", "neutral", "positive"), strict=True):
        answer = result("label", "choices", {"choices": [label]}) | {"to_name": "content"}
        owner.call(
            "POST", f"/api/tasks/{one['id']}/annotations/", {"completed_by": owner.team()[0], "result": [answer]}
        )
    calibration = session.calibration(session.decision_queue("tone"))
    assert calibration.seen.by("anyone") == {items[3]}
    (quiz,) = calibration.quizzes
    calibration.take_answers(quiz_answers(reviews.project, owner.token, quiz))
    assert [(one.person, one.right) for one in calibration.results(quiz, 0.95)] == [(TEAM[0], 2)]


def test_a_quiz_shows_all_that_the_project_shows(make, owner):
    shown = '<Text name="shown" value="$prompt"/><Header value="The reply"/><Text name="reply" value="$reply"/>'
    tag = '<Choices name="tone" toName="shown"><Choice value="Right" alias="1"/><Choice value="Wrong" alias="0"/>'
    votes = iter("101" * 3)
    data = [{"prompt": f"Question {n}?", "reply": f"Reply {n}.", "hint": "1"} for n in range(3)]
    tasks = [task(one, owner.team(), lambda: [result("tone", "choices", {"choices": [next(votes)]})]) for one in data]
    project = make(owner, f"<View>{shown}{tag}</Choices></View>", tasks).pulled()
    items = list(project.project.study().items)
    for item in items:
        project.queue().decide(item, "1", "")
    calibration = project.session().calibration(project.queue())
    calibration.promote(items)
    calibration.hand_out({"": items})
    project.push("--quiz", "--yes")
    config = owner.call("GET", f"/api/projects/{project.id + 1}/")["label_config"]
    assert all(part in config for part in ("$prompt", "The reply", "$reply", 'value="Right" alias="1"'))
    asked = [one["data"] for one in owner.call("GET", f"/api/tasks/?project={project.id + 1}&fields=all")["tasks"]]
    assert sorted(one["reply"] for one in asked) == [one["reply"] for one in data]
    assert not any("hint" in one for one in asked)


def test_the_projects_are_listed(reviews, owner, command):
    status, output, _ = command("pull", "label-studio", f"{owner.address}/projects/{reviews.id}/data?tab=1")
    assert status == 0
    assert any(line.split()[0] == str(reviews.id) and line.endswith("20 tasks") for line in output.splitlines())
    reviews.name, reviews.id = "Another", 999999
    assert "There is no project 999999" in reviews.pull()[2]
    assert reviews.project.saved is None
