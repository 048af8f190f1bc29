"""A server's address as people type or paste it. No message repeats one that could hold a secret."""

import ipaddress
import re
from urllib.parse import urlsplit

from agreement.core.errors import InputError

_USUAL_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[\w.-]+|[0-9a-f:]+")
# An address that was copied from the browser goes on to a page of the tool.
_PAGE = re.compile(r"/(projects(/\d+(/.*)?)?|api(/.*)?|user/(account|login|signup)(/.*)?|organization(/\w+)?)/?$")
# A token, pasted in the wrong place.
_LIKE_A_TOKEN = re.compile(r"(?i)[0-9a-f]{40}|eyJ[\w-]+\.[\w-]+\.")
_NOT_AN_ADDRESS = "That is not a server's address. Give it as in the browser, such as http://localhost:8080."


def server_address(typed: str) -> str:
    """Its scheme, host, port and any folder that the tool is served from.

    >>> server_address(" LOCALHOST:8080/projects/3/data?tab=2 ")
    'http://localhost:8080'
    """
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        raise InputError(_NOT_AN_ADDRESS) from None
    if parts.username or parts.password or _LIKE_A_TOKEN.search(parts.netloc + parts.path):
        raise InputError("The address seems to hold a password or a token. Give it without, and the token apart.")
    scheme = parts.scheme or ("http" if is_loopback(host) else "https")
    if scheme not in _USUAL_PORTS or not _HOST.fullmatch(host) or not re.fullmatch(r"[\w/.~%-]*", parts.path):
        raise InputError(_NOT_AN_ADDRESS)
    place = f"[{host}]" if ":" in host else host
    if port not in (None, _USUAL_PORTS[scheme]):
        place += f":{port}"
    return f"{scheme}://{place}{_PAGE.sub('', parts.path).rstrip('/')}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def cautions_on(address: str) -> list[str]:
    parts = urlsplit(address)
    if parts.scheme == "https" or is_loopback(parts.hostname or ""):
        return []
    return [f"{address} is not https, so the token and the data cross the network unencrypted."]
