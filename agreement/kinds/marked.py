"""The kinds of mark, by the name that readers and the `scale` option give them. A new one is listed here."""

from collections.abc import Mapping

from agreement.kinds.boxes import Boxes
from agreement.kinds.marks import Marks
from agreement.kinds.masks import Masks
from agreement.kinds.segments import Segments
from agreement.kinds.spans import Spans

MARKS: Mapping[str | None, type[Marks]] = {kind.scale: kind for kind in (Spans, Boxes, Segments, Masks)}
