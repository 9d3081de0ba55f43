"""The library, as a program uses it."""

import asyncio
import inspect
import json
import subprocess
import sys

import pytest

import marionette_mcp as marionette
from marionette_mcp import aio, catalog
from marionette_mcp.device.base import Device
from testkit import stub
from tests.support import ROOT
from tests.support import apps as support
from tests.support.agent import eventually
from tests.support.processes import engines, has_ended
from tests.support.stage import GALLERY, place_of

pytestmark = pytest.mark.on("attached")


@pytest.fixture
def app(stage):
    with marionette.connect(stage.uri) as app:
        yield app


def test_the_main_job_on_the_example_leaves_nothing_running():
    others = engines()
    with marionette.launch(ROOT / "example") as app:
        (engine,) = engines() - others
        screen = app.get_interactive_elements()
        email = next(entry for entry in screen.entries if entry.key == "email")
        assert (screen.route, email.type, email.value, len(email.bounds)) == ("/sign-in", "TextField", "", 4)
        assert app.enter_text("ada@example.com", ref=email.ref).changed[0].value == "ada@example.com"
        app.enter_text(text="Password", input="open sesame")

        result = app.tap(text="Sign in")
        assert result.target.identifier == "submit_button"
        assert email.ref in [entry.ref for entry in result.removed]
        assert "Tea" in [entry.text for entry in result.added]
        assert [line.message for line in result.logs] == ["Sign-in attempt by ada@example.com"]
        assert str(result).startswith(f'Tapped {result.target.ref} PrimaryButton "Sign in".\nScreen /shop')
        assert app.call_custom_extension("basket.add", {"product": "Jam"}).value["items"] == 1
    assert not app.is_running
    eventually(lambda: has_ended(engine))


def test_a_program_that_forgets_to_close_leaves_nothing_running():
    code = (
        "import marionette_mcp as m, psutil; m.launch(target='lib/main_widgets.dart');"
        "print([child.pid for child in psutil.Process().children(recursive=True)])"
    )
    started = json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=GALLERY, timeout=150))
    assert len(started) >= 3
    eventually(lambda: all(map(has_ended, started)))


@pytest.mark.on("attached")
def test_a_refusal_has_the_same_code_in_python_and_on_the_command_line(stage):
    cases = [
        ("cards", "Join", "ambiguous"),
        ("cards", "Leave", "absent"),
        ("unreachable", "Disabled", "disabled"),
        ("unreachable", "Under a box", "covered"),
        ("unreachable", "Offstage", "hidden"),
        ("unreachable", "Watermark", "unsuitable"),
        ("restless", "Runaway", "moving"),
    ]
    with marionette.connect(stage.uri) as app:
        for scene, text, code in cases:
            stage.show(scene)
            with pytest.raises(marionette.Refused) as refused:
                app.tap(text=text, timeout=0)
            assert (refused.value.code, stage.events) == (code, [])
        printed = support.marionette("--uri", stage.uri, "--json", "tap", "--text", text, "--timeout", 0, status=1)
    assert json.loads(printed)["code"] == "moving"


def test_candidates_and_nested_selectors_lead_to_the_target(stage, app):
    stage.show("cards")
    with pytest.raises(marionette.Refused) as refused:
        app.tap(text="Join")
    app.tap(ref=refused.value.candidates[1].ref)
    app.tap(text="Join", within={"text": "Film", "type": "Text"})
    app.tap(text="Join", within={"type": "Row", "within": {"key": "card-Rowing"}})
    assert stage.events == ["Choir", "Film", "Rowing"]
    with pytest.raises(marionette.Refused) as refused:
        app.run_steps([{"tap": {"text": "Join", "within": {"key": "Film"}, "timeout": 0}}])
    assert refused.value.code == "absent", "a nested selector is not guessed at"


def test_an_error_has_its_place_and_its_stack(stage, app):
    stage.show("logs")
    (error,) = app.tap(text="Throw").errors
    assert (error.message, f"{error.file}:{error.line}") == (
        "Bad state: in a callback",
        place_of("lib/plain/time.dart", "in a callback"),
    )
    assert "time.dart" in error.stack


def test_a_password_that_the_app_shows_is_in_no_result_and_no_flow(stage, app, tmp_path):
    stage.show("echo")
    typed = app.enter_text("hunter2-pw", text="Password", submit=True)
    checked = app.wait_for(text="Wrong password hunter2-pw")
    with pytest.raises(marionette.Refused) as refused:
        app.tap(text="Wrong password", timeout=0)
    everything = repr([typed, checked, app.get_interactive_elements(), refused.value, refused.value.candidates])
    assert "Wrong password [hidden]" in everything
    assert "hunter2" not in everything
    assert "text: Wrong password ${PASSWORD}" in app.save_flow(tmp_path / "flow.yaml").path.read_text()


def test_one_callers_look_does_not_alter_anothers_reply(stage, app):
    stage.show("rows", "keyed")
    with marionette.connect(stage.uri) as other:
        app.get_interactive_elements()
        stage.poke()
        assert "Milk" in str(other.get_interactive_elements())
        assert "Milk" in [entry.text for entry in app.hover(text="Tea").earlier.entries]


def test_await_does_the_same(stage):
    async def main():
        async with aio.connect(stage.uri) as app:
            await asyncio.gather(app.tap(text="Add"), app.tap(text="Add"))
            with pytest.raises(marionette.BadInput):
                await app.tap()
        kept = await aio.connect(stage.uri)
        listing = await kept.get_interactive_elements()
        await kept.disconnect()
        return listing, app.is_running, kept.is_running

    stage.show("counter")
    listing, *running = asyncio.run(main())
    assert (listing.entries[0].text, running) == ("Count 2", [False, False])


def test_every_tool_is_a_method_with_the_tools_arguments():
    for name, tool in catalog.ALL.items():
        for module in (marionette, aio):
            function = getattr(module if aio.Session.owns(tool) else module.App, name)
            assert set(inspect.signature(function).parameters) - {"self"} == set(tool.params), name
    assert stub.PATH.read_text(encoding="utf-8") == stub.text(), "Run scripts/reference."


@pytest.mark.full
def test_a_type_checker_knows_the_arguments_and_the_results(tmp_path):
    (tmp_path / "use.py").write_text(
        "import marionette_mcp as marionette\n"
        "with marionette.launch('shop', flavor='dev') as app:\n"
        "    count: int = len(app.tap(text='Add', timeout=1).added)\n"
        "    app.tap(txt='Add')\n"
        "async def main() -> None:\n"
        "    async with marionette.aio.connect() as app:\n"
        "        (await app.tap(text='Add')).adds\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in report.splitlines() if ": error:" in line] == ["4", "7"], report


@pytest.mark.on("widgets")
def test_a_call_outlasts_a_debug_service_that_ends_long_calls(stage, monkeypatch):
    """As that of a browser does."""
    monkeypatch.setattr(Device, "longest_call", 0.1)
    stage.show("pointers")
    with marionette.connect(stage.uri) as app:
        assert app.long_press(text="Pad", duration=700).target.text == "Pad"
    assert stage.events.count("long") == 1
