"""Whether the names in files that each hold one person's work can be trusted."""

from collections import defaultdict
from collections.abc import Mapping, Set
from itertools import combinations

from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export


def names_can_stand(items: Mapping[tuple[int, str], Set[str]], export: Export) -> bool:
    """`items` are by part and name. Warns where one name has mostly the same items in two files.

    A job can be handed on, or exported under a shared login, and two people would then count as one.
    """
    by_name = defaultdict(list)
    for (_, name), own in items.items():
        if name:
            by_name[name].append(own)
    # A video's jobs overlap by a few frames.
    shared = [
        name
        for name, files in by_name.items()
        if any(2 * len(one & other) > min(len(one), len(other)) for one, other in combinations(files, 2))
    ]
    if not shared or export.options.annotator_from is not None:
        return True
    export.remarks.warnings.append(
        f"Several files name {quoted(shared)} on the same images, so annotators are named after their files instead. "
        "If two files are one person's, load only the later one."
    )
    return False
