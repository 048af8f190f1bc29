"""Vendors' deliveries in a project: their terms, their verdicts over time, and redeliveries."""

import io
import json
import shlex
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from scipy.stats import binomtest, hypergeom

import agreement
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.archive import archive_of, import_archive
from agreement.project.arrival import Arrival
from agreement.project.cases import DeliveryCase
from agreement.project.database import Database
from agreement.project.scorecard import needing_attention, scorecard
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.project.vendors import Vendors
from agreement.report.verdicts import VERDICT_WRITERS

AUDIT = "[audit]\nacceptable_error = 0.05\nrejectable_error = 0.3\n"
GOLD = "judge_by = 'estimate'\n[gold]\naccuracy_at_least = 0.8\n"
TABLES = ("vendor_terms", "deliveries", "delivery_files", "verdicts")


def at_least(items):
    return Source("terms.toml", f"[delivery]\nitems = {items}".encode())


def truth(items):
    return ["xy"[int(item) % 2] for item in items]


@pytest.fixture
def project(tmp_path):
    return agreement.open_project("Tickets", workspace=tmp_path / "workspace.sqlite")


@pytest.fixture
def vendors(project):
    return Vendors(project)


@pytest.fixture
def deliver(project, save):
    def add(items, vendor="Acme", wrong=0, names=("item", "annotator", "label"), **options):
        day = len(project.exports) + 1 if project.saved else 1
        labels = truth(item + (place < wrong) for place, item in enumerate(items))
        table = pd.DataFrame(dict(zip(names, (items, f"person {day}", labels), strict=True)))
        path = save(table.to_csv(index=False), f"delivery {day}.csv")
        project.add(path, date=f"2026-03-{day:02}", vendor=vendor, **options)
        return path

    return add


@pytest.fixture
def accept(command, project):
    def run(*arguments, verb="accept"):
        return command(verb, "--project", project.name, "--workspace", project.database.path, *arguments)

    return run


def audit(vendors, delivery):
    filling = vendors.contract(delivery).filling(vendors.batch(delivery).study("label"))
    while (place := filling.next_place()) is not None:
        filling = filling.answering(place, *truth([filling.sample.study.items[filling.sample.items[place]]]))
    vendors.use_sheet(delivery, Source("sheet.csv", filling.sheet().to_csv(index=False).encode()))
    return filling.sheet()


def statuses(vendors):
    return [one.delivery.status for attempts in scorecard(vendors).values() for one in attempts]


def test_each_delivery_is_judged_alone_by_its_own_vendors_terms(deliver, vendors):
    for items, vendor in (
        (range(30), "Acme"),
        (range(30, 40), "ACME"),
        (range(40, 50), "Birch"),
        (range(50, 60), "Cedar"),
    ):
        deliver(items, vendor)
    vendors.use_terms("acme", at_least(20))
    vendors.use_terms("Birch", at_least(10))
    assert statuses(vendors) == ["accepted", "rejected", "accepted", "awaiting terms"]


def test_new_terms_leave_past_verdicts_until_asked_and_then_the_old_one_stays_on_record(deliver, vendors):
    deliver(range(30))
    vendors.use_terms("Acme", at_least(20))
    assert statuses(vendors) == ["accepted"]
    deliver(range(30, 60))
    vendors.use_terms("Acme", at_least(40))
    assert statuses(vendors) == ["accepted", "rejected"]
    first, second = vendors.deliveries()
    assert (first.changed_since, second.changed_since) == (["the vendor's terms"], [])
    vendors.reopen(first)
    assert statuses(vendors) == ["rejected", "rejected"]
    assert [one.record.verdict for one in vendors.deliveries()[0].overturned] == ["accept"]


def test_nor_do_new_gold_or_renamed_labels_rewrite_a_verdict(deliver, vendors):
    deliver(range(40), wrong=4, gold=pd.DataFrame({"item": range(40), "label": truth(range(40))}))
    vendors.use_terms("Acme", Source("terms.toml", GOLD.encode()))
    record = vendors.judged(vendors.deliveries()[0]).record
    interval = binomtest(4, 40).proportion_ci(0.95)
    assert (record.error, record.low, record.high) == pytest.approx((0.1, interval.low, interval.high))
    deliver(range(40, 80), gold=pd.DataFrame({"item": [1, 41], "label": "y"}), rename_labels={"x": "y"})
    first = vendors.deliveries()[0]
    assert first.changed_since == ["the gold labels", "the reading settings"]
    assert Vendors(vendors.project).judge(first).verdict.clauses[0].value == 0.9


