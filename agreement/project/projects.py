"""A project: one team's work over time, with its mapping, gold, decisions, markers and terms."""

import datetime
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.markers import Marker
from agreement.core.period import Period, as_date
from agreement.core.phrases import displayed, quote, quoted
from agreement.core.study import Study
from agreement.ingest.api import Readable, companions_in, files_of, only_question, only_study, stated_options
from agreement.ingest.layouts.chosen_lists import chosen_table
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import FilePath, ReadKeywords
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import settings_text
from agreement.project import project_options, saved_projects
from agreement.project.addition import Addition
from agreement.project.batch import Batch
from agreement.project.calibration import Calibration
from agreement.project.companion_tables import with_more_chosen
from agreement.project.connections import Connection, read_connection
from agreement.project.contract import Contract
from agreement.project.database import Database, workspace_path
from agreement.project.deciding import DecisionQueue
from agreement.project.decision_files import to_record
from agreement.project.earlier_terms import carry_over
from agreement.project.export_dates import possible_date
from agreement.project.export_names import export_meant_by, spelled_vendor
from agreement.project.exports import SavedExport
from agreement.project.holdings import Holdings
from agreement.project.previews import Preview, preview_of
from agreement.project.project_reading import ProjectFiles, ProjectReading
from agreement.project.saved_batches import Batches, DeletedError, read_setup, write_setup
from agreement.project.saved_calibration import SavedCalibration
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.saved_projects import SavedProject, tidy_name
from agreement.project.setup import Setup, companions_of
from agreement.review.decisions import Decision, as_read, in_force
from agreement.review.opinions import seconded


class OvertakenError(InputError):
    def __init__(self) -> None:
        super().__init__("The project has been changed elsewhere in the meantime. Nothing was saved; try again.")


