"""One call of `diff`: from the two copies of the project to the reports."""

import asyncio
import datetime
import itertools
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from marionette_mcp import caller, files
from marionette_mcp.coverage import changed, dart_text, git
from marionette_mcp.diffing import causes, pixels, trees
from marionette_mcp.diffing.comparing import Gap, likeness
from marionette_mcp.diffing.confirming import Confirmation, Confirmed, Evidence
from marionette_mcp.diffing.search import Search
from marionette_mcp.diffing.side import Launcher, Setup, Side
from marionette_mcp.diffing.twins import Trail, Twins
from marionette_mcp.errors import Unreachable
from marionette_mcp.phone.stubs import SEAL
from marionette_mcp.render import diff_reports
from marionette_mcp.results import Coverage, Delta, Diff, Difference
from marionette_mcp.steps import flow_file, flow_text
from marionette_mcp.steps.step import Step, head_of
from marionette_mcp.text import Json, bare
from marionette_mcp.tools import variables

# How long it waits for another `diff` of the same project, in seconds.
LONGEST_TURN = 3600
# Checking what a walk has found may take so many times as long as the walk, or this many seconds if that is more.
CHECKING_FACTOR, LEAST_CHECKING = 2, 90
_KINDS = ("step", "error", "screen", "request", "left", "stored")
# A write that is held back has no body to compare, unless a stub asks for that first.
_READS_WRITES = Step("stub_request", {**SEAL, "request_body": "*"})


@dataclass
class DiffRun:
    new_session: Callable[[], Launcher]
    project: Path
    ref: str
    # Arguments for `launch`, and the steps that are in force before `main`.
    build: Json
    before: list[Step]
    state: Path | None
    seed: int
    folder: Path

    async def run(self, flows: Sequence[Path], values: Mapping[str, str], seconds: float, avoid: Sequence[str]) -> Diff:
        began = time.monotonic()
        # On the hour, so that no minute ends between the two apps' readings of the clock.
        hour = datetime.datetime.now().astimezone().replace(minute=0, second=0, microsecond=0)
        self._head = [Step("stub_request", dict(SEAL)), Step("set_clock", {"time": hour.isoformat()}), *self.before]
        trails = [self._trail_of(flow_file.load(path), values) for path in flows]
        top, commit = await asyncio.to_thread(git.commit_of, self.project, self.ref)
        cache = trees.folder_for(self.project)
        await caller.progress(f"Copying the project, as it is and as it was at {self.ref}")
        async with files.turn(cache / "turn", LONGEST_TURN):
            self._changes = changed.by_project_path(
                await asyncio.to_thread(git.changes_since, top, commit), self.project
            )
            self._twins = self._twins_in(top, *await asyncio.to_thread(trees.copy_both, top, commit, cache))
            self._clear_folder()
            try:
                result = await self._compare(trails, seconds, avoid)
            finally:
                await asyncio.shield(self._twins.close())
        result = structs.replace(result, commit=commit, seconds=time.monotonic() - began)
        files.write(self.folder / "report.html", diff_reports.page(result))
        return result

    def _twins_in(self, top: Path, old: Path, new: Path) -> Twins:
        inside = self.project.relative_to(top)
        if not (old / inside / "pubspec.yaml").is_file():
            problem = f"Nothing was compared: {bare(self.ref)} has no {(inside / 'pubspec.yaml').as_posix()}."
            raise Unreachable(problem, "ref_did_not_start")
        before, after = (Side(self.new_session, copy, copy / inside, self.build) for copy in (old, new))
        return Twins(before, after, self.ref, self.folder / "responses.har")

    def _clear_folder(self) -> None:
        """An earlier run's files must not pass for this one's. A folder that we make hides itself from git."""
        if not self.folder.exists():
            files.write(self.folder / ".gitignore", "*\n")
        for pattern in ("difference-*.yaml", "difference-*.png", "responses.har", "report.html"):
            for path in self.folder.glob(pattern):
                path.unlink()

    def _trail_of(self, flow: flow_file.Flow, values: Mapping[str, str]) -> Trail:
        # The two apps' pictures are compared with each other, and a stored one must not be written.
        steps = [it for it in zip(flow.resolve(values), flow.steps, strict=True) if it[0].tool != "compare_screenshot"]
        head = head_of(step for step, _ in steps)
        is_sized = any(step.args.keys() & {"size", "model", "orientation"} for step in head)
        setup = Setup(
            (*self._head, _READS_WRITES, *head),
            self.seed if flow.seed is None else flow.seed,
            flow.state or self.state,
            None if is_sized else flow.screen,
        )
        written, rest = [flow_file.at_its_file(step) for _, step in steps], steps[len(head) :]
        return Trail(setup, [step for step, _ in rest], [], flow.path, written[: len(head)], written[len(head) :])

    def _narrowed(self, coverage: Coverage) -> Coverage:
        return structs.replace(coverage, files=changed.narrowed(coverage.files, self._changes), since=self.ref)

    async def _compare(self, trails: list[Trail], seconds: float, avoid: Sequence[str]) -> Diff:
        twins, search = self._twins, Search(self._twins)
        for trail in trails:
            await search.follow(trail)
        if not trails:
            setup = Setup((*self._head, _READS_WRITES), self.seed, self.state)
            await search.walk(setup, seconds, avoid, self._narrowed)
        steps, hide = twins.steps_taken, twins.after.app.without_secrets
        if not twins.after.is_running:  # The last step has ended it, and its counts with it.
            await twins.start(search.trails[-1][0].setup)
        self._coverage = structs.replace(await twins.after.app.coverage(), root=self.project, has_gap=False)
        confirmation, unchecked = Confirmation(twins, self._changes), 0
        # Some things stay the same for as long as a process lives, and so would pass for a difference in a restart.
        await twins.close()
        until = time.monotonic() + max(LEAST_CHECKING, CHECKING_FACTOR * seconds)
        for trail, suspects in search.trails:
            if suspects and (trail.flow or time.monotonic() < until):
                await confirmation.check(trail, suspects)
            else:
                unchecked += len(suspects)
        pairs = [pair for trail, _ in search.trails for pair in trail.pairs]
        if not confirmation.found and not any(pair.before.screen and pair.after.screen for pair in pairs):
            raise Unreachable("Nothing was compared: the screen could not be read in both apps at any step.")
        counted = {file.path for file in self._coverage.files}
        result = Diff(
            ref=self.ref,
            differences=tuple(itertools.starmap(self._difference, enumerate(confirmation.found, 1))),
            noise=tuple({likeness(text): text for text in confirmation.noise}.values()),
            unchecked=unchecked + confirmation.unchecked,
            flows=tuple(str(trail.flow) for trail in trails),
            stopped={str(trail.flow): why for trail in trails if (why := _why_stopped(trail))},
            steps=steps,
            screens=len({pair.after.place for pair in pairs}),
            untried=search.untried,
            coverage=self._coverage,
            changed=self._narrowed(self._coverage),
            other_changes=tuple(it for it in sorted(self._changes) if it not in counted and causes.may_be_built(it)),
            path=self.folder,
        )
        return hide(result)

    def _difference(self, number: int, found: Confirmed) -> Difference:
        trail, gap, pair = found.trail, found.gap, found.trail.pairs[found.number]
        escaped = [Step(step.tool, variables.escape(step.args)) for step in trail.steps]
        steps = (trail.written if trail.flow else escaped)[: found.number]
        flow, setup = self.folder / f"difference-{number}.yaml", trail.setup
        head = [Step(step.tool, variables.escape(step.args)) for step in (*self._twins.recorded, *self._head)]
        text = flow_text.of(
            flow, [*head, *trail.written_head, *steps], setup.screen, state=setup.state, seed=setup.seed
        )
        files.write(flow, text)
        pictures: list[Path | None] = []
        for name, side in zip(("before", "after"), pair, strict=True):
            pictures.append(path := self.folder / f"difference-{number}-{name}.png" if side.picture else None)
            if path and side.picture:
                files.write(path, side.picture)
        evidence = found.evidence or Evidence((), self._coverage, ())
        return Difference(
            deltas=_deltas(gap, pair.before.failure or pair.after.failure),
            place=pair.after.place,
            steps=tuple(_label(step, is_written=bool(trail.flow)) for step in steps),
            source=str(trail.flow) if trail.flow else None,
            causes=causes.likely(
                gap,
                self._changes,
                self._lines_of,
                evidence.coverage,
                ran_earlier=evidence.ran_earlier,
                files_on_screen=evidence.files_on_screen,
            ),
            flow=flow,
            before=pictures[0],
            after=pictures[1],
            area=pixels.box_of(gap.cells) if gap.cells else None,
        )

    def _lines_of(self, path: str) -> list[str]:
        file = Path(os.path.normpath(self._twins.after.project / path))
        return dart_text.lines_of(file.read_text("utf-8", "replace"))


