"""A flow file as one test."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from marionette_mcp.blocking.loop import wait
from marionette_mcp.errors import BadInput
from marionette_mcp.flows.replay import replay, start_of
from marionette_mcp.pytest_plugin import APP, launcher_of
from marionette_mcp.steps import flow_file
from marionette_mcp.steps.step import head_of


class FlowFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            flow = flow_file.load(self.path)
        except BadInput as error:
            raise self.CollectError(str(error)) from None
        yield FlowItem.from_parent(self, name=flow.name, flow=flow)


class FlowItem(pytest.Item):
    def __init__(self, *, flow: flow_file.Flow, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._flow = flow

    def runtest(self) -> None:
        try:
            calls = self._flow.resolve(os.environ)
        except BadInput as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        launcher = launcher_of(self.config)
        before = head_of(calls) if launcher.model else start_of(self._flow, head_of(calls))
        app = self.stash[APP] = launcher.fresh(self.path, before, self._flow.state, self._flow.seed)
        outcome = wait(replay(app.aio, self._flow, calls, start=launcher.started))
        for warning in outcome.warnings:
            self.warn(pytest.PytestWarning(warning))
        if failure := outcome.failure:
            pytest.fail(f"{failure.step.place}: {failure.label}\n{failure.text}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"flow: {self.name}"
