"""Replies of a real Label Studio, which the stand-in replays. `make test-live RECORD=1` saves them afresh."""

import json
from pathlib import Path

import httpx

from benchmarks import live_projects

RECORDED = Path(__file__).with_name("recorded.json")


def replies_of(owner):
    """By name, each with its status and its JSON. No token is among them."""
    client, replies = owner.client, {}

    def note(name, response):
        replies[name] = {"status": response.status_code, "body": response.json() if response.content else None}
        return replies[name]["body"]

    config, tasks = live_projects.choices(owner.team(), 1)
    prediction = {"model_version": "synthetic", "result": tasks[0]["annotations"][0]["result"]}
    project = note("new project", client.post("/api/projects/", json={"title": "Recorded", "label_config": config}))[
        "id"
    ]
    note("import", client.post(f"/api/projects/{project}/import", json=[tasks[0] | {"predictions": [prediction]}]))
    note("project", client.get(f"/api/projects/{project}/"))
    note("projects", client.get("/api/projects/?title=Recorded"))
    note("users", client.get("/api/users/"))
    task = note("tasks", client.get(f"/api/tasks/?project={project}&fields=all"))["tasks"][0]["id"]
    note("export", client.get(f"/api/projects/{project}/export"))
    note("past the end", client.get(f"/api/tasks/?project={project}&page=2"))
    note("no project", client.get("/api/projects/999999/"))
    annotation = {"result": [], "unique_id": "00000000-0000-4000-8000-000000000000"}
    note("new annotation", client.post(f"/api/tasks/{task}/annotations/", json=annotation))
    note("annotation twice", client.post(f"/api/tasks/{task}/annotations/", json=annotation))
    note("new view", client.post("/api/dm/views/", json={"project": project, "data": {"title": "Recorded"}}))
    with httpx.Client(base_url=owner.address, trust_env=False) as stranger:
        note("bad legacy token", stranger.get("/api/projects/", headers={"Authorization": "Token 0"}))
        note("expired token", stranger.get("/api/projects/", headers={"Authorization": "Bearer a.b.c"}))
        note("bad personal token", stranger.post("/api/token/refresh/", json={"refresh": "a.b.c"}))
        bearer = stranger.post("/api/token/refresh/", json={"refresh": owner.personal_token}).json()["access"]
        stranger.headers["Authorization"] = f"Bearer {bearer}"
        switches = {"api_tokens_enabled": True, "legacy_api_tokens_enabled": False}
        stranger.post("/api/jwt/settings", json=switches).raise_for_status()
        note("legacy tokens off", client.get("/api/projects/"))
        stranger.post("/api/jwt/settings", json=switches | {"legacy_api_tokens_enabled": True}).raise_for_status()
    owner.call("DELETE", f"/api/projects/{project}/")
    return replies


def save(replies):
    lines = (f"{json.dumps(name)}: {json.dumps(reply)}" for name, reply in replies.items())
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def shape_of(value):
    """Its keys, at every level."""
    if isinstance(value, dict):
        return {name: shape_of(member) for name, member in value.items()}
    return list(map(shape_of, value[:1])) if isinstance(value, list) else None
