"""The apps of one pytest process."""

import re
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path

import pytest

from marionette_mcp import files
from marionette_mcp.blocking import App, launch
from marionette_mcp.blocking.loop import wait
from marionette_mcp.coverage import lcov
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.flutter.project import require_root, root_above
from marionette_mcp.results import Effects
from marionette_mcp.steps.step import Step
from marionette_mcp.text import Json


class Launcher:
    """Launches each project once, and restarts it for each test after the first."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._apps: dict[Path, App] = {}
        self._failures: dict[Path, str] = {}
        # What came of the latest launch or restart.
        self.started = Effects()
        # Of the apps that have been closed, if it is wanted.
        self._coverage: list[lcov.Tracefile] = []

    @property
    def model(self) -> str | None:
        return self._option("model")

    def fresh(self, test: Path, before: Sequence[Step] = (), state: Path | None = None, seed: int | None = None) -> App:
        """The app with `before` in force, and its storage empty or as in a state."""
        __tracebackhide__ = True
        try:
            root = require_root(self._path("project") or root_above(test.parent) or self._config.rootpath)
            if self.model:
                before = [Step.parse(1, {"set_display": {"model": self.model}}), *before]
            start: Json = {"state": state or self._path("state"), "seed": seed}
            return self._restarted(root, before, start) or self._launched(root, before, start)
        except MarionetteError as error:
            problem = str(error)
        pytest.fail(problem, pytrace=False)

    def _restarted(self, root: Path, before: Sequence[Step], start: Json) -> App | None:
        """None if there is no app, or if the last test has left it beyond a restart."""
        if app := self._apps.get(root):
            try:
                app.get_logs()  # The last test's lines are not this one's.
                self.started = wait(app.aio.start_afresh(before, **start))
            except MarionetteError:
                self._keep_coverage(app)
                self._apps.pop(root).close()
                return None
        return app

    def _launched(self, root: Path, before: Sequence[Step], start: Json) -> App:
        if root in self._failures:  # A build that failed would fail again, as slowly.
            raise MarionetteError(self._failures[root])
        defines = self._config.getini("marionette_defines")
        if not all("=" in pair for pair in defines):
            raise BadInput("marionette_defines takes NAME=VALUE, one to a line.")
        device, target, flavor = map(self._option, ("device", "target", "flavor"))
        values = dict(pair.split("=", 1) for pair in defines)
        steps = [step.as_json() for step in before] or None
        try:
            app = self._apps[root] = launch(
                root,
                device=device or "",
                target=target,
                flavor=flavor,
                defines=values,
                define_file=self._path("define_file"),
                before=steps,
                **start,
            )
        except MarionetteError as error:
            if error.code == "did_not_start":
                self._failures[root] = str(error)
            raise
        self.started = app.greeting
        return app

    def evidence(self, app: App, test: str) -> list[tuple[str, str]]:
        """The sections of a failed test's report."""
        sections = []
        for title, read in (("screen", app.get_interactive_elements), ("logs", app.get_logs)):
            try:
                sections.append((f"Marionette {title}", str(read())))
            except MarionetteError as error:
                sections.append((f"Marionette {title}", str(error)))
        folder = self._path("artifacts") or (app.project.root or self._config.rootpath) / "build/marionette"
        words = re.sub(r"[^\w-]+", "_", test, flags=re.ASCII)[-100:]
        path = folder / f"{words}-{zlib.crc32(test.encode()):08x}.png"
        with swallowing(MarionetteError):
            files.write(path, app.take_screenshots().images[0].png)
            sections.append(("Marionette screenshot", str(path)))
        return sections

    def coverage(self) -> lcov.Tracefile:
        """What has run in this process's apps."""
        for app in self._apps.values():
            self._keep_coverage(app)
        return lcov.merged(self._coverage)

    def write_coverage(self, others: list[lcov.Tracefile]) -> None:
        if file := self._path("coverage"):
            files.write(file, lcov.text(lcov.merged([self.coverage(), *others])))

    def _keep_coverage(self, app: App) -> None:
        if self._option("coverage"):
            try:
                self._coverage.append(lcov.of(wait(app.aio.coverage())))
            except MarionetteError as error:
                warnings.warn(f"The coverage of {app.project.name} is missing. {error}", stacklevel=1)

    def close(self) -> None:
        for app in self._apps.values():
            app.close()

    def _option(self, name: str) -> str | None:
        return self._config.getoption(f"marionette_{name}") or self._config.getini(f"marionette_{name}") or None

    def _path(self, name: str) -> Path | None:
        """A flag's path starts where pytest was run, and a setting's at its root."""
        is_flag = self._config.getoption(f"marionette_{name}")
        given = self._option(name)
        return (self._config.invocation_params.dir if is_flag else self._config.rootpath) / given if given else None