def test_a_redelivery_is_a_further_attempt_with_a_fresh_sample_and_a_higher_risk(deliver, vendors, project):
    deliver(range(60), wrong=60)
    vendors.use_terms("Acme", Source("terms.toml", AUDIT.encode()))
    assert [one.status for one in needing_attention(project)] == ["awaiting an audit"]
    first = audit(vendors, vendors.deliveries()[0])
    assert (statuses(vendors), [one.status for one in needing_attention(project)]) == (["rejected"], ["rejected"])
    deliver(range(60), "Birch")
    deliver(range(60), wrong=60)
    second = audit(vendors, vendors.deliveries("Acme")[1])
    assert set(first["item"]) != set(second["item"])
    deliver(range(60))
    audit(vendors, vendors.deliveries("Acme")[2])
    attempts = scorecard(vendors)["Acme"]
    assert [(one.lot, one.number, one.delivery.status) for one in attempts] == [
        *((1, 1, "rejected"), (1, 2, "rejected"), (1, 3, "accepted"))
    ]
    plan = agreement.plan_audit(60, acceptable=0.05, rejectable=0.3)
    always_fails = hypergeom.sf(plan.accept_up_to, 60, 18, plan.sample_size) ** 3
    (caution,) = attempts[2].cautions()
    assert f"up to {1 - always_fails:.1%} of the time" in caution
    assert caution in DeliveryCase(vendors, attempts[2].delivery).evidence().verdict.cautions
    assert [one.vendor for one in needing_attention(project)] == ["Birch"]


@pytest.mark.parametrize(
    ("least", "then", "attempt", "caution", "waiting"),
    [
        (99, range(10, 30), 1, "", 2),
        (99, range(9, 29), 2, "It lacks 9 of the items", 1),
        (99, range(5), 2, "It lacks 15 of the items", 2),
        (25, range(30), 2, "no limit on that risk", 0),
        (5, range(30), 1, "may hide errors", 0),
    ],
    ids=["half", "over half", "a small part", "topped up", "cumulative"],
)
def test_what_counts_as_a_redelivery(deliver, vendors, project, least, then, attempt, caution, waiting):
    deliver(range(20))
    deliver(then)
    vendors.use_terms("Acme", at_least(least))
    second = scorecard(vendors)["Acme"][1]
    assert (second.number, len(needing_attention(project))) == (attempt, waiting)
    assert [caution in one for one in second.cautions()] == [True] * bool(caution)


def test_all_of_it_travels_with_the_project_and_goes_with_what_it_belongs_to(deliver, vendors, project):
    def rows(database):
        with database.transaction() as sql:
            return [sql.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in TABLES]

    deliver(range(60))
    deliver(range(60, 70), None)
    vendors.use_terms("Acme", Source("terms.toml", AUDIT.encode()))
    audit(vendors, vendors.deliveries()[0])
    assert statuses(vendors) == ["accepted"]
    copy = import_archive(Database(None), Source("copy.agreement", archive_of(project)))
    assert [one.record for one in Vendors(copy).deliveries()] == [vendors.deliveries()[0].record]
    copy.delete()
    project.remove("delivery 1.csv")
    assert (rows(copy.database), rows(project.database)) == ([0, 0, 0, 0], [1, 0, 0, 0])


@pytest.mark.parametrize(("terms", "has_gold"), [(AUDIT, False), (GOLD + AUDIT, True)], ids=["audit", "gold"])
def test_the_vendor_reruns_it_from_its_own_file(deliver, vendors, command, monkeypatch, tmp_path, terms, has_gold):
    deliver(range(100, 110), gold=pd.DataFrame({"item": [3, 50, 107], "label": ["y", "x", "y"]}))
    own = {"item": "ticket", "annotator": "who", "label": "topic"}
    deliver(range(60), wrong=40, names=own.values(), **own)
    vendors.use_terms("Acme", Source("terms.toml", terms.encode()))
    case = DeliveryCase(vendors, vendors.deliveries()[1])
    audit(vendors, case.delivery)
    case.refresh()
    bundle = zipfile.ZipFile(io.BytesIO(case.for_the_vendor().bundle({"json": VERDICT_WRITERS["json"]})))
    bundle.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    sent = json.loads(bundle.read("acceptance-report.json"))
    status, rerun, notes = command(*shlex.split(sent["command"])[1:])
    assert status == 1, notes
    assert json.loads(rerun)["clauses"] == sent["clauses"]
    assert (any(file["role"] == "gold" for file in sent["files"]), "107" in str(sent["cautions"])) == (has_gold, False)


def test_the_command_keeps_terms_and_an_audit_only_when_told_to(deliver, accept, command, save, tmp_path):
    deliver(range(60))
    deliver(range(60, 120), "Birch")
    terms, sheet = save(AUDIT, "terms.toml"), tmp_path / "sheet.csv"
    assert accept("--vendor", "acme", "--terms", terms)[0] == 3
    assert "“Acme” has no terms" in accept("--vendor", "acme")[2]
    assert accept("--vendor", "acme", "--terms", terms, "--save")[0] == 3
    assert "“Birch” has no terms" in accept()[2]
    assert accept("--to", "2026-03-01", "--output", sheet, verb="sample")[0] == 0
    drawn = pd.read_csv(sheet)
    drawn.assign(label=truth(drawn["item"])).to_csv(sheet, index=False)
    for options, status in (
        (("--audit", sheet), 0),
        ((), 3),
        (("--audit", sheet, "--save"), 0),
        ((), 0),
        (("--terms", save("[delivery]\nitems = 61", "more.toml"), "--rename-labels", "x=X"), 1),
    ):
        found, report, _ = accept("--delivery", "delivery 1.csv", "--format", "json", *options)
        assert (found, command(*shlex.split(json.loads(report)["command"])[1:])[1]) == (status, report)


