"""Looking for differences: along flows, or on a walk. What it finds may yet be noise."""

import asyncio
import time
from collections.abc import Callable, Sequence

from msgspec import structs

from marionette_mcp import caller
from marionette_mcp.debug import swallowing
from marionette_mcp.diffing import options, pixels
from marionette_mcp.diffing.comparing import Gap, Novelty, Pair, gap_of, gaps_along
from marionette_mcp.diffing.side import Setup
from marionette_mcp.diffing.steering import Steering
from marionette_mcp.diffing.twins import Trail, Twins
from marionette_mcp.diffing.walk import Walk
from marionette_mcp.errors import MarionetteError
from marionette_mcp.results import Coverage
from marionette_mcp.steps.step import Step
from marionette_mcp.text import count

# A longer way to a difference would take too long to repeat, and to read.
LONGEST_WALK = 24
# How long the apps are watched after the last step, in seconds.
AFTERMATH = 0.5


def _area(gap: Gap, pair: Pair) -> str:
    """Pixels that differ elsewhere on a screen are another suspect."""
    return f"{pair.after.place} {[edge // 80 for edge in pixels.box_of(gap.cells)] if gap.cells else ''}"


def _is_sequel(trail: Trail, number: int) -> bool:
    """Whether a walk's step has only used, or scrolled through, what one app was already seen to have more of."""
    if trail.flow or not number:
        return False
    before, after = trail.pairs[number - 1]
    now = trail.pairs[number]
    has_new_error = any(line.kind == "error" for line in gap_of(now).after)
    is_lacking = bool(now.before.failure) and not now.after.failure
    is_scroll = trail.steps[number - 1].tool == "hover"
    return len(before.shown()) != len(after.shown()) and (is_lacking or is_scroll) and not has_new_error


class Search:
    def __init__(self, twins: Twins) -> None:
        self._twins = twins
        self._seen = Novelty(by_place=True)
        # Each trail, with the numbers of the pairs that show something new.
        self.trails: list[tuple[Trail, list[int]]] = []
        self.untried = 0

    async def follow(self, trail: Trail) -> None:
        await self._retrace(trail)
        last = trail.pairs[-1]
        if last.before.failure and last.after.failure:  # The flow may count on the time that an animation takes.
            trail.setup = structs.replace(trail.setup, speed=1)
            await self._retrace(trail)
        await self._conclude(trail)

    async def walk(
        self, setup: Setup, seconds: float, avoid: Sequence[str], changed: Callable[[Coverage], Coverage]
    ) -> None:
        """`changed` narrows coverage to the lines to steer towards."""
        twins, steering, until = self._twins, None, float("inf")
        walk = Walk(lambda option: steering.distance(option.source, option.label) if steering else 0)
        while time.monotonic() < until:
            await twins.start(setup)
            await twins.wait_for_controls()
            coverage = await twins.after.app.coverage()
            if steering is None:
                texts = {
                    it.path: (twins.after.project / it.path).read_text("utf-8", "replace") for it in coverage.files
                }
                steering, until = Steering(texts), time.monotonic() + seconds
            targets = changed(coverage).files
            lines = [(file.path, line) for file in targets for line in file.not_run]
            steering.aim_at(lines or [(file.path, line) for file in targets for line in file.ran | file.uncounted])
            trail, seen = Trail(setup), self._seen.copy()
            trail.pairs.append(await self._observe(seen))
            walk.restart()
            with swallowing(MarionetteError):  # The app hangs or has exited, as its last observation shows.
                while time.monotonic() < until and await self._advance(trail, walk, seen, avoid):
                    await caller.progress(f"Exploring both: {count(twins.steps_taken, 'step')} so far")
            await self._conclude(trail)
            if walk.is_done or trail.pairs[0].has_failed:
                break
        self.untried = walk.untried

    async def _advance(self, trail: Trail, walk: Walk, seen: Novelty, avoid: Sequence[str]) -> bool:
        """Makes one move. Returns whether the trail can go on."""
        survey = await self._twins.after.app.survey(avoid)
        option = walk.choose(options.options_in(survey))
        if option is None:
            return False
        boxes = {it.entry.ref: it.entry.bounds for it in survey.controls}
        for step in (*(options.fillings(survey) if option.submits else ()), option.step):
            await self._lead(trail, step, boxes.get(step.args.get("ref", "")), seen)
            screen = trail.pairs[-1].after.screen
            if screen and screen.keyboard and not trail.pairs[-1].has_failed:  # It would cover the next control.
                await self._lead(trail, Step("press_back_button"), None, seen)
            if trail.pairs[-1].has_failed:
                return False
        return len(trail.steps) < LONGEST_WALK

    async def _lead(self, trail: Trail, step: Step, box: pixels.Box | None, seen: Novelty) -> None:
        if taken := await self._twins.lead(step, box, trail.pairs[-1]):
            trail.steps.append(taken)
            trail.pairs.append(await self._observe(seen))

    async def _observe(self, seen: Novelty) -> Pair:
        pair = await self._twins.observe(lambda gap, pair: bool(seen.copy().take(gap, _area(gap, pair))))
        seen.take(gap := gap_of(pair), _area(gap, pair))
        return pair

    async def _retrace(self, trail: Trail) -> None:
        seen = self._seen.copy()
        await self._twins.start(trail.setup)
        trail.pairs = [await self._observe(seen)]
        for number, step in enumerate(trail.steps, 1):
            if trail.pairs[-1].has_failed:
                break
            if trail.flow:
                await caller.progress(f"{trail.flow.name}: step {number} of {len(trail.steps)}")
            await take(self._twins, trail, step)
            trail.pairs.append(await self._observe(seen))

    async def _conclude(self, trail: Trail) -> None:
        """Apps that a real server has answered differ for that reason alone, so they go again with the same answers."""
        if await self._twins.record_responses() and self._suspects(trail, self._seen.copy()):
            await self._retrace(trail)
        self.trails.append((trail, self._suspects(trail, self._seen)))

    @staticmethod
    def _suspects(trail: Trail, seen: Novelty) -> list[int]:
        gaps = zip(gaps_along(trail.pairs), trail.pairs, strict=True)
        new = (number for number, (gap, pair) in enumerate(gaps) if seen.take(gap, _area(gap, pair)))
        return [number for number in new if not _is_sequel(trail, number)]


async def take(twins: Twins, trail: Trail, step: Step) -> bool:
    """Has both apps take a step of `trail` again. Returns whether both did."""
    is_done = await twins.do(step)
    if trail.flow and step is trail.steps[-1]:
        await asyncio.sleep(AFTERMATH)
    return is_done
