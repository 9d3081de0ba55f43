"""What `explore` is measured against."""

import contextlib
import random
import time

from marionette_mcp import aio
from marionette_mcp.explore.app_subject import WALKING_SPEED

BACK_SHARE = 0.1


async def tap_at_random(app, seconds, seed=0):
    """Taps any control that is listed, or now and then goes back, with animations as fast as under `explore`."""
    dice, until, taps = random.Random(seed), time.monotonic() + seconds, 0
    await app.set_animation_speed(WALKING_SPEED)
    while time.monotonic() < until:
        survey = await app.survey()
        controls = [control for control in survey.controls if control.is_enabled and not control.entry.more]
        with contextlib.suppress(aio.Refused):
            if controls and dice.random() > BACK_SHARE:
                await app.tap(ref=dice.choice(controls).entry.ref, timeout=0.5)
            else:
                await app.press_back_button()
            taps += 1
    return taps
