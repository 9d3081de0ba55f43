"""The many ways in which people write a VM service's address."""

import re
from urllib.parse import unquote, urlsplit, urlunsplit

from marionette_mcp.errors import BadInput

_URI = re.compile(r"(?:https?|wss?)://[^\s\"'<>\x1b]+", re.IGNORECASE)


def find_uri(text: str) -> str | None:
    """The address in a URI, a DevTools link or a line of console output, with a WebSocket scheme."""
    found = _URI.search(text)
    if not found:
        return find_uri(f"ws://{text.strip()}") if re.fullmatch(r"\s*[\w.-]+:\d+/\S+\s*", text) else None
    if inner := re.search(r"[?&]uri=([^&#]+)", found[0]):
        return find_uri(unquote(inner[1]))
    try:
        parts = urlsplit(found[0].rstrip(".,;)"))
        if not parts.hostname or parts.port == 0:
            raise ValueError("it has no host or port")
    except ValueError as error:
        raise BadInput(f"That is no usable address: {error}.") from error
    path = re.sub(r"/devtools(/.*)?$", "/", parts.path)
    return urlunsplit((parts.scheme.lower().replace("http", "ws"), parts.netloc, path, "", ""))


def socket_uri(uri: str) -> str:
    """Where the VM service at `uri` takes WebSocket connections."""
    uri = uri.rstrip("/")
    return uri if uri.endswith("/ws") else f"{uri}/ws"


def address(uri: str) -> str:
    """Host and port. The rest is the auth code, which is never shown."""
    return urlsplit(uri).netloc
