"""Conversations and rival answers, found in an item as the readers leave it."""

import json

import pytest
from helpers import synthetic_ratings

from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source
from agreement.review.disagreements import Disagreements
from agreement.review.sections import Section, Turn, sections_of, shared_turns, without_hints

# Not in alphabetical order, and one turn comes twice.
SAID = [("user", "Why?"), ("assistant", "It's so | and\nso."), ("user", "Why?"), ("assistant", "Because.")]
MESSAGES = [{"role": role, "content": text} for role, text in SAID]
TURNS = [Turn(*turn) for turn in SAID]


def sections_in(fields, name):
    rows = synthetic_ratings(0, items=8).assign(
        **{key: lambda f, v=value: [v] * len(f) for key, value in fields.items()}
    )
    text = rows.to_csv(index=False) if name.endswith("csv") else rows.to_json(orient="records", lines=True)
    reading = Reading(Files.of_uploads([Source(name, text.encode())]), ReadOptions())
    item = Disagreements(reading.study("label")).details(0)
    return sections_of(item.content, reading.merged.content_columns, item.metadata)


@pytest.mark.parametrize(
    ("value", "name"),
    [(MESSAGES, "export.jsonl"), (MESSAGES, "export.csv"), (json.dumps(MESSAGES), "export.csv")],
    ids=["JSON Lines", "as pandas writes a list", "JSON in a cell"],
)
@pytest.mark.parametrize("column", ["messages", "prompt"])
def test_a_list_of_messages_keeps_its_order(value, name, column):
    assert [one.turns for one in sections_in({column: value}, name)] == [TURNS]


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("\n\nHuman: Hi\n\nAssistant: Note: hello", [Turn("Human", "Hi"), Turn("Assistant", "Note: hello")]),
        ('[{"from": "human", "value": "Hi"}]', [Turn("human", "Hi")]),
        ('[{"role": "user", "content": [{"type": "text", "text": "Hi"}]}]', [Turn("user", "Hi")]),
        ("Ana: Hi\nBo: Yes?\nAna: Bye", [Turn("Ana", "Hi"), Turn("Bo", "Yes?"), Turn("Ana", "Bye")]),
        ('{"role": "user", "content": "Hi"}', [Turn("user", "Hi")]),
        ("Subject: A refund\nBody: Please.", []),
        ('[{"role": "user", "content": "Hi"}, {"score": 3}]', []),
        ('[{"role": "user", "content": "cut sh', []),
    ],
)
def test_what_is_a_conversation(text, turns):
    assert Section("", text).turns == turns


@pytest.mark.parametrize(
    "names", [("response_a", "response_b"), ("chosen", "rejected"), ("Answer 1", "Answer 2"), ("outputA", "outputB")]
)
@pytest.mark.parametrize("length", [1, 20])
def test_two_answers_are_rivals_whichever_are_read_as_content(names, length):
    first, second = "Boil it well. " * length + "Done", "Fry it instead. " * 3 + "Done"
    found = sections_in({names[1]: second, "prompt": "How?", names[0]: first}, "export.csv")
    assert found == [Section("prompt", "How?"), Section(names[0], first, True), Section(names[1], second, True)]


def test_a_lone_column_called_chosen_is_no_answer():
    assert sections_of("How?", ["text"], {"chosen": "A"}) == [Section("text", "How?")]


def test_rival_conversations_share_their_opening():
    rivals = [Section("", f"Human: Hi\nAssistant: Hello\nHuman: Well?\nAssistant: {end}") for end in ("Yes", "No")]
    assert [turn.text for turn in shared_turns(rivals)] == ["Hi", "Hello", "Well?"]


def test_fields_that_tell_of_the_votes_are_held_back():
    metadata = {"majority": "x", "guess": "Spam", "spam_share": "0.7", "annotator_notes": "hm", "channel": "chat"}
    assert without_hints(metadata, ["spam", "ham"]) == {"channel": "chat"}
    assert without_hints({"answer": "ham", "model_answer": "Paris"}, ["spam", "ham"]) == {"model_answer": "Paris"}