def test_a_project_without_vendors_is_judged_as_a_whole_or_by_period(deliver, accept, command, save):
    deliver(range(30), None)
    deliver(range(30, 60), None)
    assert "The project has no terms" in accept()[2]
    assert accept("--terms", save("[delivery]\nitems = 60", "terms.toml"), "--save")[0] == 0
    for options, status in (((), 0), (("--from", "2026-03-02"), 1)):
        found, report, _ = accept("--format", "json", *options)
        assert (found, command(*shlex.split(json.loads(report)["command"])[1:])[1]) == (status, report)
    assert "has no deliveries" in accept("--vendor", "Acme")[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--vendor", "Birch"), "It has “Acme”"),
        (("--delivery", "other.csv"), "No export goes by"),
        (("--from", "2027-01-01"), "No delivery is dated"),
        (("--save", "--rename-labels", "x=y"), "no period or reading options"),
        (("--save", "--audit", "delivery 1.csv"), "not the drawn sample"),
        (("--save", "--seed", "-1"), "seed"),
    ],
)
def test_what_does_not_fit_is_refused_and_nothing_is_kept(deliver, accept, save, vendors, monkeypatch, options, cause):
    monkeypatch.chdir(deliver(range(60)).parent)
    status, _, notes = accept("--terms", save(AUDIT, "terms.toml"), *options)
    assert (status, cause in notes, vendors.deliveries()[0].status) == (2, True, "awaiting terms")


def test_ratings_that_outlive_a_redelivery_are_pointed_out(project, deliver, save):
    deliver(range(10))
    deliver(range(10), vendor="Other")
    assert not project.study().warnings
    deliver(range(4, 12))
    assert [one[:11] for one in project.study().warnings] == ["On 6 items,"]

    project.remove("delivery 3.csv")
    reworked = pd.DataFrame({"item": range(4, 12), "annotator": "person 1", "label": "x"})
    project.add(save(reworked.to_csv(index=False), "reworked.csv"), date="2026-03-09", vendor="Acme")
    assert not project.study().warnings


def test_an_exports_date_and_vendor_can_be_changed(project, deliver, command):
    deliver(range(10))
    deliver(range(10, 20), vendor=None)
    where = ("Tickets", "delivery 2.csv", "--workspace", project.database.path)
    assert command("project", "edit", *where)[0] == 2
    assert command("project", "edit", *where, "--vendor", "ACME", "--date", "2026-02-01")[0] == 0
    assert [(one.export.name, one.vendor) for one in Vendors(project).deliveries()] == [
        ("delivery 2.csv", "Acme"),
        ("delivery 1.csv", "Acme"),
    ]
    assert sorted(map(int, project.study(end="2026-02-01").items)) == list(range(10, 20))


def rejected_by_an_audit(session):
    session.use_terms(Source("terms.toml", AUDIT.encode()))
    filling = session.contract.filling(session.batch.study("label"))
    sheet = replace(filling, labels=tuple(truth(filling.sample.study.items[filling.sample.items]))).sheet()
    session.contract = replace(session.contract, sheet=Source("audit.csv", sheet.to_csv(index=False).encode()))
    session.keep_in_step()
    assert session.batch.evidence("label", session.contract).verdict.verdict == "reject"


def test_an_audit_of_the_whole_project_becomes_that_of_its_first_delivery(project, deliver, vendors):
    deliver(range(60), vendor=None, wrong=50)
    session = Session(Store(project.database.path))
    session.open_project(project)
    rejected_by_an_audit(session)
    again = pd.DataFrame({"item": range(60), "annotator": "person 1", "label": truth(range(60))})
    assert "judged as a whole" in " ".join(project.add(again, vendor="Acme", join="id").notices)
    project.edit("delivery 1.csv", vendor="Acme")
    attempts = [(one.number, one.delivery.status) for one in scorecard(vendors)["Acme"]]
    assert attempts == [(1, "rejected"), (2, "awaiting an audit")]


def test_an_audited_file_keeps_its_verdict_as_a_delivery(project, vendors):
    table = pd.DataFrame({"item": range(60), "annotator": "person 1", "label": truth(range(1, 61))})
    session = Session(Store(project.database.path))
    session.upload([Source("lot.csv", table.to_csv(index=False).encode())], ReadOptions())
    rejected_by_an_audit(session)
    replace(Arrival.of_batch(project, session.batch), vendor="Acme").commit()
    assert [one.delivery.status for one in scorecard(vendors)["Acme"]] == ["rejected"]
