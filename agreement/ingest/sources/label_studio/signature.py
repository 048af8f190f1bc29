"""How the annotations that Agreement writes are told from people's, in the API and in every export.

`import_id` says which project here wrote which results, and survives an edit in Label Studio. `lead_time` is the only
field that a CSV or JSON-MIN export keeps, and an edit there adds to it. Servers hold these, so they never change.
"""

import json
import zlib

from agreement.ingest.sources.live import WRITERS
from agreement.ingest.values.answers import Record

_IMPORT_ID = 1097298533
_LEAD_TIME = 0.001097


def signed(results: list[Record], writer: int) -> Record:
    # A database may reorder the keys, and write 10.0 as 10.
    spelled = json.dumps(json.loads(json.dumps(results), parse_int=float), sort_keys=True)
    origin = _IMPORT_ID * WRITERS + (writer + zlib.crc32(spelled.encode())) % WRITERS
    return {"ground_truth": True, "import_id": origin, "lead_time": _LEAD_TIME}


def is_ours(annotation: Record) -> bool:
    """Whichever project wrote it, and even if someone has edited it since."""
    origin = annotation.get("import_id")
    if type(origin) is int and origin // WRITERS == _IMPORT_ID:
        return True
    # A spreadsheet may have saved it with a decimal comma.
    return annotation.get("lead_time") in (_LEAD_TIME, "0.001097", "0,001097")


def is_as_written(annotation: Record, writer: int) -> bool:
    if not is_ours(annotation):
        return False
    return all(annotation.get(name) == value for name, value in signed(annotation.get("result") or [], writer).items())
