"""Telling differences from noise, by taking the same steps again in new processes."""

import time
from collections.abc import Collection

from msgspec import Struct

from marionette_mcp import caller
from marionette_mcp.debug import swallowing
from marionette_mcp.diffing import options
from marionette_mcp.diffing.comparing import Gap, Novelty, Pair, gap_of, noise_in, repeated
from marionette_mcp.diffing.search import take
from marionette_mcp.diffing.twins import Trail, Twins
from marionette_mcp.errors import MarionetteError
from marionette_mcp.results import Coverage

# A difference must show in the first run, and in at least so many more. Short trails get further runs, for as long
# as all of them together take less than so many seconds.
FEWEST_REPEATS, MOST_REPEATS, CHEAP = 2, 4, 8.0


class Evidence(Struct, frozen=True):
    """What the present app had run before a step and after it, and the files that made its screen."""

    ran_earlier: Collection[tuple[str, int]]
    coverage: Coverage
    files_on_screen: Collection[str]


class Confirmed(Struct, frozen=True):
    trail: Trail
    # The number of the step, which is 0 for the start.
    number: int
    gap: Gap
    evidence: Evidence | None


class Confirmation:
    def __init__(self, twins: Twins, changed_files: Collection[str]) -> None:
        self._twins, self._changed_files = twins, changed_files
        self._told = Novelty()
        self.found: list[Confirmed] = []
        self.noise: list[str] = []
        # How many suspects a repeat did not get to, and which of the current trail's.
        self.unchecked = 0
        self._missed: set[int] = set()

    async def check(self, trail: Trail, suspects: list[int]) -> None:
        """`suspects` are numbers of pairs. What repeats of their gaps goes to `found`, and the rest to `noise`."""
        trials = {number: [trail.pairs[number]] for number in suspects}
        evidence: dict[int, Evidence] = {}
        began, self._missed = time.monotonic(), set()
        for repeat in range(MOST_REPEATS):
            is_enough = repeat >= FEWEST_REPEATS and time.monotonic() - began > CHEAP
            standing = [number for number, pairs in trials.items() if self._is_open(pairs, repeat)]
            if is_enough or not standing:
                break
            await caller.progress(f"Checking that it repeats, run {repeat + 1}")
            await self._repeat(trail, {number: trials[number] for number in standing}, evidence)
        for number, pairs in trials.items():
            self.noise += noise_in(pairs)
            if number in self._missed and self._is_open(pairs, 0) and len(pairs) <= FEWEST_REPEATS:
                self.unchecked += 1
            if len(pairs) > FEWEST_REPEATS and (gap := self._told.take(repeated(pairs), pairs[0].after.place)):
                self.found.append(Confirmed(trail, number, gap, evidence.get(number)))

    def _is_open(self, pairs: list[Pair], repeats: int) -> bool:
        """Whether a step has shown something in every run so far that has not been told."""
        return len(pairs) > repeats and bool(self._told.copy().take(repeated(pairs), pairs[0].after.place))

    async def _repeat(self, trail: Trail, trials: dict[int, list[Pair]], evidence: dict[int, Evidence]) -> None:
        twins, seen = self._twins, Novelty()
        await twins.start(trail.setup)
        if not trail.flow:
            await twins.wait_for_controls()
        is_on_course = True
        for number in range(max(trials) + 1):
            if number in trials and not is_on_course:  # An earlier step has failed this time.
                self._missed.add(number)
                continue
            wants_evidence = number in trials and number not in evidence
            earlier: Collection[tuple[str, int]] = ()
            if wants_evidence and number:
                with swallowing(MarionetteError):
                    earlier = (await twins.after.app.coverage(self._changed_files)).lines_run
            if number and is_on_course:
                is_on_course = await take(twins, trail, trail.steps[number - 1])
            if number in trials:
                pair = await twins.observe(lambda gap, pair: bool(seen.copy().take(gap, pair.after.place)))
                seen.take(gap_of(pair), pair.after.place)
                trials[number].append(pair)
            if wants_evidence:
                with swallowing(MarionetteError):
                    app = twins.after.app
                    coverage = await app.coverage(self._changed_files)
                    evidence[number] = Evidence(earlier, coverage, options.files_on(await app.survey()))