def _label(step: Step, *, is_written: bool) -> str:
    """What a flow types may be a password."""
    plain = Step(step.tool, {name: value for name, value in step.args.items() if name != "timeout"})
    return plain.label(shows_input=not is_written)


def _why_stopped(trail: Trail) -> str | None:
    before, after = trail.pairs[-1]
    failure, left = after.failure or before.failure, len(trail.steps) + 1 - len(trail.pairs)
    if not failure or not (left or (before.failure and after.failure)):
        return None
    which = "both apps" if before.failure and after.failure else "this app" if after.failure else "the earlier app"
    where = f"line {trail.written[len(trail.pairs) - 2].line}" if len(trail.pairs) > 1 else "its start"
    return f"{where} fails in {which}, and nothing after it was compared. {failure[1]}"


def _deltas(gap: Gap, failure: tuple[str, str] | None) -> tuple[Delta, ...]:
    deltas = []
    for kind in _KINDS:
        before, after = (
            tuple(
                f"fails: {failure[1]}" if failure and line.kind == "step" and line.text != "is done" else line.text
                for line in lines
                if line.kind == kind
            )
            for lines in (gap.before, gap.after)
        )
        if before or after:
            deltas.append(Delta(kind=kind, before=before, after=after))
    if gap.cells:
        old, new = gap.colours or (None, None)
        deltas.append(Delta(kind="pixels", before=(old,) if old else (), after=(new,) if new else ()))
    return tuple(deltas)
