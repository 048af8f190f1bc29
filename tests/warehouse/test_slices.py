"""DuckDB takes a large table a slice at a time, and nothing may depend on where the cuts fall."""

import duckdb
import pytest
from engines import synthetic
from test_figures import assert_same, untidy

import agreement
from agreement.ingest.sources.databases import Address, open_table
from agreement.warehouse import disputed, rows

IDS = {
    "whole numbers": "number(item) - 100",
    "the largest numbers": "18446744073709551615::UBIGINT - number(item)::UBIGINT",
    "fractions": "number(item) / 8",
    "a UUID": "md5(item)::UUID",
    "quotes": "item || ''' \\ \"%s --'",
    "other scripts": "['é', 'Z', '中', '😀', 'a'][number(item) % 5 + 1] || item",
    "an enum in its own order": "item::backwards",
    "a collation": "(['a', 'B', 'c'][number(item) % 3 + 1] || item) COLLATE de",
}


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(rows, "ROWS_IN_A_SLICE", 200)


def stored(frame, folder, ids="item"):
    path = str(folder / "ratings.duckdb")
    with duckdb.connect(path) as connection:
        connection.register("given", frame)
        connection.execute(
            "CREATE TYPE backwards AS ENUM (SELECT DISTINCT item FROM given WHERE item > '' ORDER BY 1 DESC)"
        )
        connection.execute("CREATE MACRO number(item) AS item[6:]::INT")
        connection.execute(f"CREATE TABLE ratings AS SELECT * REPLACE ({ids} AS item) FROM given")
    return open_table(Address.of(path), "ratings").expression


@pytest.mark.parametrize("ids", IDS)
def test_each_item_is_in_one_slice(ids, tmp_path):
    frame = synthetic(14).sample(frac=1, random_state=0)
    table = stored(frame, tmp_path, IDS[ids])
    found = agreement.summarize(table)
    assert len(found.analysis.question.rows.cuts) == 3
    expected = agreement.summarize(agreement.read(frame))
    assert_same(found, expected)
    assert found.analysis.most_disputed().n_items == expected.analysis.disagreements.n_disputed


def test_repeats_and_untidy_ids(tmp_path):
    frame = untidy(dated=False)
    found = agreement.summarize(stored(frame, tmp_path))
    assert_same(found, agreement.summarize(agreement.read(frame)))


def test_equally_disputed_items_come_in_the_order_of_their_ids(tmp_path, monkeypatch):
    monkeypatch.setattr(disputed, "MOST_FETCHED", 30)
    frame = synthetic(15, items=300, sizes=(2, 2))
    found, expected = (
        agreement.summarize(stored(frame, tmp_path)),
        agreement.summarize(agreement.read(frame)),
    )
    assert found.analysis.disagreements.most_split(30) == expected.analysis.disagreements.most_split(30)


def test_cuts_from_a_few_ids_some_with_a_null_byte(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_DRAWN_FOR_A_SLICE", 10)
    frame = synthetic(16)
    table = stored(frame, tmp_path, "if(number(item) % 9 = 0, item, item || chr(0) || 'x')")
    assert_same(agreement.summarize(table), agreement.summarize(agreement.read(frame)))


@pytest.mark.parametrize("collation", ["NOCASE", "NOACCENT"])
def test_a_collation_that_could_merge_items_is_refused(collation, tmp_path):
    with pytest.raises(agreement.InputError, match="ignores case or accents"):
        agreement.summarize(stored(synthetic(16), tmp_path, f"item COLLATE {collation}"))
