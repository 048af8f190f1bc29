"""JSON over HTTP with one server, and each way in which that can fail, in words."""

import json
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic, sleep
from typing import Any

import httpx

from agreement.core.errors import InputError
from agreement.version import __version__

CONNECT_SECONDS, READ_SECONDS, LONGEST_REPLY_SECONDS = 10.0, 120.0, 600.0
# One pause before each further attempt, unless the server names its own.
PAUSES, LONGEST_PAUSE = (0.5, 1.0, 2.0), 120.0
MOST_REPLY_MEGABYTES, _MOST_REDIRECTS = 1000, 5
_BUSY, _FAILING = 429, (500, 502, 503, 504)
_KEEPING_THE_METHOD = (307, 308)
_LOGIN_WORDS = ("login", "log in", "signin", "sign in", "sign-in", "password", "oauth", "saml")


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def time(self) -> datetime:
        """By the server's clock, if it says."""
        return _date_in(self.headers.get("date", "")) or datetime.now(UTC)

    @property
    def is_json(self) -> bool:
        return self.body.lstrip()[:1] in (b"{", b"[")

    @property
    def is_a_login_page(self) -> bool:
        return not self.is_json and _mentions_logging_in(self.body[:100_000].decode(errors="replace"))


class Server:
    """It speaks to the host in `address` and to no other."""

    def __init__(self, address: str, title: str) -> None:
        self.address, self._title, self._has_answered = address, title, False
        try:
            self._client = httpx.Client(
                base_url=address,
                headers={"Accept": "application/json", "User-Agent": f"Agreement/{__version__}"},
                timeout=httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
                # A proxy only tunnels https, but would read the token in plain http.
                trust_env=address.startswith("https:"),
            )
        except OSError as error:
            raise InputError("The certificates that SSL_CERT_FILE names cannot be read. Check that file.") from error

    def close(self) -> None:
        self._client.close()

    def ask(
        self,
        method: str,
        path: str,
        *,
        changes: bool,
        params: Mapping[str, str | int] | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """A request that `changes` something is sent again only where it is certain not to have been carried out."""
        request = self._client.build_request(method, path, params=params, json=body, headers=headers)
        pauses = iter(PAUSES)
        while True:
            pause = next(pauses, None)
            try:
                reply = self._followed(request)
            except httpx.RequestError as error:
                if pause is None or not _is_worth_another_try(error, changes=changes):
                    raise InputError(self._why(error, changes=changes)) from None
            else:
                if pause is None or not (reply.status == _BUSY or (reply.status in _FAILING and not changes)):
                    return reply
                pause = self._pause_after(reply, pause)
            sleep(pause)

    def content_of(self, reply: Reply) -> Any:
        """The JSON of a reply that the tool has found no fault of its own in."""
        if reply.status == _BUSY:
            raise InputError(f"{self.address} is busy, and keeps turning requests away (HTTP 429). Try again later.")
        if reply.status >= _FAILING[0]:
            raise InputError(f"The server at {self.address} is failing or down (HTTP {reply.status}). Try again later.")
        if reply.is_a_login_page:
            raise self._login_page()
        if not reply.is_json:
            raise self.not_the_tool(f"it sent a web page or other text in place of JSON (HTTP {reply.status})")
        try:
            return json.loads(reply.body)
        except (ValueError, RecursionError):
            raise InputError(f"The reply of {self.address} breaks off or is damaged. Try again.") from None

    def not_the_tool(self, sign: str) -> InputError:
        return InputError(f"{self.address} does not answer as {self._title} does: {sign}. Check the address.")

    def _login_page(self) -> InputError:
        return InputError(
            f"{self.address} answers with a login page in place of JSON. A sign-in proxy may stand before "
            f"{self._title}: use an address that lets its API through."
        )

    def _followed(self, request: httpx.Request) -> Reply:
        for _ in range(_MOST_REDIRECTS):
            response = self._client.send(request, stream=True)
            self._has_answered = True
            try:
                if response.next_request is None:
                    return Reply(response.status_code, response.headers, b"".join(self._pieces(response)))
            finally:
                response.close()
            self._refuse_leaving(request, response.next_request.url, response.status_code)
            request = response.next_request
        raise self.not_the_tool("it redirects without end")

    def _refuse_leaving(self, request: httpx.Request, target: httpx.URL, status: int) -> None:
        """The token may be in the body as well as in a header, so no part of a request follows to another host."""
        if _origin(target) != _origin(request.url):
            is_login = _mentions_logging_in(f"{target.host}{target.path}")
            raise InputError(
                f"{self.address} redirects to {'a login page at ' if is_login else ''}{_origin(target)}, and the token "
                f"goes only to the address that you name. If {self._title} is there, give that address."
            )
        if _mentions_logging_in(target.path):
            raise self._login_page()
        if request.method != "GET" and status not in _KEEPING_THE_METHOD:
            raise self.not_the_tool("it redirects a request that must not be changed")

    def _pieces(self, response: httpx.Response) -> Iterator[bytes]:
        size, deadline = 0, monotonic() + LONGEST_REPLY_SECONDS
        for piece in response.iter_bytes():
            size += len(piece)
            if size > MOST_REPLY_MEGABYTES * 2**20:
                raise InputError(f"A reply of {self.address} is over {MOST_REPLY_MEGABYTES:,} MB, the limit.")
            if monotonic() > deadline:
                raise httpx.ReadTimeout("The reply trickles.")
            yield piece

    def _pause_after(self, reply: Reply, usual: float) -> float:
        wanted = reply.headers.get("retry-after", "").strip()
        try:
            seconds = float(wanted)
        except ValueError:
            until = _date_in(wanted)
            seconds = (until - reply.time).total_seconds() if until else usual
        if seconds > LONGEST_PAUSE:
            raise InputError(
                f"{self.address} is busy, and asks to be left alone for {seconds:,.0f} seconds. Try later."
            )
        return max(usual, seconds)

    def _why(self, error: httpx.RequestError, *, changes: bool) -> str:
        if certificate := _cause(error, ssl.SSLCertVerificationError):
            return (
                f"The certificate of {self.address} is not trusted: {certificate.verify_message.rstrip('.')}. If your "
                "organisation signs its own, set SSL_CERT_FILE to the file of its certificate authority."
            )
        if not self._has_answered:
            return self._why_unreached(error)
        fate = "did not answer in time" if isinstance(error, httpx.TimeoutException) else "stopped answering"
        doubt = " The last change may or may not have been made." if changes and not _was_never_sent(error) else ""
        return f"The connection was lost: the server at {self.address} {fate}.{doubt}"

    def _why_unreached(self, error: httpx.RequestError) -> str:
        if _cause(error, ssl.SSLError):
            return f"No secure connection to {self.address} could be made. If it serves plain HTTP, write http://."
        if _cause(error, socket.gaierror):
            return f"The host of {self.address} was not found. Check the address."
        if isinstance(error, httpx.TimeoutException):
            return f"The connection to {self.address} timed out. Check the address, and any VPN that it needs."
        if isinstance(error, httpx.ProxyError):
            return f"The proxy in HTTPS_PROXY did not connect to {self.address}. Check it, or add the host to NO_PROXY."
        if isinstance(error, httpx.ConnectError):
            return (
                f"Cannot connect to {self.address}. Check the address and the port, and that {self._title} is running."
            )
        return f"{self.address} closed the connection without an answer. Check the address, and whether it is https."


def _is_worth_another_try(error: httpx.RequestError, *, changes: bool) -> bool:
    is_lasting = isinstance(error, httpx.ConnectError) and _cause(error, ssl.SSLError)
    return not is_lasting and (not changes or _was_never_sent(error))


def _was_never_sent(error: httpx.RequestError) -> bool:
    return isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)


def _cause(error: BaseException | None, kind: type[BaseException]) -> Any:
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _mentions_logging_in(text: str) -> bool:
    return any(word in text.lower() for word in _LOGIN_WORDS)


def _date_in(header: str) -> datetime | None:
    with suppress(ValueError):
        moment = parsedate_to_datetime(header)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
