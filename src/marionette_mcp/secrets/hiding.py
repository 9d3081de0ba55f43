"""Keeps passwords and credentials out of all that leaves the library."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

from msgspec import structs

from marionette_mcp import debug
from marionette_mcp.facts import Done, Exit, Fact, LogLine, Message, Note, PlatformCall, Refusal, Request, Screen, Stub
from marionette_mcp.results import Fault
from marionette_mcp.secrets.credentials import hide_credentials, is_credential
from marionette_mcp.text import HIDDEN, without_auth_codes

SHORTEST = 4  # Shorter ones would blot out ordinary text, and so give themselves away.
MOST = 64

_Value = TypeVar("_Value")
# Fields that hold our own words, or names from the app's code. A password such as "text" must not blank them.
_NOT_PROSE = {
    *("ref", "type", "key", "identifier", "states", "takes", "more", "gestures", "widget", "file", "extension"),
    *("code", "reason", "kind", "tool", "level", "id", "method", "outcome", "state", "direction", "cause", "fate"),
    *("axis", "address", "device", "brightness", "locale", "variables", "schema", "channel", "plugin", "did", "model"),
    *("ignored_because", "provoked_by", "barred_by", "picture", "flow", "blocked", "injected", "library", "zone"),
}


def _spellings(password: str) -> set[str]:
    in_json = (json.dumps(password, ensure_ascii=only_ascii)[1:-1] for only_ascii in (True, False))
    return {password, quote_plus(password), quote(password, safe="!*'()"), quote(password, safe=""), *in_json}


class Secrets:
    """The passwords that have stood in the app's fields."""

    def __init__(self) -> None:
        self._known: dict[str, None] = {}
        self._pattern: re.Pattern[str] | None = None
        debug.hiders.add(self)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._known, key=len, reverse=True))

    def add(self, password: str) -> None:
        if SHORTEST <= len(password) <= 1000 and password not in self._known:
            self._known[password] = None
            if len(self._known) > MOST:
                del self._known[next(iter(self._known))]
            forms = {form for known in self._known for form in _spellings(known)}
            # A long text is cut in the app, which may leave the beginning of a password.
            cut_short = {known[:end] for known in self._known for end in range(SHORTEST, min(len(known), 64))}
            choices = [*map(re.escape, sorted(forms, key=len, reverse=True))]
            self._pattern = re.compile("|".join([*choices, *(rf"{re.escape(s)}(?=… \(\+)" for s in cut_short)]))

    def hide(self, value: _Value) -> _Value:
        """A text, or a result with all that it holds, without passwords, credentials and auth codes."""
        hidden: _Value = self._hide(value)
        return hidden

    def hide_in_text(self, text: str) -> str:
        """Also without what stands under a telling name."""
        return self.hide(hide_credentials(text, in_prose=True))

    def _hide(self, value: Any) -> Any:
        if type(value) is str:
            value = self._pattern.sub(HIDDEN, value) if self._pattern else value
            return without_auth_codes(value) if ":" in value or "%" in value else value
        if type(value) is tuple:
            return tuple(map(self._hide, value))
        if type(value) is dict:
            return {name: item if name in _NOT_PROSE else self._hide(item) for name, item in value.items()}
        if not isinstance(value, Fact):
            return value
        fields = structs.asdict(value) | _without_credentials(value)
        changed = {name: self._hide(item) for name, item in fields.items() if item and name not in _NOT_PROSE}
        return structs.replace(value, **changed)


def _without_credentials(fact: Fact) -> dict[str, object]:
    if isinstance(fact, LogLine):
        return {name: hide_credentials(getattr(fact, name), in_prose=True) for name in ("message", "stack")}
    if isinstance(fact, Fault):
        return {"message": hide_credentials(fact.message, in_prose=True)}
    if isinstance(fact, Request):
        return {"url": hide_credentials(fact.url), "error": fact.error and hide_credentials(fact.error)}
    if isinstance(fact, Stub):
        return {"url": fact.url and hide_credentials(fact.url)}
    if isinstance(fact, PlatformCall):
        return {"text": fact.text and hide_credentials(fact.text, in_prose=True)}
    if isinstance(fact, Exit):
        return {"target": hide_credentials(fact.target, in_prose=fact.kind == "process")}
    if isinstance(fact, Note):
        return {"message": hide_credentials(fact.message, in_prose=True)}
    # A link comes back as what was opened, in the error that it caused, and as the name of its route.
    if isinstance(fact, Done | Refusal) and fact.target is None and fact.value:
        return {"value": hide_credentials(fact.value, in_prose=True)}
    if isinstance(fact, Screen):
        return {"route": fact.route and hide_credentials(fact.route)}
    if isinstance(fact, Message):
        headers = {name: HIDDEN if is_credential(name) else hide_credentials(v) for name, v in fact.headers.items()}
        return {"headers": headers, "body": fact.body and hide_credentials(fact.body)}
    return {}
