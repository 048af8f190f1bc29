"""An export that has been dropped on a project, and waits for the click that adds it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source
from agreement.project import project_options
from agreement.project.projects import Preview, Project


@dataclass(frozen=True, eq=False)
class Arrival:
    """`stated` is from a settings file that came along, and `given` is what the visitor has said of this export."""

    project: Project
    sources: tuple[Source, ...]
    stated: ReadOptions | None = None
    given: dict[str, Any] = field(default_factory=dict)
    day: date | None = None
    vendor: str = ""
    needs_tidy_labels: bool = True

    @cached_property
    def outcome(self) -> Preview | InputError:
        """What adding it would do, or why it does not fit."""
        try:
            options = project_options.for_an_export(self.stated or self.project.setup().options, self.given)
            return self.project.preview(
                Reading(Files.of_uploads(self.sources, options.encoding), options),
                day=self.day,
                vendor=self.vendor,
                is_remapped=project_options.names_columns(self.given),
                needs_tidy_labels=self.needs_tidy_labels,
            )
        except InputError as error:
            return error
