"""What the vendor is given to reach the same verdict."""

import hashlib
import shlex

from helpers import study_of

import agreement
from agreement.acceptance.evidence import Evidence, arguments_for, digests_of
from agreement.ingest.api import open_reading


def test_options_become_the_commands_flags():
    options = {
        "seed": 0,
        "question": None,
        "merge_spellings": False,
        "na_is_missing": True,
        "drop_labels": ["x", "y, z"],
        "rename_labels": {"a": "b", "c": "d"},
    }
    assert arguments_for(["week 1.csv", "-x.csv"], options) == (
        *("week 1.csv", "./-x.csv", "--seed", "0", "--no-merge-spellings", "--na-is-missing"),
        *("--drop-labels", "x", "--drop-labels", "y, z", "--rename-labels", "a=b", "--rename-labels", "c=d"),
    )


def test_every_file_has_its_digest_and_role(save):
    paths = {
        "delivery": save("item,annotator,label\n1,a,x\n", "delivery.csv"),
        "gold": save("item,label\n1,x\n", "gold.csv"),
        "texts": save("item,text\n1,hello\n", "texts.csv"),
    }
    reading = open_reading(paths["delivery"], {"gold": paths["gold"], "texts": paths["texts"]})
    digests = digests_of(reading, {"terms": reading.files.digests})
    expected = [*paths.items(), ("terms", paths["delivery"])]
    assert [(role, one.sha256) for role, one in digests] == [
        (role, hashlib.sha256(path.read_bytes()).hexdigest()) for role, path in expected
    ]


def test_the_report_has_the_clauses_own_bounds_and_a_command_that_a_shell_reads_back():
    terms = agreement.read_terms({"confidence": 0.9, "agreement": {"at_least": 0}})
    verdict = agreement.accept(study_of({"a": "xy" * 20, "b": "xy" * 19 + "yx"}), terms, seed=4)
    evidence = Evidence(verdict, "delivery", (), ("week 1.csv", "--seed", "4"))
    headline, (clause,) = evidence.analysis.estimate("cohen_kappa"), verdict.clauses
    assert (headline.low, headline.high) == (clause.low, clause.high)
    assert shlex.split(evidence.command("json")) == ["agreement", "accept", *evidence.arguments, "--format", "json"]
