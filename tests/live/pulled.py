"""A project on a server together with its copy here, as the tests handle them."""

import json

import pytest
from helpers import ratings_of

import agreement
from agreement.project.session import Session
from agreement.project.store import Store


class Pulled:
    def __init__(self, owner, id, command, folder):
        self.owner, self.id, self._command, self._folder = owner, id, command, folder
        self.workspace = folder / "work.sqlite"
        self.name = f"Reviews {id}"

    def run(self, *arguments):
        return self._command(*arguments, "--project", self.name, "--workspace", self.workspace)

    def pull(self, *flags, address=None):
        return self.run("pull", "label-studio", address or self.owner.address, "--id", self.id, *flags)

    def pulled(self):
        status, _, notes = self.pull()
        assert status == 0, notes
        return self

    def push(self, *flags):
        status, output, notes = self.run("push", "label-studio", *flags)
        assert status == 0, notes
        return output

    @property
    def project(self):
        return agreement.open_project(self.name, self.workspace)

    def session(self):
        session = Session(Store(self.workspace))
        session.resume(self.project.id)
        return session

    def queue(self, question="tone"):
        return self.session().decision_queue(question)

    def tasks(self):
        return self.owner.call("GET", f"/api/tasks/?project={self.id}&fields=all&page_size=1000")["tasks"]

    def views(self):
        return self.owner.call("GET", f"/api/dm/views/?project={self.id}")

    def shown_in(self, view):
        return {task["id"] for task in self.owner.call("GET", f"/api/tasks/?view={view['id']}&page_size=1000")["tasks"]}

    def state(self):
        """All that a push could change. Ages are left out, since they change by themselves."""
        annotations = [one | {"created_ago": ""} for task in self.tasks() for one in task["annotations"]]
        return annotations, self.views()

    def disputed(self):
        """Worked out from the server's own answers. It serves for one question of choices."""
        return {
            task["id"]
            for task in self.tasks()
            if len({str(one["result"][0]["value"]) for one in task["annotations"] if not one["ground_truth"]}) > 1
        }

    def export(self, form="JSON"):
        path = self._folder / f"export.{'csv' if form == 'CSV' else 'json'}"
        path.write_bytes(self.owner.export(self.id, form))
        return path

    def assert_equals_the_export(self, **options):
        names = {str(user["id"]): user["email"] for user in self.owner.call("GET", "/api/users/")}
        path = self.export()
        exported, pulled = agreement.read(path, rename_annotators=names, **options), self.project.study(**options)
        assert ratings_of(pulled) == ratings_of(exported)
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        reports = [
            run("report", "--format", "json", *flags, *more)[1]
            for run, more in ((self.run, ()), (self._command, [path]))
        ]
        own, theirs = (_values_in(json.loads(report)) for report in reports)
        assert own == pytest.approx(theirs, abs=1e-12)
        assert own


def _values_in(report):
    return {name: one["value"] for question in report["questions"] for name, one in question["coefficients"].items()}
