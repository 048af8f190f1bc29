"""Label Studio's HTTP API: its two kinds of token, its refusals and its pages."""

import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from agreement.core.errors import InputError
from agreement.core.phrases import shorten
from agreement.ingest.sources.live import TokenError
from agreement.ingest.sources.server import Reply, Server
from agreement.ingest.sources.tokens import tidy_token
from agreement.ingest.values.answers import Record

_BAD_REQUEST, _UNAUTHORISED, _FORBIDDEN, _NOT_FOUND = 400, 401, 403, 404
_PROJECTS_A_PAGE = 100


class NotFoundError(InputError):
    """The tool itself says that there is no such thing."""


class Api:
    """In each method, `purpose` completes the sentence “The account may not …”."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self._token = address, tidy_token(token)
        self._server = Server(address, "Label Studio")
        # A personal access token is a JWT, which is exchanged for one that lasts five minutes.
        self._is_personal = "." in self._token
        self._authorisation = None if self._is_personal else f"Token {self._token}"
        self.last_reply: Reply | None = None

    def close(self) -> None:
        self._server.close()

    def read(self, path: str, purpose: str, **params: str | int) -> Any:
        return self._content(self._ask("GET", path, params, None), purpose)

    def write(self, method: str, path: str, purpose: str, body: object = None) -> Any:
        reply = self._ask(method, path, None, body)
        return self._content(reply, purpose) if reply.body or reply.status >= _BAD_REQUEST else None

    def projects(self) -> list[Record]:
        fields = "id,title,description,task_number"
        return list(itertools.chain.from_iterable(self._listed("/api/projects/", "list the projects", include=fields)))

    def users(self) -> list[Record]:
        return list(itertools.chain.from_iterable(self._listed("/api/users/", "list the users")))

    def views(self, project: str) -> list[Record]:
        pages = self._listed("/api/dm/views/", "see the project's tabs", project=project)
        return list(itertools.chain.from_iterable(pages))

    def _listed(self, path: str, purpose: str, **params: str | int) -> Iterator[list[Record]]:
        """Some lists come whole and some in pages. The address of the next page is not used: it could be any host's."""
        for page in itertools.count(1):
            content = self.read(path, purpose, page=page, page_size=_PROJECTS_A_PAGE, **params)
            yield content if isinstance(content, list) else content["results"]
            if isinstance(content, list) or not (content.get("next") and content["results"]):
                return

    def task_pages(
        self, project: str, fields: str, size: int, condition: Record | None = None
    ) -> Iterator[tuple[list[Record], int]]:
        """Each page, with the number of tasks in all. `fields` holds for the annotations within a task too."""
        # Resolving would put signed links to storage in the data. Without `review`, listing may start a model's run.
        params: dict[str, str | int] = {"project": project, "fields": "all", "resolve_uri": "false", "review": 1}
        if condition:
            params["query"] = json.dumps({"filters": {"conjunction": "and", "items": [condition]}})
        seen: set[int] = set()
        for page in itertools.count(1):
            try:
                content = self.read(
                    "/api/tasks/", "read the tasks", include=fields, page=page, page_size=size, **params
                )
            except NotFoundError:  # past the end, since tasks were deleted meanwhile
                if page == 1:
                    raise
                return
            ids = {task["id"] for task in content["tasks"]}
            if ids <= seen:
                return
            seen |= ids
            yield content["tasks"], content["total"]
            if len(seen) >= content["total"]:
                return

    @contextmanager
    def understood(self) -> Iterator[None]:
        """For taking replies apart."""
        try:
            yield
        except InputError:
            raise
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise self._server.not_the_tool("its JSON has another shape") from error

    def _ask(self, method: str, path: str, params: Mapping[str, str | int] | None, body: object) -> Reply:
        def send() -> Reply:
            self._authorisation = self._authorisation or self._exchanged()
            headers = {"Authorization": self._authorisation}
            return self._server.ask(method, path, changes=method != "GET", params=params, body=body, headers=headers)

        reply = send()
        # A request that was turned away has changed nothing, so even a write can be sent again.
        if reply.status == _UNAUTHORISED and self._is_personal:
            self._authorisation = None
            reply = send()
        self.last_reply = reply
        return reply

    def _exchanged(self) -> str:
        reply = self._server.ask("POST", "/api/token/refresh/", changes=False, body={"refresh": self._token})
        if reply.status == _NOT_FOUND:
            raise TokenError(
                f"{self.address} has no place to exchange a personal access token (HTTP 404). Check the address. "
                "An older Label Studio takes only a legacy token."
            )
        if reply.status == _BAD_REQUEST and reply.is_json:
            raise self._refused(self._server.content_of(reply))
        return f"Bearer {tidy_token(self._content(reply, 'use a personal access token')['access'])}"

    def _content(self, reply: Reply, purpose: str) -> Any:
        if reply.status == _NOT_FOUND and not reply.is_json:
            raise self._server.not_the_tool("it has no such page (HTTP 404)")
        # A proxy refuses with a page of its own.
        is_refusal = reply.status in (_UNAUTHORISED, _FORBIDDEN) and not (reply.is_json or reply.is_a_login_page)
        content = None if is_refusal else self._server.content_of(reply)
        if reply.status == _UNAUTHORISED:
            raise self._refused(content)
        if reply.status == _FORBIDDEN:
            raise InputError(
                f"The token's account has no permission to {purpose} at {self.address} (HTTP 403). "
                "Use the token of an owner or a manager."
            )
        if reply.status == _NOT_FOUND:
            raise NotFoundError(f"{self.address} cannot {purpose}: it was not found there (HTTP 404).")
        if reply.status >= _BAD_REQUEST:
            raise InputError(f"{self.address} refused to {purpose} (HTTP {reply.status}): {self._detail(content)}")
        return content

    def _refused(self, content: object) -> TokenError:
        if "legacy" in self._detail(content).lower():
            return TokenError(f"{self.address} has legacy tokens switched off. Use a personal access token.")
        return TokenError(
            f"{self.address} does not accept the token (HTTP 401). It may be mistyped, revoked, expired or for "
            "another server. Make a new one under Account & Settings."
        )

    def _detail(self, content: object) -> str:
        """The server's own words, which may repeat what it was sent."""
        said = str((content.get("validation_errors") or content.get("detail")) if isinstance(content, dict) else "")
        for secret in (self._token, (self._authorisation or self._token).split()[-1]):
            said = said.replace(secret, "…")
        return shorten(said, 200)


def where(column: str, operator: str, kind: str, value: object) -> Record:
    """One line of a data manager's filter."""
    return {"filter": f"filter:tasks:{column}", "operator": operator, "type": kind, "value": value}
