"""Whatever happens on the server, also in the middle of a pull, the project ends up as the server is."""

import random
from datetime import timedelta

import pytest
from helpers import ratings_of

from agreement.core.errors import InputError
from agreement.ingest.sources.label_studio import mirror
from agreement.ingest.sources.live_tools import LABEL_STUDIO
from agreement.project.connections import Remote
from agreement.project.pulling import pull
from benchmarks import live_projects
from benchmarks.live_projects import TONES, options, result, task


@pytest.fixture(autouse=True)
def no_margin(monkeypatch):
    """Otherwise all that a test does would fall within it, and be fetched anyway."""
    monkeypatch.setattr(mirror, "_IN_FLIGHT", timedelta(0))


def truth(stand_in):
    emails = {user["id"]: user["email"] for user in stand_in.users}
    return sorted(
        (str(id), emails[one["completed_by"]], one["result"][0]["value"]["choices"][0])
        for id, task in stand_in.tasks.items()
        for one in task["annotations"]
    )


def age(stand_in):
    for id, one in stand_in.tasks.items():
        one["updated_at"] = f"2025-01-01T00:00:{id:02}.000000Z"


def happen(stand_in, owner, rng):
    id = rng.choice([max(stand_in.tasks), rng.choice(list(stand_in.tasks))])
    annotations, what = stand_in.tasks[id]["annotations"], rng.choice(["edit", "drop", "delete", "add", "replace"])
    if what == "edit" and annotations:
        answer = [result("tone", "choices", {"choices": [rng.choice(TONES)]})]
        owner.call("PATCH", f"/api/annotations/{annotations[0]['id']}/", {"result": answer})
    if what == "drop" and annotations:
        owner.call("DELETE", f"/api/annotations/{annotations[-1]['id']}/")
    if what in ("delete", "replace"):
        owner.call("DELETE", f"/api/tasks/{id}/")
    if what in ("add", "replace"):
        owner.call("POST", "/api/projects/1/import", live_projects.choices(owner.team(), 1, rng.randrange(999))[1])


@pytest.mark.parametrize("seed", range(12))
def test_a_quiet_pull_after_any_changes_equals_the_server(faulty, stand_in, monkeypatch, seed):
    monkeypatch.setattr(mirror, "TASKS_A_PAGE", 3)
    monkeypatch.setattr(mirror, "_STAMPS_A_PAGE", 6)
    owner, rng, project = faulty.owner, random.Random(seed), faulty.project
    remote = Remote(LABEL_STUDIO, owner.address, "1")

    def meanwhile(request):
        if request.path == "/api/tasks/" and rng.random() < 0.25:
            happen(stand_in, owner, rng)

    age(stand_in)
    for turn in range(3):
        for _ in range(rng.randrange(4)):
            happen(stand_in, owner, rng)
        stand_in.fault = meanwhile
        pull(project, remote, owner.token, everything=turn == 0)
        stand_in.fault = lambda request: None
        pull(project, remote, owner.token)
        assert ratings_of(project.study()) == truth(stand_in)


def test_a_deletion_between_two_pages_loses_no_other_task(faulty, stand_in, monkeypatch):
    monkeypatch.setattr(mirror, "TASKS_A_PAGE", 7)
    age(stand_in)

    def delete_the_first(request):
        if request.query.get("page") == "2":
            stand_in.tasks.pop(1, None)

    stand_in.fault = delete_the_first
    faulty.name = "First pull"
    assert ratings_of(faulty.pulled().project.study()) == truth(stand_in)


def test_with_nothing_new_one_task_is_fetched_and_the_ratings_stay(faulty, stand_in):
    age(stand_in)
    faulty.pull("--everything")
    edition = faulty.project.saved.edition
    stand_in.requests = []
    assert "No rating" in faulty.pull()[1]
    (listing,) = (request for request in stand_in.requests if "tasks" in request.path)
    assert stand_in.get_api_tasks(listing)[1]["total"] == 1
    assert faulty.project.saved.edition == edition
    assert {request.method for request in stand_in.requests if "token" not in request.path} == {"GET"}


