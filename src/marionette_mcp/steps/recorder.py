"""Keeps what was done to an app as the steps of a flow."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from marionette_mcp.results import ActionResult, Result, Returned
from marionette_mcp.secrets.credentials import is_credential, is_secret_field
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json
from marionette_mcp.tools import variables
from marionette_mcp.tools.declaration import Tool

MOST_STEPS = 5000
MOST_CHARACTERS = 2_000_000
RESTART = "hot_restart"
_PARAMETER = re.compile(r"(?<=[?&#])([\w.-]+)=([^&#$]+)(?=[&#]|$)")


class Performed(Struct, frozen=True):
    """An event of `App`: a tool has succeeded. Nothing in it is hidden yet."""

    tool: Tool
    given: Json
    result: Result


class Strayed(Struct, frozen=True):
    """An event of `App`: a tool has failed, but its input has changed the screen."""


class NewIsolate(Struct, frozen=True):
    """An event of `App`: it has been restarted, by whomever."""


class Recording(msgspec.Struct):
    # As a flow has them: a password is a `${VARIABLE}`.
    steps: list[Step] = msgspec.field(default_factory=list)
    characters: int = 0
    overflowed: bool = False
    # The numbers of the steps that follow such a failure, which is no step itself.
    after_strays: list[int] = msgspec.field(default_factory=list)
    # The screen's size at the first step that saw it.
    screen: list[int] | None = None
    # The arguments of `set_clock` for the time at which a headless app began.
    clock: Json | None = None

    def add(self, command: str, args: Json, *, fleeting: bool = False) -> None:
        self.characters += len(str(args))
        self.overflowed = self.overflowed or len(self.steps) >= MOST_STEPS or self.characters > MOST_CHARACTERS
        if not self.overflowed:
            self.steps.append(Step(command, args, fleeting=fleeting))

    def since_restart(self) -> list[Step]:
        restarts = [i for i, step in enumerate(self.steps) if step.tool == RESTART]
        return self.steps[restarts[-1] + 1 :] if restarts else list(self.steps)


class Recorder:
    """Listens to an app's events."""

    def __init__(self, secrets: Secrets, recording: Recording) -> None:
        self.recording = recording
        # The passwords that variables stand for.
        self.values: dict[str, str] = {}
        self._secrets = secrets

    def __call__(self, event: object) -> None:
        if isinstance(event, NewIsolate) and self.recording.since_restart():
            self.recording.add(RESTART, {})
        elif isinstance(event, Strayed):
            self.recording.after_strays = sorted({*self.recording.after_strays, len(self.recording.steps) + 1})
        elif isinstance(event, Performed) and event.tool.step and event.tool.step.is_recorded:
            assert isinstance(event.result, ActionResult)
            if event.result.was_in_vain:
                return
            if not self.recording.screen and event.result.size:
                self.recording.screen = list(event.result.size)
            args = self._durable(event.tool, event.given, event.result)
            self.recording.add(event.tool.name, args, fleeting=event.result.fleeting)

    def _durable(self, tool: Tool, given: Json, result: ActionResult) -> Json:
        given = {name: value for name, value in (given | result.repeat).items() if value is not None}
        if result.selector is not None:
            given = result.selector | {name: value for name, value in given.items() if not tool.params[name].about.aims}
        label = " ".join(value for value in (result.selector or {}).values() if isinstance(value, str))
        args: Json = {}
        for name, value in given.items():
            about = tool.params[name].about
            if about.is_typed and result.secret and value:
                args[name] = self._variable(label, value)
            elif about.aims and name in ("key", "identifier", "type"):  # Names from the app's code.
                args[name] = variables.escape(value)
            elif (tool.name, name) == ("open_link", "url"):
                args[name] = _PARAMETER.sub(self._without_credential, self._without_secrets(label, value))
            elif isinstance(result, Returned) and isinstance(value, dict):
                args[name] = {
                    key: self._variable(key, text)
                    if text and is_secret_field(key)
                    else self._without_secrets(key, text)
                    for key, text in value.items()
                }
            else:
                args[name] = self._without_secrets(label, value)
        return args

    def _without_credential(self, parameter: re.Match[str]) -> str:
        name, value = parameter.groups()
        return f"{name}={self._variable(name, value)}" if is_credential(name) else parameter[0]

    def _without_secrets(self, label: str, value: Any) -> Any:
        """A password is one wherever it stands again."""
        if isinstance(value, dict):
            return {name: self._without_secrets(name, item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._without_secrets(label, item) for item in value]
        if not isinstance(value, str):
            return value
        for secret in self._secrets:
            if secret in value:
                parts = (self._without_secrets(label, part) for part in value.split(secret))
                return self._variable(label, secret).join(parts)
        return variables.escape(value)

    def _variable(self, label: str, value: str) -> str:
        """The reference to a variable for `value`, named after `label`."""
        name = next((name for name, known in self.values.items() if known == value), None)
        if name is None:
            stem = re.sub(r"[^A-Z0-9]+", "_", label.upper()).strip("_")[:30]
            stem = stem if re.search("PASS|SECRET|TOKEN|PIN|KEY|CODE", stem) and stem[0].isalpha() else "PASSWORD"
            # The value behind a variable of an earlier process is not known, so it may be another.
            taken = {*self.values, *variables.names_in([step.args for step in self.recording.steps])}
            names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 2))
            name = next(name for name in names if name not in taken)
            self.values[name] = value
        return f"${{{name}}}"
