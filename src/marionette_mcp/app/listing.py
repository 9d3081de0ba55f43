"""Screens and their differences, as text for a model to read. The app's own text is always quoted."""

import re

from marionette_mcp.flutter import icons
from marionette_mcp.flutter.project import Project
from marionette_mcp.text import Json, bare, count, one_line, quote

# Clients cut or file away longer replies.
MOST_CHARACTERS = 40_000
_SHOWS_STATE = re.compile(r"check|radio|toggle|favorite|heart|bookmark|expand_|_o(n|ff)$|^(done|star)(_|$)", re.I)


class Listing:
    def __init__(self, project: Project) -> None:
        self._project = project

    def line(self, entry: Json) -> str:
        parts = [f"Type: {one_line(entry.get('type', '?'))}"]
        if icon := self._icon(entry):
            parts.append(f"icon: {icon}")
        for name in ("image", "text", "label", "tooltip", "hint", "value", "hidden", "key", "identifier", "error"):
            if name == "hidden" and name in entry:
                parts.append(f"value: {count(entry[name], 'hidden character')}")
            elif name in entry:
                parts.append(f"{name}: {quote(entry[name])}")
        parts += entry.get("states", [])
        if "takes" in entry:
            parts.append(f"takes {' and '.join(entry['takes'])}")
        if "more" in entry:
            parts.append(f"scrolls further {' and '.join(entry['more'])}")
        if "beside" in entry:
            parts.append(f"beside {quote(entry['beside'])}")
        if "bounds" in entry:
            parts.append("at {},{} {}×{}".format(*entry["bounds"]))
        return f"{entry.get('ref', '')} {', '.join(parts)}".lstrip()

    def _icon(self, entry: Json) -> str | None:
        if "icon" in entry:
            return icons.name_of(self._project, *entry["icon"])
        names = (icons.name_of(self._project, *glyph) for glyph in entry.get("icons", []))
        return next((name for name in names if name and _SHOWS_STATE.search(name)), None)

    def heading(self, screen: Json) -> str:
        sizes = " and ".join(f"{width}×{height}" for width, height in screen.get("sizes", []))
        parts = [bare(screen["route"]) if "route" in screen else "", sizes]
        if "top" in screen:
            parts.append(f"{one_line(screen['top'])} on top")
        return f"Screen {', '.join(filter(None, parts))}".rstrip()

    def screen(self, screen: Json, most: int = MOST_CHARACTERS) -> str:
        lines, size = [self.heading(screen)], 0
        for entry in screen["lines"]:
            if size > most:
                break
            lines.append(self.line(entry))
            size += len(lines[-1])
        if left := screen.get("cut", 0) + len(screen["lines"]) - len(lines) + 1:
            lines.append(f"… and {left} more. Narrow the listing with within or query.")
        elif not screen["lines"]:
            lines.append("Nothing to list." if screen.get("sizes") else "The app has not drawn anything yet.")
        return "\n".join(lines)

    def changes(self, changes: Json) -> list[str]:
        """`-` has left the screen, `+` has come onto it, and `~` is the new state of what stayed."""
        brief = ("ref", "type", "text", "key")
        lines = [f"- {self.line({k: entry[k] for k in brief if k in entry})}" for entry in changes.get("removed", [])]
        lines += [f"{'+' if entry['new'] else '~'} {self.line(entry)}" for entry in changes.get("lines", [])]
        return [*lines, "Things moved, and the listing is the same."] if changes.get("moved") else lines

    def effect(self, reply: Json) -> list[str]:
        """What an action did to the screen."""
        lines = ["Nothing in the listing changed."] if reply.get("unchanged") else []
        if "screen" in reply:
            if lines:
                lines.append("Changed before this:")
            lines.append(self.screen(reply["screen"]))
        lines += self.changes(reply.get("changes", {}))
        if earlier := self.changes(reply.get("earlier", {})):
            lines += ["Changed before this:", *earlier]
        return [*lines, one_line(reply["unsettled"])] if "unsettled" in reply else lines
