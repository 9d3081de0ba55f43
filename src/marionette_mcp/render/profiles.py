"""Why a screen is slow, in about 15 lines."""

from collections.abc import Iterable

from marionette_mcp.facts import Cost, describe
from marionette_mcp.render.effects import caused
from marionette_mcp.results import Profile
from marionette_mcp.text import count, one_line

BUDGET = 1000 / 60
_DEBUG = (
    "A debug build is several times slower than a release, and slowest when code first runs: trust the order more "
    "than the times."
)


def _frames(profile: Profile) -> str:
    import statistics

    during = f"{profile.seconds:.1f} s" + f" and {count(profile.steps, 'step')}" * bool(profile.steps)
    if not profile.frames:
        return f"No frame was drawn in {during}."
    times = [max(ui, raster or 0) for ui, raster in profile.frames]
    slow = sorted(
        (frame for frame in profile.frames if max(frame[0], frame[1] or 0) > BUDGET),
        key=lambda f: -max(f[0], f[1] or 0),
    )
    worst = ", ".join(
        f"{ui:.0f} ms" if ui >= (raster or 0) else f"{raster:.0f} ms to rasterise" for ui, raster in slow[:4]
    )
    verdict = f"{len(slow)} took over {BUDGET:.0f} ms: {worst}" if slow else f"None took over {BUDGET:.0f} ms"
    return f"{count(len(times), 'frame')} in {during}, median {statistics.median(times):.1f} ms. {verdict}."


def _section(title: str, costs: Iterable[Cost]) -> list[str]:
    lines = [
        one_line(f"  {c.name} ({c.source}): {c.micros / 1000:.0f} ms")
        + f" in {count(c.builds, 'build')}" * bool(c.builds)
        for c in costs
    ]
    return [title, *lines] if lines else []


@describe.register
def _profile(profile: Profile) -> str:
    costly = [cost for cost in profile.widgets[:4] if cost.micros >= 1000]
    frequent = sorted((cost for cost in profile.widgets if cost.builds > 1), key=lambda cost: -cost.builds)
    hot = [cost for cost in (profile.functions or ())[:3] if cost.micros >= 2000]
    return "\n".join(
        [
            _frames(profile),
            *_section("Widgets that cost most to build, without the app's widgets in them:", costly),
            *_section("Built most often:", frequent[:3]),
            *_section("Hottest functions, with the library code that they call:", hot),
            *["The VM gave no samples of functions."] * (profile.functions is None and bool(profile.frames)),
            *[_DEBUG if profile.is_debug else "A profile build has true times, but records no widgets."]
            * bool(profile.frames or hot),
            *caused(profile),
        ]
    )
