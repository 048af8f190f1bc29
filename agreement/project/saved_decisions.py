"""The saved decisions on one question. An item's latest counts, and undoing it restores the one before."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from agreement.project.database import Database
from agreement.project.saved_batches import OPINION, now, revision_of
from agreement.review.decisions import Decision

_FIELDS = ("item", "label", "reason", "time", "keyed_by", "decided_by", "basis", "rule")
_COLUMNS = ", ".join(_FIELDS)


class SavedDecisions:
    def __init__(self, database: Database, batch: str, question: str) -> None:
        self._database, self._batch, self._place = database, batch, (batch, question)

    def latest(self) -> dict[str, Decision]:
        """By item, in the order that they were made."""
        with self._database.transaction(writes=False) as sql:
            rows = sql.execute(
                f"""SELECT max(number), {_COLUMNS} FROM decisions
                WHERE batch = ? AND question = ? AND basis != ? GROUP BY item ORDER BY 1""",
                [*self._place, OPINION],
            )
            return {decision.item: decision for decision in map(_decision, rows)}

    def opinions(self) -> list[Decision]:
        """All that reviewers have returned, the oldest first."""
        with self._database.transaction(writes=False) as sql:
            rows = sql.execute(
                f"SELECT number, {_COLUMNS} FROM decisions WHERE batch = ? AND question = ? AND basis = ? ORDER BY 1",
                [*self._place, OPINION],
            )
            return list(map(_decision, rows))

    def deciders(self) -> list[tuple[str, str]]:
        """Item and name, for every decision and opinion, also one that has been replaced."""
        with self._database.transaction(writes=False) as sql:
            return sql.execute(
                "SELECT DISTINCT item, decided_by FROM decisions WHERE batch = ? AND question = ? AND decided_by != ''",
                self._place,
            ).fetchall()

    def decider(self) -> str:
        """The name that was last given on the Decide page, in any batch."""
        with self._database.transaction(writes=False) as sql:
            row = sql.execute("SELECT value FROM preferences WHERE name = 'decider'").fetchone()
            return row[0] if row else ""

    def remember_decider(self, name: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("INSERT OR REPLACE INTO preferences VALUES ('decider', ?)", [name])

    def record(self, decisions: Iterable[Decision]) -> tuple[list[Decision], list[Decision]]:
        """Stores those made in sight of their item's latest. Gives them, and what stands for the others."""
        with self._database.transaction() as sql:
            return self._record(sql, decisions)

    def record_returned(
        self, decisions: Iterable[Decision], opinions: Iterable[Decision]
    ) -> tuple[list[Decision], list[Decision]]:
        """Stores reviewers' opinions together with the decisions that follow from them. Gives both as stored."""
        with self._database.transaction() as sql:
            stored, _ = self._record(sql, decisions)
            return stored, [self._insert(sql, replace(one, basis=OPINION)) for one in opinions]

    def _record(self, sql: sqlite3.Connection, decisions: Iterable[Decision]) -> tuple[list[Decision], list[Decision]]:
        stored, standing = [], []
        revision_of(sql, self._batch)
        for decision in decisions:
            current = self._current(sql, decision.item)
            if current and current.number != decision.replaces:
                standing.append(current)
            else:
                stored.append(self._insert(sql, decision))
        sql.execute("UPDATE batches SET used = ? WHERE id = ?", [now(), self._batch])
        return stored, standing

    def _insert(self, sql: sqlite3.Connection, decision: Decision) -> Decision:
        decision = replace(decision, time=decision.time or now()[:19] + "Z")
        number = sql.execute(
            f"INSERT INTO decisions (batch, question, {_COLUMNS}) VALUES (?, ?{', ?' * len(_FIELDS)})",
            [*self._place, *(getattr(decision, name) for name in _FIELDS)],
        ).lastrowid
        return replace(decision, number=number or 0)

    def withdraw(self, opinions: Iterable[Decision]) -> None:
        with self._database.transaction() as sql:
            sql.executemany("DELETE FROM decisions WHERE number = ?", [[one.number] for one in opinions])

    def undo(self, *decisions: Decision) -> int:
        """Each only while it is its item's latest. Gives the number undone."""
        with self._database.transaction() as sql:
            latest = [
                [one.number]
                for one in decisions
                if (last := self._current(sql, one.item)) and last.number == one.number
            ]
            sql.executemany("DELETE FROM decisions WHERE number = ?", latest)
            return len(latest)

    def set_rule(self, decisions: Iterable[Decision], rule: str) -> None:
        self._update("rule = ? WHERE number = ?", [[rule, str(one.number)] for one in decisions])

    def reword_rule(self, old: str, new: str) -> None:
        """In earlier decisions too, so that undoing does not bring the old words back."""
        self._update("rule = ? WHERE batch = ? AND question = ? AND rule = ?", [[new, *self._place, old]])

    def take_over(self, question: str) -> None:
        """Moves here the decisions that were stored under another spelling of this question."""
        self._update("question = ? WHERE batch = ? AND question = ?", [[self._place[1], self._batch, question]])

    def respell(self, column: Literal["item", "label", "keyed_by"], spellings: Mapping[str, str]) -> None:
        """Earlier decisions on an item are respelled too, so that undoing still restores them."""
        changes = [[new, *self._place, old] for old, new in spellings.items()]
        self._update(f"{column} = ? WHERE batch = ? AND question = ? AND {column} = ?", changes)

    def spellings(self, column: Literal["item", "label", "keyed_by", "question"]) -> list[str]:
        """Those in the whole batch that are not plain ASCII."""
        with self._database.transaction(writes=False) as sql:
            rows = sql.execute(
                f"SELECT DISTINCT {column} FROM decisions WHERE batch = ? AND {column} GLOB '*[^ -~]*'", [self._batch]
            )
            return [text for (text,) in rows]

    def _update(self, change: str, values: list[list[str]]) -> None:
        if values:
            with self._database.transaction() as sql:
                sql.executemany(f"UPDATE decisions SET {change}", values)

    def _current(self, sql: sqlite3.Connection, item: str) -> Decision | None:
        row = sql.execute(
            """SELECT label, number FROM decisions WHERE batch = ? AND question = ? AND item = ? AND basis != ?
            ORDER BY number DESC LIMIT 1""",
            [*self._place, item, OPINION],
        ).fetchone()
        return Decision(item=item, label=row[0], number=row[1]) if row else None


def _decision(row: tuple[Any, ...]) -> Decision:
    number, *fields = row
    return Decision(number=number, **dict(zip(_FIELDS, fields, strict=True)))
