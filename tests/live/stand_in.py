"""A small Label Studio on loopback. It replays the recorded replies, filled in with its own tasks, and injects faults.

The tests that take the `owner` fixture run against the real server too, which holds this one to its behaviour.
"""

import json
import re
import secrets
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from recording import RECORDED

REPLIES = json.loads(RECORDED.read_text())
TASK = REPLIES["tasks"]["body"]["tasks"][0]
LEGACY, PERSONAL = "5ec2e7" + "0" * 34, "eyJ5ec2e7.personal.token"
# Faults that are no reply: closing the connection, and doing so halfway through the reply.
DIE, DIE_MIDWAY = object(), object()


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def replay(name, **changes):
    status, body = REPLIES[name]["status"], REPLIES[name]["body"]
    return status, body | changes if changes else body


class StandIn:
    """`fault` is asked about each request. It may give a status, a body and headers in place of the reply."""

    def __init__(self, tls=None):
        self.projects, self.tasks, self.views, self.users = {}, {}, {}, list(REPLIES["users"]["body"])
        self.requests, self.bearers, self.fault = [], set(), lambda request: None
        self._unique_ids = {}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.address = f"http{'s' if tls else ''}://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        if request.path == "/api/token/refresh/":
            if request.body["refresh"] != PERSONAL:
                return replay("bad personal token")
            self.bearers.add(bearer := f"a.{secrets.token_hex(8)}.c")
            return 200, {"access": bearer}
        kind, _, token = request.headers.get("Authorization", "").partition(" ")
        if not (token == LEGACY if kind == "Token" else token in self.bearers):
            return replay("bad legacy token" if kind == "Token" else "expired token")
        route = re.sub(r"\W+", "_", re.sub(r"\d+", "n", f"{request.method} {request.path}")).strip("_").lower()
        try:
            return getattr(self, route)(request, *map(int, re.findall(r"\d+", request.path)))
        except KeyError:
            return replay("no project")

    def get_api_users(self, request):
        return 200, self.users

    def get_api_projects(self, request):
        listed = [self.get_api_projects_n(request, id)[1] for id in self.projects]
        size, page = int(request.query["page_size"]), int(request.query["page"])
        following = "http://elsewhere.invalid/" if page * size < len(listed) else None
        return replay("projects", count=len(listed), next=following, results=listed[(page - 1) * size : page * size])

    def post_api_projects(self, request):
        id = max(self.projects, default=0) + 1
        self.projects[id] = request.body | {"id": id, "created_at": now()}
        return replay("new project", **self.projects[id])

    def get_api_projects_n(self, request, id):
        tasks = self._tasks_in(id)
        annotations = [one for task in tasks for one in task["annotations"]]
        return replay(
            "project",
            **self.projects[id],
            task_number=len(tasks),
            total_annotations_number=sum(not one["was_cancelled"] for one in annotations),
            skipped_annotations_number=sum(one["was_cancelled"] for one in annotations),
            ground_truth_number=sum(one["ground_truth"] for one in annotations),
            total_predictions_number=sum(len(task["predictions"]) for task in tasks),
        )

    def patch_api_projects_n(self, request, id):
        self.projects[id] |= request.body
        return self.get_api_projects_n(request, id)

    def post_api_projects_n_import(self, request, project):
        for given in request.body:
            # As on SQLite, the highest id is free again once its task is deleted.
            id = max(self.tasks, default=0) + 1
            predictions = [TASK["predictions"][0] | one for one in given.get("predictions", ())]
            own = {"id": id, "project": project, "data": given["data"], "annotations": [], "predictions": predictions}
            self.tasks[id] = TASK | own | {"created_at": now(), "updated_at": now()}
            for annotation in given.get("annotations", ()):
                self._annotate(self.tasks[id], annotation)
        return replay("import")

    def get_api_projects_n_export(self, request, project):
        template = REPLIES["export"]["body"][0]
        tasks = [task | {"predictions": [one["id"] for one in task["predictions"]]} for task in self._tasks_in(project)]
        return 200, [{name: task.get(name) for name in template} for task in tasks if task["annotations"]]

    def get_api_tasks(self, request):
        query = request.query
        view = self.views[int(query["view"])] if "view" in query else None
        filters = (view["data"] if view else json.loads(query.get("query", "{}"))).get("filters")
        tasks = [
            task
            for task in self._tasks_in(int(view["project"] if view else query["project"]))
            if _passes(task, filters)
        ]
        size, page = int(query.get("page_size", 100)), int(query.get("page", 1))
        shown = tasks[(page - 1) * size : page * size]
        if page > 1 and not shown:
            return replay("past the end")
        shown = [task | {"total_annotations": len(task["annotations"])} for task in shown]
        if "include" in query:
            shown = [_included(task, query["include"].split(",")) for task in shown]
        return replay("tasks", total=len(tasks), tasks=shown)

    def delete_api_tasks_n(self, request, id):
        del self.tasks[id]
        return 204, None

    def post_api_tasks_n_annotations(self, request, id):
        held = [one["id"] for one in self.tasks[id]["annotations"]]
        if self._unique_ids.get(unique := request.body.get("unique_id")) in held and unique:
            return replay("annotation twice")
        annotation = self._annotate(self.tasks[id], request.body)
        self._unique_ids[unique] = annotation["id"]
        return 201, annotation

    def patch_api_annotations_n(self, request, id):
        task, annotation = self._annotation(id)
        annotation |= request.body | {"updated_at": now(), "updated_by": 1}
        return 200, self._saved(task, annotation)

    def delete_api_annotations_n(self, request, id):
        task, annotation = self._annotation(id)
        task["annotations"].remove(annotation)
        task["updated_at"] = now()
        return 204, None

    def get_api_dm_views(self, request):
        return 200, [view for view in self.views.values() if view["project"] == int(request.query["project"])]

    def post_api_dm_views(self, request):
        id = len(self.views) + 1
        status, self.views[id] = replay("new view", **request.body, id=id)
        return status, self.views[id]

    def patch_api_dm_views_n(self, request, id):
        self.views[id] |= request.body
        return 200, self.views[id]

    def _tasks_in(self, project):
        return [task for _, task in sorted(self.tasks.items()) if task["project"] == project]

    def _annotation(self, id):
        return {one["id"]: (task, one) for task in self.tasks.values() for one in task["annotations"]}[id]

    def _annotate(self, task, given):
        id = 1 + max((one["id"] for other in self.tasks.values() for one in other["annotations"]), default=1000)
        own = {name: value for name, value in given.items() if name != "unique_id"}
        _, annotation = replay(
            "new annotation", **own, id=id, task=task["id"], updated_by=None, created_at=now(), updated_at=now()
        )
        task["annotations"].append(annotation)
        return self._saved(task, annotation)

    def _saved(self, task, annotation):
        if annotation["ground_truth"]:
            for other in task["annotations"]:
                other["ground_truth"] = other is annotation
        task["updated_at"] = now()
        return annotation