def test_a_change_without_a_time_is_found_by_the_counts_or_by_fetching_everything(faulty, stand_in):
    age(stand_in)
    faulty.pull("--everything")
    stand_in.tasks[2]["annotations"][0]["ground_truth"] = True
    assert faulty.pulled().project.study().item_details.has_gold.sum() == 1
    stand_in.tasks[3]["data"] = {"text": "Rewritten"}
    faulty.pull("--everything")
    assert faulty.project.study().content[2] == "Rewritten"


@pytest.mark.parametrize(("relabelled", "days"), [(range(1, 21), 7), ([3], 0)])
def test_a_relabelling_in_bulk_is_found_at_once_or_within_the_week(faulty, stand_in, monkeypatch, relabelled, days):
    age(stand_in)
    faulty.pull("--everything")
    for id in relabelled:
        stand_in.tasks[id]["annotations"][0]["result"] = [result("tone", "choices", {"choices": ["mixed"]})]
    monkeypatch.setattr(mirror, "_TRUSTED_FOR", timedelta(days))
    assert ratings_of(faulty.pulled().project.study()) == truth(stand_in)


def test_rearranged_options_do_not_move_a_scale_that_the_user_made(faulty, stand_in):
    session = faulty.session()
    session.amend_labels("tone", scale="ordinal")
    session.keep_in_step()
    config = stand_in.projects[1]["label_config"].replace(options("Choice", TONES), options("Choice", TONES[::2]))
    faulty.owner.call("PATCH", "/api/projects/1/", {"label_config": config})
    assert "keeps its order" in faulty.pull()[2]
    assert faulty.project.study().labels == tuple(TONES)


def test_a_pulled_projects_export_cannot_be_removed(faulty):
    with pytest.raises(InputError, match="no export to remove"):
        faulty.project.remove(faulty.project.exports[0].id)


def test_someone_who_has_left_keeps_their_name(faulty, stand_in):
    before = ratings_of(faulty.project.study())
    del stand_in.users[1]
    faulty.pull("--everything")
    assert ratings_of(faulty.project.study()) == before


def asking(make, owner, tag, answers, kind="choices"):
    given = iter(answers * 12)
    tasks = [task({"text": str(n)}, owner.team(), lambda: [result("q", kind, {kind: next(given)})]) for n in range(4)]
    return make(owner, f'<View><Text name="shown" value="$text"/>{tag}</View>', tasks).pulled()


def choices(*labels, choice="single"):
    return f'<Choices name="q" toName="shown" choice="{choice}">{options("Choice", labels)}</Choices>'


@pytest.mark.parametrize(
    ("tag", "kind", "answers", "scale", "labels", "warning"),
    [
        (choices("b", "a"), "choices", [["a"], ["old"]], "nominal", ("b", "a", "old"), "does not offer “old”"),
        (choices("b", "a"), "choices", [["a"], ["a", "b"]], "multilabel", ("a", "a|b"), "Some gave several"),
        (choices("a", choice="multiple"), "choices", [["a"], ["a", "b"]], "multilabel", ("a", "a|b"), "offer “b”"),
        (choices("a", "A"), "choices", [["a"], ["A"]], "nominal", ("a", "A"), ""),
        (choices("x|y", "z"), "choices", [["x|y"], ["z"]], "nominal", ("x|y", "z"), "counts as one label"),
        (choices("3", "1", "2"), "choices", [["1"], ["2"]], "nominal", ("3", "1", "2"), "unordered codes"),
        ('<Choices name="q" toName="shown" value="$own"/>', "choices", [["b"], ["a"]], "nominal", ("a", "b"), ""),
        ('<Rating name="q" toName="shown" maxRating="2"/>', "rating", [0, 2], "ordinal", tuple("012"), "offer “0”"),
    ],
)
def test_answers_that_depart_from_the_setup(make, stand_in_owner, tag, kind, answers, scale, labels, warning):
    study = asking(make, stand_in_owner, tag, answers, kind).project.study()
    assert (study.scale, study.labels, study.n_ratings) == (scale, labels, 12)
    assert warning in " ".join(study.warnings) if warning else not study.warnings


