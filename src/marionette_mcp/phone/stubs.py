"""The arguments of `stub_request`, `stub_plugin` and `set_display` as changes to the set-up."""

import contextlib
import json
import re
import urllib.parse
from pathlib import Path
from typing import Any

from marionette_mcp import files
from marionette_mcp.errors import BadInput
from marionette_mcp.phone.changes import Change, PluginStub, RequestStub
from marionette_mcp.text import Json, cut, matches, quote

MAX_FILE = 10_000_000
# The stub that seals an app: nothing leaves it but reads over HTTP. `strict` locks it, so that whoever performs
# others' steps under it, or replays them later, need not know whether those clear stubs.
SEAL = {"url": "*", "method": "writes", "fail": "offline", "strict": True}
HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# They describe the bytes on the wire, which a stub sends in its own way.
OF_THE_WIRE = ("content-length", "content-encoding", "transfer-encoding", "connection")


def url_pattern(text: str) -> str:
    """A path stands for every URL whose path ends in it."""
    pattern = text.strip()
    if not re.match(r"(http|ws)s?://[^/\s]|\*|/", pattern, re.IGNORECASE):
        example = quote(f"*/{cut(pattern, 60).rpartition('://')[2]}")
        raise BadInput(
            f"url must begin with http://, https://, ws://, wss://, / or *, as in {example}. A * stands for any text."
        )
    if re.search(r"[\\^]|\.\*$|\$$", pattern):
        raise BadInput("url is no regular expression. A * stands for any text, and all else for itself.")
    pattern = with_plain_origin(pattern)
    return f"*{pattern}" if pattern.startswith("/") else pattern


def with_plain_origin(url: str) -> str:
    """As Dart writes it: in lower case, and without the usual port."""
    url = re.sub(r"^\w+://[^/?#]*", lambda origin: origin[0].lower(), url)
    return re.sub(r"^((?:http|ws)://[^/]+):80(?=/|$)|^((?:https|wss)://[^/]+):443(?=/|$)", r"\1\2", url)


def matches_url(pattern: str, url: str) -> bool:
    """As the phone matches a stub: escapes do not count, nor does the query unless the pattern has a piece of one."""

    def plain(text: str) -> str:
        path, mark, query = text.partition("#")[0].partition("?")
        return urllib.parse.unquote(path + mark + query.replace("+", " ").replace("%2B", " "))

    return matches(plain(pattern), plain(url if re.search("[?=&]", pattern) else url.partition("?")[0]))


def http_method(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z-]{1,20}", text.strip()):
        raise BadInput("method must be an HTTP method, such as GET or POST.")
    return text.strip().upper()


def http_headers(given: Json) -> dict[str, str]:
    for name, value in given.items():
        if not HEADER_NAME.fullmatch(name) or isinstance(value, dict | list) or re.search(r"[\r\n\0]", str(value)):
            raise BadInput(f"The header {quote(cut(name, 60))} must have a plain name, and one line of text.")
    return {name.lower(): str(value) for name, value in given.items() if name.lower() not in OF_THE_WIRE}


def channel_name(text: str) -> str:
    if not re.fullmatch(r"\S{1,500}", text.strip()):
        raise BadInput("channel must be a channel's name alone, such as acme/scanner. Pass its method as method.")
    return text.strip()


def of_request(args: Json) -> Change:
    readers = {"url": url_pattern, "method": http_method}
    where: Json = {name: read(args[name]) for name, read in readers.items() if name in args}
    clear = where | {"locked": None} if args.get("clear") else None
    if "har" in args:
        from marionette_mcp.phone import har

        recorded = har.load(args["har"], args.get("delay"), strict=args.get("strict", False))
        return Change(clear_requests=clear, requests=recorded.stubs, notes=recorded.notes)
    if clear is not None and args.get("strict"):
        clear = clear | {"strict": None}
    if clear is not None and args.keys() <= {"clear", "url", "method", "strict"}:
        return Change(clear_requests=clear)
    body, kind = _body(args)
    headers = ({"content-type": kind} if kind else {}) | http_headers(args.get("headers", {}))
    rest: Json = {
        name: args[name]
        for name in ("delay", "latency", "fail", "times", "request_body", "pass_through")
        if name in args
    }
    if holds_all_writes(args):
        rest["seals"] = not args.keys() & {"times", "request_body"}
        rest["locked"] = clear is None and args.get("strict", False)
    stub = RequestStub(**where, status=args.get("status", 200), headers=list(headers.items()), body=body, **rest)
    return Change(clear_requests=clear, requests=[stub])


def holds_all_writes(args: Json) -> bool:
    return all(str(args.get(name)).strip().lower() == SEAL[name] for name in ("url", "method", "fail"))


def _body(args: Json) -> tuple[bytes, str | None]:
    if "file" in args:
        import mimetypes

        return files.read(Path(args["file"]), MAX_FILE), mimetypes.guess_type(Path(args["file"]).name)[0]
    if "body" not in args:
        return b"", None
    text = args["body"] if isinstance(args["body"], str) else json.dumps(args["body"], ensure_ascii=False)
    kind = "text/plain"
    with contextlib.suppress(ValueError, RecursionError):
        json.loads(text)
        kind = "application/json"
    return text.encode(errors="replace"), f"{kind}; charset=utf-8"


# The events that simulated plugins take themselves, and so also before `main`: `Plugin.events` in the Dart package.
PLUGIN_EVENTS = {
    "cloud_firestore": ("set",),
    "firebase_auth": ("signIn", "addUser", "signOut"),
    "firebase_messaging": ("receive", "tap"),
    "firebase_remote_config": ("set",),
    "flutter_local_notifications": ("tap",),
    "google_sign_in": ("signIn", "addUser"),
    "in_app_purchase": ("addProduct", "own"),
    "quick_actions": ("tap",),
    "receive_sharing_intent": ("share",),
}


def is_plugin_event(args: Json) -> bool:
    return args.get("method") in PLUGIN_EVENTS.get(str(args.get("channel")), ())


def of_plugin(args: Json) -> Change:
    where: Json = {name: args[name].strip() for name in ("channel", "method") if name in args}
    clear = where if args.get("clear") else None
    if clear is not None and args.keys() <= {"clear", "channel", "method"}:
        return Change(clear_plugins=clear)
    stub = PluginStub(
        **where, result=keyed(args.get("result")), error=args.get("error"), event=keyed(args.get("event"))
    )
    if "event" not in args:
        return Change(clear_plugins=clear, plugins=[stub])
    # With a method, it is a call of the app's handler, which is made once.
    return Change(clear_plugins=clear, emit=stub, plugins=[] if "method" in args else [stub])


def keyed(value: Any) -> Any:
    """JSON has only texts for keys. A map whose keys are all whole numbers is meant to have numbers."""
    if isinstance(value, list):
        return [*map(keyed, value)]
    if not isinstance(value, dict):
        return value
    if value and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", str(key)) for key in value):
        return {"$map": [[int(key), keyed(item)] for key, item in value.items()]}
    return {key: keyed(item) for key, item in value.items()}


def of_link(args: Json) -> Change:
    return Change(link=args["url"].strip())


def of_display(args: Json) -> Change:
    """`changes.in_sequence` completes it."""
    return Change(display={"args": args})
