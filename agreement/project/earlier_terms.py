"""An export that was judged before it had a vendor keeps those terms and that audit as the vendor's delivery."""

import sqlite3

from agreement.ingest.values.labels import spelling_key
from agreement.project import saved_deliveries
from agreement.project.contract import Contract
from agreement.project.exports import SavedExport


def carry_over(sql: sqlite3.Connection, project: str, export: SavedExport, contract: Contract, question: str) -> None:
    """A vendor who has other terms keeps them, and the audit is then left behind, since it was drawn for these."""
    if not (export.vendor and contract.terms_file):
        return
    agreed = saved_deliveries.read_vendor_terms(sql, project).get(spelling_key(export.vendor))
    if agreed is None:
        saved_deliveries.write_vendor_terms(sql, project, export.vendor, contract.terms_file, question)
    elif Contract(agreed[0]).terms != contract.terms:
        return
    saved = saved_deliveries.read_deliveries(sql, project).get(export.id)
    if contract.sheet and not (saved and saved.sheet):
        saved_deliveries.write_seed(sql, project, export.id, contract.seed)
        saved_deliveries.write_sheet(sql, project, export.id, contract.sheet)
