"""How the annotations that Agreement writes are told from people's, in the API and in every export.

`import_id` says which project here wrote one, and survives an edit in Label Studio. `lead_time` is the only field that
a CSV or JSON-MIN export keeps, and an edit there adds to it. Servers hold these values, so they never change.
"""

from agreement.ingest.sources.live import WRITERS
from agreement.ingest.values.answers import Record

_IMPORT_ID = 1097298533
_LEAD_TIME = 0.001097


def signed(writer: int) -> Record:
    return {"ground_truth": True, "import_id": _IMPORT_ID * WRITERS + writer, "lead_time": _LEAD_TIME}


def is_ours(annotation: Record) -> bool:
    """Whichever project wrote it, and even if someone has edited it since."""
    origin = annotation.get("import_id")
    if type(origin) is int and origin // WRITERS == _IMPORT_ID:
        return True
    # A spreadsheet may have saved it with a decimal comma.
    return annotation.get("lead_time") in (_LEAD_TIME, "0.001097", "0,001097")


def is_as_written(annotation: Record, writer: int) -> bool:
    return all(annotation.get(name) == value for name, value in signed(writer).items())
