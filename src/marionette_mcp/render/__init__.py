"""Turns facts and results into the text that an agent reads. The app's own text is always quoted.

Importing this package gives each type its wording, which `str` then returns.
"""

from marionette_mcp.render import (
    actions,
    coverage,
    diffing,
    effects,
    explaining,
    exploring,
    phone,
    profiles,
    refusals,
    screens,
    starts,
    steps,
)

__all__ = [
    "actions",
    "coverage",
    "diffing",
    "effects",
    "explaining",
    "exploring",
    "phone",
    "profiles",
    "refusals",
    "screens",
    "starts",
    "steps",
]
