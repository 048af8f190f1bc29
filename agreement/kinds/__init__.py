"""Answers made of several parts: sets of labels, spans and boxes. A kind says how two such answers match."""

from agreement.kinds.boxes import Boxes
from agreement.kinds.kind import NOTHING, Kind
from agreement.kinds.regions import FAULTS, Regions
from agreement.kinds.sets import LabelSets
from agreement.kinds.spans import Spans

__all__ = ["FAULTS", "NOTHING", "Boxes", "Kind", "LabelSets", "Regions", "Spans"]
