"""The terms, the filled sheet and the seed that a visitor holds a batch to."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass

from agreement.acceptance.evidence import Evidence, arguments_for, digests_of
from agreement.acceptance.filling import Filling
from agreement.acceptance.terms import Terms, load_terms
from agreement.acceptance.verdict import verdict_on
from agreement.core.caching import cached_property
from agreement.core.study import Study
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import settings_text
from agreement.ingest.sources.source import Source
from agreement.project.setup import Setup

SETTINGS_FILE = "agreement-settings.toml"


@dataclass(frozen=True)
class Contract:
    """Uploaded terms are kept byte for byte, so that their digest matches the vendor's copy."""

    terms_file: Source | None = None
    sheet: Source | None = None
    seed: int = 0

    @classmethod
    def of(cls, setup: Setup) -> "Contract":
        terms, sheet = (next(iter(setup.attachments.get(role, ())), None) for role in ("terms", "sheet"))
        return cls(terms, sheet, setup.seed)

    @cached_property
    def terms(self) -> Terms:
        return load_terms(self.terms_file) if self.terms_file else Terms()

    def evidence(self, reading: Reading, study: Study) -> Evidence:
        verdict, beside = verdict_on(study, self.terms, self._opened_sheet(), self.seed), self._beside(reading)
        companions = {"texts" if role == "text" else role: files.name for role, files in reading.companions.items()}
        options = {
            **{role: source.name for role, source in beside.items()},
            **companions,
            "question": study.name if len(reading.questions) > 1 else None,
            "seed": self.seed,
        }
        paths = list(dict.fromkeys(digest.name.split("/")[0] for digest in reading.files.digests))
        digests = digests_of(reading, {role: [source.digest()] for role, source in beside.items()})
        settings = beside["settings"].text(None) if "settings" in beside else None
        return Evidence(verdict, reading.files.name, digests, arguments_for(paths, options), settings)

    def filling(self, study: Study) -> Filling:
        return Filling.of(study, self.terms, self._opened_sheet(), self.seed)

    def bundle(self, reading: Reading, reports: Mapping[str, str]) -> bytes:
        """The reports, by file ending, and all that the vendor needs to rerun them but the delivery itself."""
        companions = (source for files in reading.companions.values() for source in files.sources)
        members = {source.name: source.data for source in (*self._beside(reading).values(), *companions)}
        members |= {f"acceptance-report.{ending}": report.encode() for ending, report in reports.items()}
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, data in members.items():
                zipped.writestr(name, data)
        return archive.getvalue()

    def _opened_sheet(self) -> Files | None:
        return Files.of_uploads([self.sheet]) if self.sheet and self.terms.audit else None

    def _beside(self, reading: Reading) -> dict[str, Source]:
        """By the option of `agreement accept` that takes each."""
        settings = Source(SETTINGS_FILE, settings_text(reading.options).encode())
        given = {
            "terms": self.terms_file,
            "audit": self.sheet if self.terms.audit else None,
            "settings": None if reading.options == ReadOptions() else settings,
        }
        return {role: source for role, source in given.items() if source}
