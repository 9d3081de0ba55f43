"""Enters what breaks in one app among the findings, each fault with the trail that led to it."""

import copy

from msgspec import structs

from marionette_mcp.explore import faults
from marionette_mcp.explore.progress import Found, Progress
from marionette_mcp.explore.trail import Trail
from marionette_mcp.flutter.project import Project
from marionette_mcp.results import Effects, Fault


class FaultLog:
    """It lasts until the app restarts."""

    def __init__(self, progress: Progress, project: Project) -> None:
        self._progress, self._project = progress, project
        self.sequels = faults.Sequels()

    def note(self, effects: Effects, trail: Trail, *, after_link: bool = False) -> list[Found]:
        """Returns the faults that are new, or that have a better trail now."""
        for held in effects.held:
            self._progress.add_held(held.kind, held.target)
        errors = tuple(self.sequels.without(effects.errors, self._project))
        seen = faults.in_effects(Effects(errors=errors, logs=effects.logs), self._project, after_link=after_link)
        return self.add(seen, trail)

    def add(self, seen: dict[str, Fault], trail: Trail) -> list[Found]:
        added = []
        for identity, fault in seen.items():
            known = self._progress.found.get(identity)
            if known is None or _is_better_way_to(known, fault, trail):
                screen = trail.actions[-1].screen if trail.actions else 0
                found = Found(structs.replace(fault, screen=screen), copy.deepcopy(trail))
                self._progress.found[identity] = found
                added.append(found)
        return added


def _is_better_way_to(known: Found, fault: Fault, trail: Trail) -> bool:
    """A fault that also comes by itself must not stay set aside, nor pass for one that we provoked."""
    if known.fault.ignored_because or fault.ignored_because:
        return not fault.ignored_because
    return not known.failed_replays and bool(known.trail.direct(1).provocations) and not trail.direct(1).provocations