def _included(record, names):
    """The server applies the list to a task's annotations and predictions too."""
    return {
        name: [_included(one, names) for one in value] if name in ("annotations", "predictions") else value
        for name, value in record.items()
        if name in names
    }


def _passes(task, filters):
    def holds(line):
        value = line["value"]
        match line["filter"].removeprefix("filter:tasks:"), line["operator"]:
            case "id", "equal":
                return task["id"] == value
            case "id", "in_list":
                return task["id"] in value
            case "annotations_ids", "contains":
                return any(str(one["id"]) in value.split(",") for one in task["annotations"])
            case "updated_at", "greater_or_equal":
                datetime.strptime(value, "%Y-%m-%dT%H:%M:%S.%fZ")
                return task["updated_at"] >= value
        raise NotImplementedError(line)

    return not filters or (any if filters["conjunction"] == "or" else all)(map(holds, filters["items"]))


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        stand_in, address = self.server.stand_in, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(
            method=self.command,
            address=self.path,
            path=address.path,
            query=dict(parse_qsl(address.query)),
            headers=self.headers,
            body=json.loads(sent) if sent else None,
        )
        stand_in.requests.append(request)
        if (fault := stand_in.fault(request)) is DIE:
            return
        status, body, *headers = stand_in.answer(request) if fault in (None, DIE_MIDWAY) else fault
        content = body.encode() if isinstance(body, str) else b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers[0] if headers else {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault is DIE_MIDWAY else content)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass
