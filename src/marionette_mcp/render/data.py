"""Results as the JSON that `--json` prints. Programs rely on its keys, so they are only ever added to."""

import functools
from pathlib import Path
from typing import Any

import msgspec

from marionette_mcp.errors import InputSent, MarionetteError
from marionette_mcp.facts import Icon, Screen
from marionette_mcp.render import actions, effects, explaining, steps
from marionette_mcp.results import (
    ActionResult,
    Actions,
    Audit,
    Coverage,
    Diff,
    DisplaySet,
    Effects,
    Evaluated,
    Exploration,
    Inspection,
    Listing,
    Logs,
    Profile,
    Refused,
    Requests,
    Restarted,
    Result,
    SavedFlow,
    SavedState,
    Screenshots,
    StepsResult,
)
from marionette_mcp.text import Json


def plain(fact: object) -> Any:
    def odd(value: str | Path) -> object:
        return value.glyph if isinstance(value, Icon) else str(value)

    return msgspec.to_builtins(fact, enc_hook=odd)


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value}


def _screen(screen: Screen | None) -> Json | None:
    return {"lines": [], **plain(screen)} if screen else None


def _caused(result: Effects) -> Json:
    return {"errors": effects.folded(result.errors), "requests": [*map(str, result.requests)]} | _given(
        calls=plain(result.calls), exits=plain(result.exits)
    )


@functools.singledispatch
def of(result: Result) -> Json:
    return {}


@of.register
def _action(result: ActionResult) -> Json:
    differences = {"changes": result.changes, "earlier": result.earlier} if not result.screen else {}
    return {
        "did": actions.headline(result),
        "caused": effects.caused(result),
        **_caused(result),
        **{name: plain(changes) for name, changes in differences.items()},
        **_given(
            target=plain(result.target),
            selector=result.selector,
            screen=_screen(result.screen),
            unchanged=result.unchanged,
            unsettled=result.unsettled and str(result.unsettled),
            notes=[*map(str, result.notes)],
        ),
    }


@of.register
def _evaluated(result: Evaluated) -> Json:
    return _action(result) | {"value": result.value}


@of.register
def _display_set(result: DisplaySet) -> Json:
    return _action(result) | {"display": plain(result.display)}


@of.register
def _restarted(result: Restarted) -> Json:
    return _action(result) | (of(result.restored) if result.restored else {})


@of.register
def _listing(result: Listing) -> Json:
    return {"screen": _screen(result.screen), **_caused(result), **_given(notes=[*map(str, result.notes)])}


@of.register
def _screenshots(result: Screenshots) -> Json:
    images = [
        {"size": image.size, "origin": image.origin, "refs": image.refs}
        | _given(scale=image.scale, path=image.path and str(image.path))
        for image in result.images
    ]
    subject = result.subject and (actions.aimed_at(result.subject))
    return {"images": images, **_given(of=subject, notes=[*map(str, result.notes)])}


@of.register
def _logs(result: Logs) -> Json:
    lines, left_out = effects.shown_logs(result)
    return {"lines": lines, "left_out": left_out}


@of.register
def _requests(result: Requests) -> Json:
    return {"requests": [*map(str, result.requests)]}


@of.register
def _inspection(result: Inspection) -> Json:
    return {
        "line": plain(result.entry),
        "widgets": [f"{widget.type} {widget.source}" for widget in result.widgets],
        "bounds": result.entry.bounds,
        "constraints": result.constraints,
        **_given(
            semantics=explaining.semantics(result),
            held=plain(result.held),
            furtherWidgets=result.further_widgets,
            obstacle=result.obstacle and str(result.obstacle),
        ),
    }


@of.register
def _audit(result: Audit) -> Json:
    return {
        "findings": [{"at": None, **plain(found), "what": explaining.fault(found)} for found in result.findings]
    } | _given(notes=[*map(str, result.notes)])


@of.register
def _profile(result: Profile) -> Json:
    return {name: plain(getattr(result, name)) for name in ("seconds", "frames", "widgets", "functions")}


@of.register
def _coverage(result: Coverage) -> Json:
    files = [
        {"path": file.path} | {name: sorted(getattr(file, name)) for name in ("ran", "not_run", "uncounted")}
        for file in result.files
    ]
    return {"ran": result.ran, "total": result.total, "files": files} | _given(path=result.path and str(result.path))


@of.register
def _diff(result: Diff) -> Json:
    names = (
        "ref",
        "commit",
        "differences",
        "noise",
        "unchecked",
        "stopped",
        "steps",
        "untried",
        "other_changes",
        "path",
    )
    return {name: plain(getattr(result, name)) for name in names} | {"changed": _coverage(result.changed)}


@of.register
def _exploration(result: Exploration) -> Json:
    found: Json = plain(result)
    return {"faults": [], "screens": [], **found, "notes": [*map(str, result.notes)]}


@of.register
def _actions(result: Actions) -> Json:
    return {
        "extensions": [{"name": a.name, "description": a.description, "inputSchema": a.schema} for a in result.actions]
    }


@of.register
def _steps(result: StepsResult) -> Json:
    return {"steps": steps.numbered(result)}


@of.register
def _saved(result: SavedFlow) -> Json:
    return {"path": str(result.path), "variables": result.variables} | _given(har=result.har and str(result.har))


@of.register
def _saved_state(result: SavedState) -> Json:
    fields: Json = plain(result)
    return fields


def of_error(error: MarionetteError) -> Json:
    facts = _given(target=plain(error.target), candidates=plain(error.candidates)) if isinstance(error, Refused) else {}
    facts |= _given(sent=error.refusal.sent if isinstance(error, Refused) else isinstance(error, InputSent))
    return {"exit_code": error.exit_code, "code": error.code, **facts}