def test_blanks_beside_single_ticks_are_no_agreement(make, stand_in_owner):
    given = [[]] * 6 + [["a"], ["b"]] * 3
    study = asking(make, stand_in_owner, choices("a", "b", choice="multiple"), given).project.study()
    assert (study.labels, study.n_ratings) == (("a", "b"), 6)
    assert "blanks are left out" in " ".join(study.warnings)


@pytest.mark.parametrize("rule", ['required="true"', 'visibleWhen="choice-selected"'])
def test_whoever_was_not_asked_has_not_ticked_nothing(make, stand_in_owner, rule):
    tag = choices("a", "b", choice="multiple").replace("choice=", f"{rule} choice=")
    study = asking(make, stand_in_owner, tag, [[]] * 6 + [["a"], ["a", "b"]] * 3).project.study()
    assert (study.labels, study.n_ratings) == (("a", "a|b"), 6)


def test_a_rating_of_regions_has_its_scale_and_is_not_sent_back(make, stand_in_owner):
    tags = '<Labels name="name" toName="shown"/><Rating name="q" toName="shown" perRegion="true"/>'
    stars, place = iter([1, 2, 2] * 4), {"start": 0, "end": 2}

    def results():
        own = [
            result("name", "labels", place | {"labels": ["x"]}),
            result("q", "rating", place | {"rating": next(stars)}),
        ]
        return [one | {"id": "r"} for one in own]

    tasks = [task({"text": f"No {n}"}, stand_in_owner.team(), results) for n in range(4)]
    project = make(stand_in_owner, f'<View><Text name="shown" value="$text"/>{tags}</View>', tasks).pulled()
    study = project.project.study(question="q")
    assert (study.scale, study.labels, study.n_ratings) == ("ordinal", tuple("12345"), 12)
    project.queue("q").decide(study.items[0], "2", "")
    assert "is about a region" in project.push("--ground-truth", "--yes")


def test_a_renamed_label_is_written_as_the_tool_spells_it_and_a_merged_one_is_not(make, stand_in_owner, stand_in):
    project = asking(make, stand_in_owner, choices("a", "b", "c"), [["a"], ["b"], ["c"]])
    session = project.session()
    session.amend_labels("q", rename_labels={"a": "apple", "b": "other", "c": "other"})
    session.keep_in_step()
    for item, label in (("1", "apple"), ("2", "other")):
        session.decision_queue("q").decide(item, label, "")
    assert "“other” is not among the options" in project.push("--ground-truth", "--yes")
    assert [one["result"][0]["value"] for id in (1, 2) for one in stand_in.tasks[id]["annotations"][3:]] == [
        {"choices": ["a"]}
    ]


def test_files_and_pulls_are_not_mixed(faulty, command):
    where, export = ("--workspace", faulty.workspace), faulty.export()
    for arguments in (
        ("add", faulty.name, export),
        ("edit", faulty.name, faulty.project.exports[0].id, "--vendor", "V"),
    ):
        status, _, notes = command("project", *arguments, *where)
        assert (status, "is pulled from Label Studio" in notes) == (2, True)
    faulty.id = 2
    assert "is pulled from project 1" in faulty.pull()[2]
    faulty.name, faulty.id = "By hand", 1
    assert command("project", "add", faulty.name, export, *where)[0] == 0
    assert "made of files" in faulty.pull()[2]
    assert "made of files" in faulty.run("push")[2]


def test_a_script_must_say_yes_to_more_than_the_queue_and_a_person_is_asked(faulty, stand_in, monkeypatch):
    faulty.queue().decide("1", "neutral", "")
    state = faulty.state()
    assert "--yes" in faulty.run("push", "--ground-truth")[2]
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: False)
    faulty.push()
    assert faulty.state() == state

    def decide_otherwise(*_, **__):
        faulty.queue().decide("1", "negative", "")
        return True

    monkeypatch.setattr("typer.confirm", decide_otherwise)
    assert "Something has changed" in faulty.run("push", "--ground-truth")[2]
    assert faulty.state() == state
