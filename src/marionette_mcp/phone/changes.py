"""Changes to a phone's set-up. The app owns the set-up itself, and is sent nothing but these."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

from marionette_mcp.facts import Note
from marionette_mcp.phone import models
from marionette_mcp.text import Json

MAX_SEED = (1 << 31) - 1
MAX_STUBS = 10_000
# Of all the bodies that are in force.
MAX_BYTES = 45_000_000


def _new_id() -> str:
    return os.urandom(6).hex()


class RequestStub(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str = field(default_factory=_new_id)
    url: str
    method: str | None = None
    # The text, or the fields of the JSON, that the request must have.
    request_body: Any = None
    status: int | None = None
    headers: list[tuple[str, str]] = []
    body: bytes = b""
    # What a WebSocket's server sends, each `after` so many messages of the app's.
    messages: list[Json] = []
    delay: int | None = None
    # Set for a stub that answers nothing, and only holds requests up.
    latency: int | None = None
    fail: str | None = None
    times: int | None = None
    pass_through: bool = False
    # Whether it is from a HAR file, and whether what no stub takes is then kept from the real server.
    recorded: bool = False
    strict: bool = False
    # It gives another's response again, to a request that differs in its ids and times.
    is_fallback: bool = False
    # An event stream stays open otherwise.
    ends_stream: bool = False
    # Whether it is the seal, which holds sockets, processes and files back too.
    seals: bool = False
    # No `clear` of `stub_request` removes it.
    locked: bool = False


class PluginStub(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str = field(default_factory=_new_id)
    channel: str
    method: str | None = None
    result: Any = None
    error: str | None = None
    event: Any = None


class Clock(Struct, frozen=True, omit_defaults=True):
    time: str | None = None
    zone: str | None = None
    reset: bool = False


class Change(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # The stubs that have all of these fields are removed first.
    clear_requests: Json | None = None
    clear_plugins: Json | None = None
    # Makes the locked stubs ordinary ones.
    unlock: bool = False
    requests: list[RequestStub] = []
    plugins: list[PluginStub] = []
    # An event to send now.
    emit: PluginStub | None = None
    # The arguments of `set_display` that are in force, and what they come to.
    display: Json | None = None
    clock: Clock | None = None
    advance: int | None = None
    seed: int | None = None
    # The link that starts the app from now on.
    link: str | None = None
    # Names under which the stubs in force are remembered, and put back.
    save: str | None = None
    restore: str | None = None
    # How often each stub has matched, by its id or for `*`.
    used: dict[str, int] | None = None
    # What a reply should say of it.
    notes: list[Note] = []

    @property
    def is_dispensable(self) -> bool:
        """Whether an app that has no phone can do without it: a seed, the default model, or a wish for none."""
        if self.display is None:
            return self.seed is not None
        return not self.display or self.display["args"].keys() == {"model", models.IS_DEFAULT}

    def to_json(self) -> Json:
        fields: Json = msgspec.to_builtins(self)
        return fields


class Afresh(Struct, frozen=True, rename="camel"):
    """A start with empty storage, or a copy of the folder `state`, and then `changes`."""

    changes: list[Change] = []
    keeps_setup: bool = False
    state: str | None = None


def need_of_seam(changes: Sequence[Change], *, is_headless: bool) -> str | None:
    """What in them would be untrue of an app with no seam. On a device, a HAR file is known to cover only HTTP."""
    stubs = [stub for change in changes for stub in change.requests]
    if any(stub.seals for stub in stubs):
        return "holding all writes back"
    if is_headless and any(stub.strict for stub in stubs):
        return "keeping a flow's requests from the real server"
    if any(change.link for change in changes):
        return "starting from a link"
    return "set_clock" if any(change.clock or change.advance for change in changes) else None


def locks_seal(changes: Iterable[Change]) -> bool:
    """Whoever asks for that relies on no write leaving the app."""
    return any(stub.seals and stub.locked for change in changes for stub in change.requests)


def display_of(args: Json) -> Json:
    return {"args": args, **models.resolved(args)} if args else {}


def in_sequence(changes: Iterable[Change]) -> list[Change]:
    """Changes that were each made from one step. A display builds on the one before it."""
    shown: Json = {}
    result = []
    for change in changes:
        if change.display is not None:
            shown = models.merged(shown, change.display["args"])
            change = msgspec.structs.replace(change, display=display_of(shown))
        result.append(change)
    return result
