"""Fills projects with the synthetic examples."""

from agreement.examples import over_time
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source
from agreement.project.projects import Project


def fill_with_a_team(project: Project) -> None:
    options = ReadOptions(sampling="all")
    for name, content in over_time.weekly_exports():
        reading = Reading(Files.of_uploads([Source(name, content)]), options)
        project.commit(project.preview(reading), synthetic=True)
    project.add_marker(over_time.MARKER.date, over_time.MARKER.name)
    project.set_target(over_time.TARGET)
