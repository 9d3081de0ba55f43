"""The shortest steps that we can find to a fault, proved by replaying them."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.explore import faults
from marionette_mcp.explore.progress import Found, Progress
from marionette_mcp.explore.subject import Subject
from marionette_mcp.explore.trail import Action, Trail, shortcut
from marionette_mcp.results import Refused
from marionette_mcp.steps.step import Step

# In seconds: how long a replay watches an app after its last step, and how long a step may wait for its target.
AFTERMATH, PATIENCE = 1.0, 2.0
# In seconds: how far the replay that proves a fault may run over the time that was given.
GRACE = 5
# A trail of more steps than this is tried with hurried animations first.
SHORT = 20
MAX_CUTS, MAX_CACHED, MAX_FORMS = 12, 20, 3


class OutOfTime(Exception):
    """The next replay would not end in time."""


class Reproducer:
    def __init__(self, subject: Subject, progress: Progress, until: float) -> None:
        self._subject, self._progress, self._until = subject, progress, until
        # The latest replays, each with the faults that came and the part of it that led to each.
        self._replays: list[tuple[Trail, bool, dict[str, Trail]]] = []
        self.has_replayed = False

    def ways_left(self, found: Found) -> list[Trail]:
        return [it for it in self._candidates(found.trail) if it not in found.failed_replays]

    async def try_next(self, identity: str, found: Found) -> Trail | None:
        """Replays one more way to it. Returns a trail that has shown it at the app's own speed. Raises `OutOfTime`."""
        for candidate in self.ways_left(found)[:1]:
            if not self._has_time_for(candidate, grace=GRACE):
                raise OutOfTime
            is_long = len(candidate.steps) > SHORT
            if shown := await self._shows(candidate, identity, hurried=is_long):
                shown = await self._cut_down(shown, identity, hurried=is_long, is_hang=found.fault.kind == "hang")
                if proved := await self._shows(shown, identity, hurried=False) if is_long else shown:
                    return proved
            found.failed_replays.append(candidate)
        return None

    def _has_time_for(self, trail: Trail, replays: int = 1, grace: float = 0) -> bool:
        return self._subject.now() + self._progress.seconds_for(trail) * replays <= self._until + grace

    def _owed(self, identity: str) -> float:
        """The seconds that one replay of each other fault will take. Those come before a shorter flow of this one."""
        others = (found for other, found in self._progress.found.items() if other != identity)
        return sum(self._progress.seconds_for(found.direct) for found in others if found.fault.awaits_replay)

    def _candidates(self, trail: Trail) -> list[Trail]:
        """The shortest first. A late error may come of an earlier action, and some faults need several."""
        candidates: list[Trail] = []
        chart = self._progress.chart
        # What a form has stored may be on the screen that breaks.
        saves = list({it.control: it.id for it in trail.actions if it.control in chart.savers}.values())[-MAX_FORMS:]
        for candidate in (
            shortcut(trail, chart.trails, chart.starts, chart.screens_with),
            trail.direct(1, saves),
            trail.direct(3, saves),
            trail.direct(8, saves),
            trail,
        ):
            if candidate not in candidates:
                candidates.append(candidate)
        return candidates

    async def _cut_down(self, trail: Trail, identity: str, *, hurried: bool, is_hang: bool) -> Trail:
        """Leaves out what the fault can do without. Each replay of a hang has to wait it out, so few are made."""
        tried: list[Trail] = []
        while len(tried) < MAX_CUTS and self._has_time_for(trail, replays=1 + hurried, grace=-self._owed(identity)):
            cuts = _undisturbed(trail) if is_hang else _cuts(trail)
            shorter = next((cut for cut in cuts if cut not in tried), None)
            if shorter is None:
                break
            tried.append(shorter)
            trail = await self._shows(shorter, identity, hurried=hurried) or trail
        return trail

    async def _shows(self, trail: Trail, identity: str, *, hurried: bool) -> Trail | None:
        """The part of the trail that leads to the fault, if that comes in a replay."""
        for earlier, was_hurried, shown in self._replays:
            if (earlier, was_hurried) == (trail, hurried) and identity in shown:
                return shown[identity]
        shown = await self._replay(trail, identity, hurried)
        if identity in shown and not hurried:
            await self._take_picture([other for other in shown if shown[other] == shown[identity]])
        self._replays = [*self._replays[-MAX_CACHED:], (trail, hurried, shown)]
        return shown.get(identity)

    async def _take_picture(self, identities: list[str]) -> None:
        """Of the faults that the last step has shown. A hang leaves nothing to see."""
        for number, (identity, found) in enumerate(list(self._progress.found.items()), 1):
            if identity in identities and found.fault.awaits_replay and found.fault.kind != "hang":
                with swallowing(MarionetteError):
                    picture = await self._subject.take_picture(f"fault_{number}")
                    found.fault = structs.replace(found.fault, picture=picture)

    async def _replay(self, trail: Trail, wanted: str, hurried: bool) -> dict[str, Trail]:
        subject, done = self._subject, list[Action]()
        shown: dict[str, Trail] = {}
        self.has_replayed = True

        def note(identities: Iterable[str]) -> None:
            for identity in identities:
                shown.setdefault(identity, Trail(trail.start, list(done)))

        try:
            began = subject.now()
            note(faults.in_effects(await subject.restart(trail.start, hurried=hurried), subject.project))
            self._progress.note_restart(trail.start, subject.now() - began)
            for number, action in enumerate(it for it in trail.actions if it.steps):
                is_last_disturbance = action is trail.actions[-1] and action.disturbance and action.gesture is None
                if is_last_disturbance and wanted not in shown:
                    # What comes late of the steps so far must not be put down to it.
                    note(faults.in_effects(await subject.aftermath(AFTERMATH), subject.project))
                made: list[Step] = []
                for step in action.steps:
                    if wanted in shown:
                        return shown
                    is_for_keyboard = made and not action.disturbance and step.tool == "press_back_button"
                    if is_for_keyboard and not (await subject.survey()).screen.keyboard:
                        continue  # It would leave the page.
                    made.append(step)
                    done[number:] = [structs.replace(action, steps=list(made))]
                    result = await subject.act(step, max(PATIENCE, self._progress.longest_load + 1))
                    note(faults.in_effects(result, subject.project))
                    if result.was_in_vain:
                        return shown
            if wanted not in shown:
                note(faults.in_effects(await subject.aftermath(AFTERMATH), subject.project))
        except Refused as refused:
            note(faults.in_effects(refused.effects, subject.project))
        except MarionetteError as error:
            if not (done or faults.in_failure(error)):
                raise  # An app that did not restart has shown nothing about the fault.
            note(faults.in_failure(error))
        return shown


def _undisturbed(trail: Trail) -> Iterator[Trail]:
    """A disturbance that is the last step has shown that it is needed: the fault did not come before it."""
    for number, action in enumerate(trail.actions):
        plain = action.undisturbed()
        if action.disturbance and (plain or number < len(trail.actions) - 1):
            yield Trail(trail.start, [*trail.actions[:number], *plain, *trail.actions[number + 1 :]])


def _cuts(trail: Trail) -> Iterator[Trail]:
    """Without each disturbance, and then without each round trip, the longest first."""
    yield from _undisturbed(trail)
    actions = trail.actions
    if len(actions) > 1 and actions[-1].disturbance == "background":
        yield Trail(trail.start, actions[-1:])  # The pages below the top one hear of that too.
    spans = [(a, b) for b in range(len(actions)) for a in range(b) if actions[a].screen == actions[b].screen]
    # Halves come before quarters, as in a bisection.
    for size in sorted({len(actions), len(actions) // 2, len(actions) // 4, 2, 1} - {0}, reverse=True):
        free_from = 0
        for a, b in sorted(spans, key=lambda span: (span[0], -span[1])):
            if a >= free_from and b - a <= size:
                free_from = b
                yield Trail(trail.start, actions[:a] + actions[b:])
