"""What each of `App`'s families of tools is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from marionette_mcp.flutter.project import Project
from marionette_mcp.results import Action, Result
from marionette_mcp.tools.declaration import Tool


class Family(ABC):
    """It declares the parts of `App` that it needs, as attributes, and can use no others."""

    # The heading under which its tools are shown.
    family: str

    @property
    @abstractmethod
    def project(self) -> Project: ...

    @abstractmethod
    async def perform(self, tool: Tool, args: Mapping[str, Any]) -> Result: ...

    @abstractmethod
    def path(self, given: str | Path, *suffixes: str) -> Path: ...


class Peers(Protocol):
    """What an app needs to know of the others that are connected beside it."""

    def app(self, name: str | None) -> Family: ...

    def actions_of(self, app: Family) -> tuple[Action, ...]: ...

    def projects(self) -> Iterable[Path]: ...
