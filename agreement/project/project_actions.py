"""What a visitor does with projects. Whatever goes wrong is told to them, and changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from agreement.acceptance.terms import holds_terms
from agreement.core.errors import InputError
from agreement.core.period import Period
from agreement.core.phrases import quote
from agreement.ingest.options import ReadOptions
from agreement.ingest.settings import load_settings
from agreement.ingest.sources.source import Source
from agreement.project.archive import import_archive
from agreement.project.arrival import Arrival, usual_vendor
from agreement.project.projects import Project
from agreement.project.saved_projects import saved_projects
from agreement.project.session import Session, is_toml
from agreement.project.status import Status, status_of


class ProjectActions:
    def __init__(self, state: Session) -> None:
        self._state = state

    def show(self, project: Project) -> None:
        """Over all its weeks, as the Projects page shows it."""
        state = self._state
        state.period = Period()
        if not (state.project and state.project.id == project.id):
            state.open_project(project)

    def standing(self) -> list[tuple[Project, Status]]:
        """Those that need attention come first. Each but the open one is worked out only when it has changed."""
        state = self._state
        known, found = state.statuses, []
        state.statuses = {}
        for saved in saved_projects(state.store.database):
            if state.project and state.project.id == saved.id:
                found.append((state.project, status_of(state.project, state.batch)))
            else:
                state.statuses[saved] = known.get(saved) or status_of(Project(state.store.database, saved.name))
                found.append((Project(state.store.database, saved.name), state.statuses[saved]))
        return sorted(found, key=lambda pair: not pair[1].matters)

    def drop_on(self, project: Project, sources: Sequence[Source], encoding: str | None = None) -> None:
        """A settings file among them says how to read the export."""
        state = self._state
        state.dismiss()
        state.uploads += 1
        stored = [source for source in sources if is_toml(source)]
        try:
            if terms := list(filter(holds_terms, stored)):
                raise InputError(f"{terms[0].name} holds terms. In a project they are set on the Acceptance page.")
            if not (data := tuple(source for source in sources if source not in stored)):
                raise InputError(f"{stored[0].name} holds no ratings. Upload it together with an export.")
            stated = load_settings(stored[0]) if stored else None
            given = {"encoding": encoding} if encoding else {}
            state.arrival = Arrival(project, data, stated, given, vendor=usual_vendor(project))
        except InputError as error:
            state.refusal = str(error)

    def keep_in(self, name: str) -> None:
        """Offers the loaded batch to the project of this name, which may be a new one."""
        state = self._state
        state.dismiss()
        state.uploads += 1
        try:
            if state.batch:
                state.arrival = Arrival.of_batch(Project(state.store.database, name), state.batch)
        except InputError as error:
            state.refusal = str(error)

    def add_arrival(self) -> None:
        state = self._state
        if (arrival := state.arrival) is None:
            return
        try:
            preview = arrival.commit()
        except InputError as error:
            state.notices.append(str(error))
            state.arrival = replace(arrival)
            return
        state.open_project(arrival.project, preview.after)
        name = quote(arrival.project.name)
        if preview.new:
            vendor = f" as a delivery from {quote(preview.new.export.vendor)}" if preview.new.export.vendor else ""
            state.notices.append(f"Added to {name}{vendor}: {preview.addition}")
        else:
            state.notices.append(f"Its decisions and settings are now in {name}, which had its ratings already.")

    def open_alone(self, arrival: Arrival) -> None:
        state = self._state
        state.upload(arrival.sources, arrival.stated or ReadOptions(encoding=arrival.given.get("encoding")))

    def edit_export(self, export_id: str, day: date | None, vendor: str) -> None:
        self._change_exports(lambda project: f"Saved: {project.edit(export_id, date=day, vendor=vendor)}.")

    def remove_export(self, export_id: str) -> None:
        self._change_exports(lambda project: f"{quote(project.remove(export_id).name)} is removed.")

    def _change_exports(self, change: Callable[[Project], str]) -> None:
        """`change` acts on the open project, and gives what to tell the visitor."""
        state = self._state
        if project := state.project:
            try:
                state.notices.append(change(project))
            except InputError as error:
                state.notices.append(str(error))
            state.open_project(project)

    def import_project(self, source: Source) -> None:
        """One whose name is taken gets a number after it, so that nothing is overwritten."""
        state = self._state
        state.dismiss()
        state.uploads += 1
        try:
            project = import_archive(state.store.database, source, numbers_taken_names=True)
        except InputError as error:
            state.refusal = str(error)
            return
        state.open_project(project)
        state.notices.append(f"Imported the project {quote(project.name)}.")

    def open_example(self, name: str, fill: Callable[[Project], None]) -> None:
        state = self._state
        project = Project(state.store.database, name)
        if project.saved is None:
            with state.store.database.transaction():
                fill(project)
        state.open_project(project)
