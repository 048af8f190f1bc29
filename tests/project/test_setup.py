"""Two tabs' changes are combined key by key."""

import itertools

import pytest
import tomli_w

from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.setup import Setup, merged

GOLD, TERMS = (Source("gold.csv", b"1"),), (Source("terms.toml", b"2"),)


def setup_of(**settings):
    return Setup(tomli_w.dumps({"format_version": 1, **settings}))


def test_saved_settings_are_read_as_utf8():
    assert Setup().options == ReadOptions()
    assert setup_of(rename_labels={"✓": "é"}).options == ReadOptions(rename_labels={"✓": "é"})


@pytest.mark.parametrize(
    "holding",
    [
        lambda value: Setup(seed=value),
        lambda value: Setup(attachments={"gold": (Source("gold.csv", bytes(value)),)} if value else {}),
        lambda value: setup_of(depth=value) if value else setup_of(),
        lambda value: setup_of(rename_labels={"a": "b"} | ({"x": str(value)} if value else {})),
    ],
    ids=["seed", "attachment", "setting", "rename"],
)
def test_the_winners_change_stands_and_else_the_others(holding):
    for base, winner, other in itertools.product(range(3), repeat=3):
        both, clash = merged(holding(base), holding(winner), holding(other))
        assert both == holding(other if winner == base else winner)
        assert clash == (len({base, winner, other}) == 3)


def test_changes_to_different_keys_are_all_kept():
    base = setup_of(depth=1, rename_labels={"a": "b", "c": "d"})
    winner = Setup(setup_of(rename_labels={"a": "b", "c": "d", "e": "f"}).settings, {"gold": GOLD})
    other = Setup(setup_of(depth=1, merge_spellings=False, rename_labels={"a": "z"}).settings, {"terms": TERMS}, 5)
    both, clash = merged(base, winner, other)
    assert both.options == ReadOptions(merge_spellings=False, rename_labels={"a": "z", "e": "f"})
    assert (both.attachments, both.seed, clash) == ({"gold": GOLD, "terms": TERMS}, 5, False)


def test_settings_that_make_no_sense_together_are_the_winners_and_the_rest_is_kept():
    wide, long = setup_of(raters=["a", "b"]), setup_of(annotator="who")
    both, clash = merged(Setup(), wide, Setup(long.settings, {"gold": GOLD}, seed=5))
    assert (both, clash) == (Setup(wide.settings, {"gold": GOLD}, seed=5), True)
