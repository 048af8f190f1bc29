"""What a project holds about a task that was deleted. Its id may be given to another, which must inherit none of it."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from agreement.core.items import task_of
from agreement.ingest.layouts.selection import Role
from agreement.ingest.parsers.files import Files
from agreement.project import saved_calibration
from agreement.project.companion_tables import with_other_ids


@dataclass(frozen=True)
class DeletedTasks:
    """Nothing is erased: decisions and gold move to an id that no task will have."""

    tasks: Collection[str]
    noticed: datetime

    def tables(self, companions: dict[Role, Files]) -> dict[Role, Files]:
        if not self.tasks:
            return companions
        return {role: with_other_ids(files, role, self._new_id) for role, files in companions.items()}

    def decided(self, sql: sqlite3.Connection, project: str) -> list[str]:
        return self._items_in(sql, "decisions", project)

    def retire(self, sql: sqlite3.Connection, project: str) -> None:
        for table in ("decisions", *saved_calibration.TABLES):
            moves = [(self._new_id(item), project, item) for item in self._items_in(sql, table, project)]
            sql.executemany(f"UPDATE {table} SET item = ? WHERE batch = ? AND item = ?", moves)

    def _items_in(self, sql: sqlite3.Connection, table: str, project: str) -> list[str]:
        items = sql.execute(f"SELECT DISTINCT item FROM {table} WHERE batch = ?", [project])
        return [item for (item,) in items if task_of(item) in self.tasks]

    def _new_id(self, item: str) -> str:
        return f"deleted {self.noticed.isoformat()}: {item}" if task_of(item) in self.tasks else item
