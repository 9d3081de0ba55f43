"""Decides what each app does next: a given flow, the replay of a new fault, or the most promising move that is near."""

import asyncio
import contextlib
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from msgspec import structs

from marionette_mcp import caller
from marionette_mcp.errors import MarionetteError
from marionette_mcp.explore import reproducing
from marionette_mcp.explore.chart import RESTART_COST, Way
from marionette_mcp.explore.driver import Driver, Hung
from marionette_mcp.explore.moves import BACK, LINK, START, Move, Rank, State
from marionette_mcp.explore.planning import Planner
from marionette_mcp.explore.progress import Found, Progress
from marionette_mcp.explore.steering import Steering
from marionette_mcp.explore.subject import Start, Subject
from marionette_mcp.explore.trail import Trail
from marionette_mcp.explore.walker import MAX_SCROLLS, Walker
from marionette_mcp.text import count

# After so many actions the app is restarted, which keeps the way to a fault short.
LONGEST_TRAIL = 500
# A move is worth a way of this many steps more than one of the next rank.
STEPS_PER_RANK = 2
# While other moves are left: the least share of the steps for disturbances, beside those of the display.
DISTURBING_SHARE = 0.15
# For how many replays of each fault time is kept back at the end, and the largest share of the time that may be.
REPLAYS_PER_FAULT, MOST_FOR_REPLAYS = 1.75, 0.4
MAX_ATTEMPTS, MAX_RETRACED, MAX_HANGS_AT_START = 2, 15, 2


