"""The list of projects, as the command prints it."""

from collections.abc import Sequence

from agreement.core.phrases import count
from agreement.project.projects import Project
from agreement.report.as_json import strict_json
from agreement.report.plain_text import printable

_SHORT_ID = 8


def projects_text(projects: Sequence[Project]) -> str:
    lines = []
    for project in projects:
        exports = project.exports
        lines.append(f"{project.name}: {count(len(exports), 'export')}")
        for one in exports:
            vendor = f", from {one.vendor}" if one.vendor else ""
            lines.append(
                f"  {one.date}  {one.id[:_SHORT_ID]}  {one.name}, {count(one.facts.ratings, 'rating')}{vendor}"
            )
    return "\n".join(map(printable, lines or ["There are no projects. `agreement project add` makes one."])) + "\n"


def projects_json(projects: Sequence[Project]) -> str:
    described = [
        {
            "name": project.name,
            "target": project.target,
            "exports": [
                {
                    "id": one.id,
                    "name": one.name,
                    "date": str(one.date),
                    "vendor": one.vendor or None,
                    "ratings": one.facts.ratings,
                }
                for one in project.exports
            ],
            "markers": [{"date": str(one.date), "name": one.name} for one in project.markers],
        }
        for project in projects
    ]
    return strict_json({"projects": described})
