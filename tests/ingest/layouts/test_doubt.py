"""A doubtful reading says so, and names the options that settle it."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from pages_driver import labelled, start, upload, words

import agreement
from benchmarks.table_corpus import scoring

_rng = np.random.default_rng(0)
# Six rows by eight columns, and nothing to say which are the people.
PEERS = pd.DataFrame(_rng.integers(1, 4, (6, 8)), list("pqrstu"), [f"x{n}y" for n in range(8)])
UNSETTLED = {
    "either way round": PEERS.to_csv(),
    "a header or a row": "1,2,3\n" + "1,1,1\n2,2,2\n3,3,3\n3,3,2\n" * 4,
    "repeats or items": "item,part,annotator,label\n"
    + "".join(f"{n // 2},{'pq'[n % 2]},{name},{'xyz'[n % 3]}\n" for n in range(12) for name in "ab"),
    "two sets of columns": "id,kofi,mira,otto,ravi\n"
    + "".join(f"i{n},{'g,g,p,p' if n % 2 else 'h,h,q,q'}\n" for n in range(20)),
}


def report(command, *arguments):
    (question,) = json.loads(command("report", *arguments, "--format", "json", "--resamples", 100)[1])["questions"]
    doubts = [finding["message"] for finding in question["findings"] if finding["code"] == "doubtful_reading"]
    return f"{question['annotators']} annotators, {question['items']} items", doubts


@pytest.mark.parametrize("name", UNSETTLED)
def test_the_flags_give_each_reading_without_doubt(name, command, save):
    path = save(UNSETTLED[name])
    size, (message,) = report(command, path)
    doubt = agreement.read(path).provenance.doubt
    assert doubt in message
    used, other = re.findall(r"\d+ annotators, \d+ items", doubt)
    for_other, for_used = re.search("Choose that with (.*), or keep this with (.*).$", doubt).groups()
    assert size == used
    assert report(command, path, *shlex.split(for_used)) == (used, [])
    assert report(command, path, *shlex.split(for_other)) == (other, [])
    assert doubt in agreement.read(path).warnings


def test_one_persons_flags_are_doubted_until_confirmed():
    frame = pd.DataFrame(_rng.integers(2, size=(40, 3)), columns=["urgent", "billing", "legal"])
    assert "little shows that it holds such ratings" in agreement.read(frame).provenance.doubt
    assert agreement.read(frame, layout="wide").provenance.doubt is None


def test_a_clear_guess_is_a_note_and_no_warning():
    study = agreement.read(
        pd.DataFrame({"Alice": list("xyxyxyxy"), "Bob": list("xyxyxyxx"), "topic": list("ppqqrrss")})
    )
    assert study.warnings == ()
    assert "“Alice” and “Bob”" in " ".join(study.notes)


def test_one_click_on_data_chooses_a_reading():
    app = upload(start(), UNSETTLED["a header or a row"])
    assert "can be read in two ways" in words(app)
    next(button for button in app.button if "16 items" in button.label).click().run()
    assert "can be read in two ways" not in words(app)
    assert labelled(app.metric, "Items").value == "16"
    assert labelled(labelled(app.multiselect, "Header row").set_value([1, 0]).run().metric, "Items").value == "17"


@pytest.mark.slow
def test_the_corpus_meets_its_targets(tmp_path):
    """On its first tables, which have every layout at least six times."""
    score = scoring.Score.of(list(scoring.synthetic(tmp_path, range(144))))
    assert score.right >= 0.98 * score.tables
    assert score.silently_wrong == 0
    assert score.needless_doubts < 0.1 * score.right_ratings