@dataclass
class Team:
    """What the explorers of one call share. There is one for each app, and they take their moves from one chart."""

    progress: Progress
    until: float
    seed: int = 0
    disturbances: frozenset[str] = frozenset()
    actions_per_measure: int = 10
    # The keys of the moves, and the identities of the faults, that an explorer is busy with or has put off.
    claimed: set[str] = field(default_factory=set)
    working: int = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Explorer:
    def __init__(self, subject: Subject, team: Team) -> None:
        self._subject, self._team = subject, team
        self._progress, self._chart = team.progress, team.progress.chart
        planner = Planner(subject, self._chart, team.disturbances)
        self._driver = Driver(subject, team.progress, planner)
        self._walker = Walker(self._driver, team.progress, planner)
        self._steering = Steering(subject, team.progress, team.actions_per_measure)
        self._reproducer = reproducing.Reproducer(subject, team.progress, team.until)
        self._began = subject.now()
        # How many steps have gone into disturbances, and into all moves.
        self._disturbing_steps = self._steps = 0
        self._has_lingered = False

    async def run(self) -> None:
        """Until nothing is left to do, or the time is up. Raises `Ended` if the app has exited."""
        try:
            await self._work_until_done()
        finally:
            await self._steering.measure()

    async def _work_until_done(self) -> None:
        team, now = self._team, self._subject.now
        told, hangs, is_first = now(), 0, True
        while is_first or now() + self._seconds_to_go_on() < team.until:
            team.working += 1
            try:
                is_first = False
                has_worked = await self._work()
                hangs = 0
            except Hung:
                has_worked, hangs = True, 0 if self._driver.trail.actions else hangs + 1
            finally:
                team.working -= 1
            if hangs > MAX_HANGS_AT_START:
                raise MarionetteError("The app hangs each time that it starts.")
            if has_worked or not team.working:
                team.changed.set()
            if not has_worked:
                if not team.working:
                    break
                # Another app may yet come upon something new.
                team.changed.clear()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(team.changed.wait(), 1)
            if now() - told > 5:
                told = now()
                await caller.progress(self._status())

    def _status(self) -> str:
        faults = sum(not found.fault.ignored_because for found in self._progress.found.values())
        done = (
            count(self._progress.actions, "action"),
            count(len(self._chart.screens), "screen"),
            count(faults, "fault"),
        )
        return f"{', '.join(done)}; {max(0, self._team.until - self._subject.now()):.0f} s left"

    def _seconds_to_go_on(self) -> float:
        """A walk that has lost its place begins with a restart. Replays keep to the time by themselves."""
        return self._progress.restart_seconds if self._driver.is_astray and not self._unproved() else 0

    def _unproved(self) -> list[tuple[str, Found]]:
        found, claimed = self._progress.found.items(), self._team.claimed
        return [(identity, it) for identity, it in found if it.fault.awaits_replay and identity not in claimed]

    async def _work(self) -> bool:
        """Does one piece of work. False if none is left."""
        if await self._follow_a_flow():
            return True
        if not self._chart.starts and "flows" not in self._team.claimed:
            await self._driver.restart(Start())
            return True
        due = [(move, rank) for move, rank in self._chart.due() if move.key not in self._team.claimed]
        unproved = self._unproved()
        if not due and not self._has_lingered:
            self._has_lingered = True
            await self._driver.linger(reproducing.AFTERMATH)
            await self._steering.measure()
        elif unproved and (not due or self._is_time_to_prove([found for _, found in unproved])):
            # Each has a try before any has a second. What comes by itself matters more than what we provoked.
            await self._prove(
                *min(unproved, key=lambda it: (len(it[1].failed_replays), bool(it[1].direct.provocations)))
            )
        elif due:
            self._has_lingered = False
            await self._advance(due)
        else:
            return False
        return True

    async def _follow_a_flow(self) -> bool:
        """Each step of it leads to a state to branch from. False if all flows have been followed."""
        number, lengths = self._progress.flows_followed, self._subject.flow_lengths
        if number >= len(lengths) or "flows" in self._team.claimed:
            return False
        with self._claiming("flows"):
            try:
                await self._driver.restart(Start(number))
                await self._steering.measure()
                for _ in range(lengths[number]):
                    await self._driver.follow_flow()
            except Hung:
                pass  # That is a fault, and its steps so far are still starts.
            self._progress.flows_followed += 1
        await self._steering.measure()
        return True

    def _is_time_to_prove(self, unproved: list[Found]) -> bool:
        """A replay loses the app's state. So it waits until that is lost anyway, or until the time is nearly up.

        The faults that we provoked always wait until then, since large text alone can give dozens. So do the long
        replays of those whose short ones have failed.
        """
        now = self._subject.now()
        needed = sum(self._progress.seconds_for(found.direct) for found in unproved) * REPLAYS_PER_FAULT
        if self._team.until - now < min(needed, (self._team.until - self._began) * MOST_FOR_REPLAYS):
            return True
        can_wait = (found.direct.provocations or len(found.failed_replays) > 1 for found in unproved)
        return self._driver.is_astray and not all(can_wait)

    async def _prove(self, identity: str, found: Found) -> None:
        self._team.claimed.add(identity)
        self._reproducer.has_replayed = False
        try:
            trail = await self._reproducer.try_next(identity, found)
            if not trail and self._reproducer.ways_left(found):
                self._team.claimed.discard(identity)
                return
        except reproducing.OutOfTime:
            # It stays claimed, so this call walks on. The next has more time, unless all calls are too short for it.
            found.postponed += 1
            if not (found.failed_replays and found.postponed > 1):
                return
            trail = None
        finally:
            if self._reproducer.has_replayed:
                self._driver.is_astray = True
        self._team.claimed.discard(identity)
        flow = None
        if trail:
            found.trail = trail
            flow = self._subject.write_flow(self._name_for(identity, found), trail.start, trail.steps)
        found.fault = structs.replace(found.fault, reproduced=trail is not None, flow=flow)

    def _name_for(self, identity: str, found: Found) -> str:
        def stem(found: Found) -> str:
            fault = found.fault
            return re.sub(r"\W+", "_", f"{fault.kind} {PurePosixPath(fault.file or '').stem} {fault.line or ''}")

        namesakes = [other for other, it in self._progress.found.items() if stem(it) == stem(found)]
        number = namesakes.index(identity) + 1
        return stem(found).strip("_") + (f"_{number}" if number > 1 else "")

    async def _advance(self, due: list[tuple[Move, Rank]]) -> None:
        """Makes one move, or tries to."""
        walker = self._walker
        ways = self._chart.ways(self._driver.open_screens, self._chart.starts)
        # What was given up as lost may turn up again.
        found_again = (move for move in self._chart.moves.values() if move.state == State.LOST and walker.can(move))
        wear = self._chart.wear()
        goal, _ = min(
            [*due, *((move, Rank.NEW) for move in found_again)],
            key=lambda it: self._cost(it[0], it[1], ways, wear[it[0].screen]),
        )
        before, screens = self._progress.actions, len(self._chart.screens)
        with self._claiming(goal.key):
            if not walker.can(goal):
                goal.attempts += 1
                await self._go_to(goal, ways)
            if walker.can(goal):
                await walker.make(goal)
                await self._steering.credit(goal)
        steps = self._progress.actions - before
        if not goal.changes_display:
            self._steps += steps
            self._disturbing_steps += steps if goal.disturbance else 0
        screen = self._chart.screens[goal.screen]
        is_first_look = goal.changes_display and not screen.is_dialog
        if not is_first_look and all(new.is_dialog for new in self._chart.screens[screens:]):
            screen.steps += steps
        if len(self._driver.trail.actions) > LONGEST_TRAIL or self._driver.is_broken:
            self._driver.is_astray = True

    def _cost(self, move: Move, rank: Rank, ways: dict[int, Way], wear: float) -> tuple[float, int]:
        """About how many steps it is away, and more the less it promises. The seed alone decides among equals."""
        walker = self._walker
        is_at_hand = move.kind != START and walker.can(move)
        if is_at_hand:
            distance = 0
        elif move.kind in (START, LINK):
            distance = RESTART_COST
        elif not walker.is_in_state_for(move) or move.screen not in ways:
            distance = RESTART_COST * 2
        else:
            distance = ways[move.screen].cost + 1 + move.attempts * RESTART_COST // 2
        is_owed = self._disturbing_steps < DISTURBING_SHARE * self._steps
        urgency = rank - self._steering.promise(move)
        if move.disturbance and is_at_hand and is_owed and not move.changes_display:
            urgency -= Rank.VARIATION
        if move.changes_display and rank == Rank.FIRST:
            wear = 0
        return urgency * STEPS_PER_RANK + distance + wear, zlib.crc32(f"{self._team.seed} {move.key}".encode())

    async def _go_to(self, goal: Move, ways: dict[int, Way]) -> None:
        """Goes to the move's screen and brings its control out, or else gives the move up."""
        walker = self._walker
        if goal.kind == LINK:
            await self._driver.restart(Start())
        elif goal.attempts > MAX_ATTEMPTS or goal.start is not None or goal.screen not in ways:
            await self._retrace(goal)
        else:
            await self._travel(ways[goal.screen])
            if not await self._bring_out(goal) and goal.state == State.AGAIN:
                goal.state = State.DONE
        if walker.can(goal):
            goal.attempts = 0

    async def _travel(self, way: Way) -> None:
        walker = self._walker
        if way.start is not None:
            await self._driver.restart(way.start)
        for move, expected in way.moves:
            if not await self._bring_out(move):
                move.misses += 1
                return
            await walker.make(move)
            if self._driver.here != expected:
                if move.kind == BACK:
                    move.misses += 1
                return

    async def _bring_out(self, move: Move, depth: int = 0) -> bool:
        """Fills the screen's fields, and does again what first showed the control."""
        walker, revealer = self._walker, self._chart.moves.get(move.revealed_by or "")
        if walker.can(move) or self._driver.here != move.screen:
            return walker.can(move)
        if await walker.forms.fill_fields() and walker.can(move):
            return True
        if revealer and revealer is not move and depth < 3 and await self._bring_out(revealer, depth + 1):
            for _ in range(MAX_SCROLLS if revealer.kind in ("scroll", "leap") else 1):
                if walker.can(revealer) and not walker.can(move):
                    await walker.make(revealer)
        return walker.can(move)

    async def _retrace(self, goal: Move) -> None:
        """From a restart, by the very actions after which the move was first seen."""
        walker = self._walker
        number, length = goal.seen_at
        seen_in = self._chart.trails[number]
        whole = Trail(seen_in.start, seen_in.actions[:length])
        trails = [whole.direct(1)]
        # More actions are worth their time only for a control that may lead further.
        if goal.rank <= Rank.SOON and not goal.times:
            trails += [it for it in [whole.direct(MAX_RETRACED)] if it not in trails]
        is_worthwhile = goal.state != State.AGAIN and goal.attempts <= MAX_ATTEMPTS + 2
        for trail in trails if is_worthwhile else []:
            await self._driver.retrace(trail)
            if walker.can(goal):
                return
        # What was seen along with it is as far out of reach.
        for move in self._chart.moves.values():
            is_beside = is_worthwhile and move.kind not in (LINK, START) and move.seen_at == goal.seen_at
            if move is goal or (is_beside and move.is_due and not walker.can(move)):
                move.give_up()

    @contextlib.contextmanager
    def _claiming(self, key: str) -> Iterator[None]:
        self._team.claimed.add(key)
        try:
            yield
        finally:
            self._team.claimed.discard(key)