class Project:
    """Made by `agreement.open_project`. docs/reference.md lists the members that are public."""

    def __init__(self, database: Database, name: str) -> None:
        self.database, self._name = database, tidy_name(name, "project")
        found = saved_projects.named(database, self._name)
        self.id = found.id if found else saved_projects.new_id()
        self._holdings: Holdings | None = None

    def __repr__(self) -> str:
        return f"Project({self.name!r})"

    @property
    def saved(self) -> SavedProject | None:
        """None until its first export is added, and once it is deleted."""
        return next((one for one in saved_projects.saved_projects(self.database) if one.id == self.id), None)

    @property
    def name(self) -> str:
        return saved.name if (saved := self.saved) else self._name

    @property
    def exports(self) -> tuple[SavedExport, ...]:
        """In order of time, each with its `name`, `date` and `vendor`."""
        with self.database.transaction(writes=False) as sql:
            return saved_projects.read_exports(sql, self.id)

    @property
    def markers(self) -> tuple[Marker, ...]:
        with self.database.transaction(writes=False) as sql:
            return saved_projects.read_markers(sql, self.id)

    @property
    def connection(self) -> Connection | None:
        """None unless it is pulled from a live tool."""
        with self.database.transaction(writes=False) as sql:
            return read_connection(sql, self.id)

    @property
    def target(self) -> float | None:
        return saved.target if (saved := self.saved) else None

    # Measuring

    def study(
        self,
        *,
        start: datetime.date | str | None = None,
        end: datetime.date | str | None = None,
        **options: Unpack[ReadKeywords],
    ) -> Study:
        """One question, over all the exports or on the items last rated from `start` to `end`, both included.

        The options are those of `agreement.read` that apply to labels and ratings, and hold for this call only.
        """
        return only_study(self.reading(options, Period.of(start, end)))

    def reading(self, keywords: ReadKeywords | None = None, period: Period | None = None) -> ProjectReading:
        self.require()
        setup = self.setup()
        stated, given = stated_options(keywords or {})
        options = project_options.for_measuring(stated or setup.options, given)
        own, further = companions_of(setup), companions_in(keywords or {}, options.encoding)
        companions = own | further
        if "chosen" in own and "chosen" in further:
            companions["chosen"] = with_more_chosen(own["chosen"], chosen_table(further["chosen"].documents[:1]))
        return ProjectReading(self._files(self.holdings()), options, companions, period or Period(), self.target)

    def decisions(self, reading: Reading, question: str) -> dict[str, Decision]:
        saved = SavedDecisions(self.database, self.id, question)
        return seconded(in_force(saved.latest(), reading, question), as_read(saved.opinions(), reading, question))

    def calibration(self, batch: Batch, question: str) -> Calibration:
        """`batch` is the project, as it has been read."""
        place = (self.database, self.id, question)
        return Calibration(DecisionQueue(batch, question, SavedDecisions(*place), None, []), SavedCalibration(*place))

    @property
    def decided_questions(self) -> list[str]:
        with self.database.transaction(writes=False) as sql:
            rows = sql.execute("SELECT DISTINCT question FROM decisions WHERE batch = ?", [self.id])
            return [question for (question,) in rows]

    def holdings(self) -> Holdings:
        """They are read again only when they have changed."""
        if self.saved is None:
            return Holdings()
        with self.database.transaction(writes=False) as sql:
            if self._holdings is None or self._holdings.edition != saved_projects.edition_of(sql, self.id):
                self._holdings = saved_projects.read_holdings(sql, self.id)
            return self._holdings

    def setup(self) -> Setup:
        return Batches(self.database).setup(self.id) if self.saved else Setup()

    # Adding, editing and removing exports

    def add(
        self,
        source: Readable,
        *,
        date: datetime.date | str | None = None,
        vendor: str | None = None,
        decisions: FilePath | None = None,
        dry_run: bool = False,
        **options: Unpack[ReadKeywords],
    ) -> Addition:
        """Add one export, given as for `agreement.read`, and say what was new, changed and already known.

        The first export makes the project. Raises `InputError`, and changes nothing, if the export does not fit.
        """
        if self.saved is None and (made := saved_projects.named(self.database, self._name)):
            self.id, self._holdings = made.id, None
        stated, given = stated_options(options)
        chosen = project_options.for_an_export(stated or self.setup().options, given)
        preview = self.preview(
            Reading(files_of(source, chosen.encoding).with_sources(), chosen),
            day=as_date(date) if date else None,
            vendor=vendor or "",
            companions=companions_in(options, chosen.encoding),
            is_remapped=project_options.names_columns(given),
        )
        if decisions is None:
            if not dry_run:
                self.commit(preview)
            return preview.addition
        question = only_question(preview.after)
        saved = SavedDecisions(self.database, self.id, question)
        ids = preview.new.new_ids if preview.new else {}
        decided, notes = to_record(Files.of_paths([decisions], None), preview.after, question, saved.latest(), ids)
        if not dry_run:
            self.commit(preview, lambda _: saved.record(decided))
            if "chosen" in preview.after.companions:
                outdated = self.calibration(Batch(preview.after), question).outdated_key
                if len(outdated):
                    self.add_chosen(outdated)
        return replace(preview.addition, notices=(*preview.addition.notices, *notes))

    def preview(
        self,
        reading: Reading,
        *,
        day: datetime.date | None = None,
        vendor: str = "",
        companions: dict[Role, Files] | None = None,
        is_remapped: bool = False,
        needs_tidy_labels: bool = True,
    ) -> Preview:
        self._refuse_if_pulled("takes no files, whose ratings could count twice. Pull it again, or start another")
        holdings, setup = self.holdings(), self.setup()
        before = ProjectReading(self._files(holdings), setup.options, companions_of(setup), target=self.target)
        return preview_of(
            before,
            setup,
            reading,
            day=day,
            vendor=spelled_vendor(vendor, holdings.exports),
            companions=companions or {},
            is_remapped=is_remapped,
            needs_tidy_labels=needs_tidy_labels,
        )

    def commit(
        self,
        preview: Preview,
        also: Callable[[sqlite3.Connection], object] = lambda _: None,
        *,
        synthetic: bool = False,
    ) -> None:
        """All of it is saved or none, with whatever `also` writes."""
        after, is_new = preview.after, self.saved is None
        holdings = after.files.holdings
        pools = saved_projects.pools_of(holdings) if preview.new else []
        attachments = {str(role): files.with_sources().sources for role, files in after.companions.items()}
        setup = replace(
            preview.setup,
            settings=settings_text(after.options),
            attachments={**preview.setup.attachments, **attachments},
        )
        with self.database.transaction() as sql:
            if is_new and holdings.edition:
                raise DeletedError("project")
            if is_new:
                saved_projects.create(sql, self.id, self._name, synthetic=synthetic)
            if saved_projects.edition_of(sql, self.id) != holdings.edition or read_setup(sql, self.id) != preview.setup:
                raise OvertakenError
            edition = saved_projects.write_holdings(sql, self.id, holdings, pools) if preview.new else holdings.edition
            if setup != preview.setup:
                write_setup(sql, self.id, preview.setup, setup)
            also(sql)
        self._holdings = replace(holdings, edition=edition)

    def edit(self, export: str, *, date: datetime.date | str | None = None, vendor: str | None = None) -> SavedExport:
        """Give an export another date or vendor. It is named as for `remove`, and the vendor "" is the own team."""
        self.require()
        self._refuse_if_pulled("changes with each pull. To judge a delivery, export it and add it to another project")
        with self.database.transaction() as sql:
            exports, saved = self.exports, self.saved
            old = export_meant_by(export, exports)
            new = replace(
                old,
                date=possible_date(date) if date else old.date,
                vendor=old.vendor if vendor is None else spelled_vendor(vendor, exports),
            )
            saved_projects.write_date_and_vendor(sql, self.id, new)
            # The project's own audit is of this export only if no other was judged along with it.
            if saved and [one for one in exports if not one.vendor] == [old]:
                carry_over(sql, self.id, new, Contract.of(self.setup()), saved.question)
        return new

    def remove(self, export: str) -> SavedExport:
        """Remove an export, by its name, its date or the start of its id. What only it held is erased."""
        self.require()
        self._refuse_if_pulled("has no export to remove. To be rid of its ratings, delete the project")
        holdings = self.holdings()
        gone = export_meant_by(export, holdings.exports)
        rest = holdings.only([one.id for one in holdings.exports if one is not gone])
        pools = saved_projects.pools_of(rest)
        with self.database.transaction() as sql:
            if saved_projects.edition_of(sql, self.id) != holdings.edition:
                raise OvertakenError
            saved_projects.write_holdings(sql, self.id, rest, pools)
            setup = read_setup(sql, self.id)
            if (options := project_options.kept_without(setup.options, rest.exports)) != setup.options:
                write_setup(sql, self.id, setup, replace(setup, settings=settings_text(options)))
        return gone

    # What else a project owns

    def add_marker(self, date: datetime.date | str, name: str) -> None:
        self._change("INSERT OR IGNORE INTO markers VALUES (?1, ?2, ?3)", str(as_date(date)), tidy_name(name, "marker"))

    def remove_marker(self, marker: Marker) -> None:
        self._change(
            "DELETE FROM markers WHERE project = ?1 AND date = ?2 AND name = ?3", str(marker.date), marker.name
        )

    def add_chosen(self, listed: pd.DataFrame) -> None:
        """Keeps these ratings out of the agreement figures, once they arrive."""
        self.require()
        with self.database.transaction() as sql:
            setup = read_setup(sql, self.id)
            files = with_more_chosen(companions_of(setup).get("chosen"), listed)
            write_setup(sql, self.id, setup, replace(setup, attachments={**setup.attachments, "chosen": files.sources}))

    def set_target(self, target: float | None) -> None:
        """The headline figure that the team is to reach."""
        if target is not None and not 0.01 <= target <= 1:
            raise InputError(f"A target is from 0.01 to 1, such as 0.7, not {target}.")
        # Figures are judged as they are shown, to two decimals.
        self._change("UPDATE projects SET target = ?2 WHERE id = ?1", target and displayed(target))

    def rename(self, name: str) -> None:
        with self.database.transaction() as sql:
            saved_projects.rename(sql, self.id, tidy_name(name, "project"))

    def delete(self) -> None:
        Batches(self.database).delete(self.id)

    def _change(self, statement: str, *values: Any) -> None:
        self.require()
        with self.database.transaction() as sql:
            sql.execute(statement, [self.id, *values])

    def _refuse_if_pulled(self, consequence: str) -> None:
        if connection := self.connection:
            raise InputError(f"{quote(self.name)} is pulled from {connection.tool.title}, and so {consequence}.")

    def _files(self, holdings: Holdings) -> ProjectFiles:
        return ProjectFiles.of(self.id, self.name, holdings)

    def require(self) -> None:
        """Raises `InputError`, naming the projects that there are, unless this is one of them."""
        if self.saved is None:
            others = quoted((one.name for one in saved_projects.saved_projects(self.database)), 12) or "none"
            raise InputError(f"There is no project {quote(self._name)} in {self.database.path}. There are: {others}.")


def all_projects(database: Database) -> list[Project]:
    return [Project(database, one.name) for one in saved_projects.saved_projects(database)]


def open_project(name: str, workspace: FilePath | None = None) -> Project:
    """The project of this name in the workspace, which by default is the dashboard's. Adding an export makes it."""
    return Project(Database(workspace_path(Path(workspace) if workspace else None)), name)
