"""Fills a project with the synthetic vendors' deliveries, terms, gold and audits."""

from bisect import bisect_left
from dataclasses import replace

import pandas as pd

from agreement.acceptance.filling import Filling
from agreement.examples import deliveries
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source
from agreement.project.projects import Project
from agreement.project.vendors import Vendors

_OPTIONS = ReadOptions(layout="long", item="item", annotator="annotator", label="label", sampling="all")


def fill_with_vendors(project: Project) -> None:
    """The last delivery is left for the visitor to audit."""
    examples, vendors = deliveries.deliveries(), Vendors(project)
    gold = pd.concat([one.gold for one in examples]).reset_index().drop_duplicates()
    gold_file = Files.of_uploads([Source("synthetic-gold.csv", gold.to_csv(index=False).encode())])
    for one in examples:
        reading = Reading(Files.of_uploads([Source(one.name, one.content)]), _OPTIONS)
        is_last = one is examples[-1]
        preview = project.preview(
            reading, day=one.day, vendor=one.vendor, companions={"gold": gold_file} if is_last else None
        )
        project.commit(preview, synthetic=True)
    for vendor, terms in deliveries.TERMS.items():
        vendors.use_terms(vendor, Source("terms.toml", terms.encode()))
    for one, delivery in zip(examples[:-1], vendors.deliveries(), strict=False):
        study = vendors.batch(delivery).study(vendors.question(delivery))
        sheet = _audited(vendors.contract(delivery).filling(study), one.truth).sheet()
        vendors.use_sheet(delivery, Source("synthetic-audit.csv", sheet.to_csv(index=False).encode()))
        vendors.judged(vendors.refreshed(delivery))


def _audited(filling: Filling, truth: "pd.Series[str]") -> Filling:
    labels = tuple(truth[filling.sample.study.items.take(filling.sample.items)])

    def after(rows: int) -> Filling:
        return replace(filling, labels=labels[:rows] + ("",) * (len(labels) - rows))

    return after(bisect_left(range(len(labels)), True, key=lambda rows: after(rows).is_over))
