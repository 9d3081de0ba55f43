"""Several results in one reply. The screens in between are left out, and the last is listed once."""

from marionette_mcp.facts import describe
from marionette_mcp.render.actions import headline, unchanged
from marionette_mcp.render.effects import caused
from marionette_mcp.results import ActionResult, StepsResult

MOST_IMAGES = 4


def numbered(steps: StepsResult) -> list[str]:
    lines = []
    for number, result in enumerate(steps.results, 1):
        if isinstance(result, ActionResult):
            lines += [
                f"{number}. {headline(result)}{f' {unchanged(result)}' if result.unchanged else ''}",
                *caused(result),
            ]
        else:
            lines.append(f"{number}. {result}")
    if len(steps.pictures) > MOST_IMAGES:
        lines.append(f"Only the last {MOST_IMAGES} of {len(steps.pictures)} images follow.")
    return lines


@describe.register
def _steps(steps: StepsResult) -> str:
    return "\n".join([*numbered(steps), *([str(steps.screen)] if steps.screen else [])])


def stopped(done: StepsResult, total: int, tool: str, error: Exception) -> str:
    number = len(done.results) + 1
    head = f"Stopped at step {number} of {total}, {tool}.{' The rest were not run.' * (number < total)}"
    return "\n".join([head, *numbered(done), f"{number}. {error}", *([str(done.screen)] if done.screen else [])])
