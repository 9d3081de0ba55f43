"""One call of `diff`: from the two copies of the project to the reports."""

import asyncio
import datetime
import itertools
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from marionette_mcp import caller, files
from marionette_mcp.coverage import changed, dart_text, git
from marionette_mcp.diffing import causes, pixels, trees
from marionette_mcp.diffing.comparing import Gap, likeness
from marionette_mcp.diffing.confirming import Confirmation, Confirmed, Evidence
from marionette_mcp.diffing.output import Output
from marionette_mcp.diffing.search import Search
from marionette_mcp.diffing.side import Launcher, Setup, Side
from marionette_mcp.diffing.twins import Trail, Twins
from marionette_mcp.errors import Unreachable
from marionette_mcp.phone.stubs import SEAL, holds_all_writes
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
            sides = self._sides_in(top, *await asyncio.to_thread(trees.copy_both, top, commit, cache))
            self._output = Output.cleared(self.folder, self._inputs(trails))
            self._twins = Twins(*sides, self.ref, self._output)
            try:
                result = await self._compare(trails, seconds, avoid)
            finally:
                await asyncio.shield(self._twins.close())
        result = structs.replace(result, commit=commit, seconds=time.monotonic() - began)
        self._output.write("report.html", diff_reports.page(result))
        return result

    def _sides_in(self, top: Path, old: Path, new: Path) -> tuple[Side, Side]:
        inside = self.project.relative_to(top)
        if not (old / inside / "pubspec.yaml").is_file():
            problem = f"Nothing was compared: {bare(self.ref)} has no {(inside / 'pubspec.yaml').as_posix()}."
            raise Unreachable(problem, "ref_did_not_start")
        before, after = (Side(self.new_session, copy, copy / inside, self.build) for copy in (old, new))
        return before, after

    def _inputs(self, trails: list[Trail]) -> Iterator[Path]:
        """The files that the run reads, which may be those that an earlier run wrote."""
        yield from filter(None, [self.state, *(trail.setup.state for trail in trails), *(it.flow for it in trails)])
        steps = [*self.before]
        for trail in trails:
            steps += [*trail.setup.before, *trail.steps]
        for step in steps:
            if step.file:
                yield Path(step.file)
            yield from (Path(it) for name, it in step.args.items() if step.declaration.params[name].about.is_path)

    def _trail_of(self, flow: flow_file.Flow, values: Mapping[str, str]) -> Trail:
        # The two apps' pictures are compared with each other, and a stored one must not be written.
        steps = [it for it in zip(flow.resolve(values), flow.steps, strict=True) if it[0].tool != "compare_screenshot"]
        head = head_of(step for step, _ in steps)
        is_sized = any(step.args.keys() & {"size", "model", "orientation"} for step in head)
        setup = Setup(
            (*self._head, _READS_WRITES, *_reading_writes(head)),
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
            stopped=_not_compared([trail for trail, _ in search.trails]),
            steps=steps,
            screens=len({pair.after.place for pair in pairs}),
            untried=search.untried,
            coverage=self._coverage,
            changed=self._narrowed(self._coverage),
            other_changes=tuple(it for it in sorted(self._changes) if it not in counted and causes.may_be_built(it)),
            path=self._output.folder,
        )
        return hide(result)

    def _difference(self, number: int, found: Confirmed) -> Difference:
        trail, gap, pair = found.trail, found.gap, found.trail.pairs[found.number]
        escaped = [Step(step.tool, variables.escape(step.args)) for step in trail.steps]
        steps = (trail.written if trail.flow else escaped)[: found.number]
        flow, setup = self._output.folder / f"difference-{number}.yaml", trail.setup
        head = [Step(step.tool, variables.escape(step.args)) for step in (*self._twins.recorded, *self._head)]
        text = flow_text.of(
            flow, [*head, *trail.written_head, *steps], setup.screen, state=setup.state, seed=setup.seed
        )
        self._output.write(flow.name, text)
        pictures: list[Path | None] = []
        for name, side in zip(("before", "after"), pair, strict=True):
            file = f"difference-{number}-{name}.png"
            pictures.append(self._output.write(file, side.picture) if side.picture else None)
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


def _reading_writes(steps: list[Step]) -> Iterator[Step]:
    """The flows that `diff` and `explore` write have a seal of their own, which would be asked before our stub."""
    for step in steps:
        yield step
        if step.tool == "stub_request" and holds_all_writes(step.args) and "times" not in step.args:
            yield _READS_WRITES


def _label(step: Step, *, is_written: bool) -> str:
    """What a flow types may be a password."""
    plain = Step(step.tool, {name: value for name, value in step.args.items() if name != "timeout"})
    return plain.label(shows_input=not is_written)


def _not_compared(trails: list[Trail]) -> dict[str, str]:
    """Sentences for each flow, or under "" for the walk."""
    sentences = {}
    for name in dict.fromkeys(trail.flow for trail in trails):
        its = [trail for trail in trails if trail.flow == name]
        parts = list(dict.fromkeys(part for it in its for pair in it.pairs for side in pair for part in side.unread))
        said = [why] if name and (why := _why_stopped(its[-1])) else []
        if parts:
            more = f", and {len(parts) - 1} more such parts" if parts[2:] else ""
            said.append(f"Not compared: {', and '.join(parts[:1] if more else parts)}{more}.")
        if said:
            sentences[str(name or "")] = " ".join(said)
    return sentences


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
