"""What is kept of calibration on one question: the promoted items, the quizzes, and who has seen which answer."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from agreement.project.database import Database

# Each starts with the columns batch, question and item.
TABLES = ("promoted", "shown", "quiz_items", "quiz_answers")


class SavedCalibration:
    def __init__(self, database: Database, batch: str, question: str) -> None:
        self._database, self._place = database, (batch, question)

    def promoted(self) -> set[str]:
        return {item for (item,) in self._rows("promoted")}

    def promote(self, items: Iterable[str]) -> None:
        self._add("promoted", [(item,) for item in items])

    def demote(self, items: Iterable[str]) -> None:
        self._delete("promoted", "item", items)

    def shown(self) -> list[tuple[str, str]]:
        """Item and person. Nothing is ever taken off this list."""
        return self._rows("shown")

    def mark_shown(self, items: Iterable[str], person: str) -> None:
        self._add("shown", [(item, person) for item in items])

    def asked(self) -> list[tuple[str, str, str]]:
        """Item, quiz and person, the oldest quiz first."""
        return self._rows("quiz_items")

    def add_quiz(self, quiz: str, piles: Mapping[str, Sequence[str]]) -> None:
        self._add("quiz_items", [(item, quiz, person) for person, items in piles.items() for item in items])

    def answers(self) -> list[tuple[str, str, str, str]]:
        """Item, quiz, person and label."""
        return self._rows("quiz_answers")

    def add_answers(self, answers: Sequence[tuple[str, str, str, str]]) -> None:
        self._add("quiz_answers", answers)

    def delete_quiz(self, quiz: str) -> None:
        with self._database.transaction():
            self._delete("quiz_items", "quiz", [quiz])
            self._delete("quiz_answers", "quiz", [quiz])

    def _rows(self, table: str) -> list[Any]:
        with self._database.transaction(writes=False) as sql:
            rows = sql.execute(f"SELECT * FROM {table} WHERE batch = ? AND question = ? ORDER BY rowid", self._place)
            return [row[2:] for row in rows]

    def _add(self, table: str, rows: Sequence[tuple[str, ...]]) -> None:
        with self._database.transaction() as sql:
            _insert(sql, table, [(*self._place, *row) for row in rows])

    def _delete(self, table: str, column: str, values: Iterable[str]) -> None:
        with self._database.transaction() as sql:
            statement = f"DELETE FROM {table} WHERE batch = ? AND question = ? AND {column} = ?"
            sql.executemany(statement, [(*self._place, value) for value in values])


def copy_calibration(
    sql: sqlite3.Connection, old: str, new: str, place_of: Callable[[str, str], tuple[str, str]]
) -> None:
    """From one batch to another, where `place_of` gives each question and item its name there."""
    for table in TABLES:
        rows = sql.execute(f"SELECT * FROM {table} WHERE batch = ? ORDER BY rowid", [old]).fetchall()
        _insert(sql, table, [(new, *place_of(question, item), *rest) for _, question, item, *rest in rows])


def _insert(sql: sqlite3.Connection, table: str, rows: Sequence[tuple[str, ...]]) -> None:
    if rows:
        sql.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
