"""The filled sheet of an audit of one question's final labels."""

from agreement.ingest.sources.source import Source
from agreement.project.database import Database


class SavedLabelAudit:
    def __init__(self, database: Database, batch: str, question: str) -> None:
        self._database, self._place = database, (batch, question)

    def sheet(self) -> Source | None:
        with self._database.transaction(writes=False) as sql:
            row = sql.execute(
                "SELECT name, data FROM label_audits WHERE batch = ? AND question = ?", self._place
            ).fetchone()
            return Source(*row) if row else None

    def keep(self, sheet: Source | None) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM label_audits WHERE batch = ? AND question = ?", self._place)
            if sheet:
                sql.execute("INSERT INTO label_audits VALUES (?, ?, ?, ?)", [*self._place, sheet.name, sheet.data])
