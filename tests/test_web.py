"""What we make of a browser's debug service and of `flutter run` there, which are imitated by their own words."""

import asyncio
import base64
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from marionette_mcp.app.phone_control import PhoneControl
from marionette_mcp.device.base import Device, Started
from marionette_mcp.device.web import Web, WebServer
from marionette_mcp.errors import BadInput, MarionetteError, OutcomeUnknown, Unreachable, Unsupported
from marionette_mcp.events.console import Console
from marionette_mcp.flutter.discovery import FIRST_FRAME_SENT
from marionette_mcp.flutter.project import Project
from marionette_mcp.flutter.runner import FlutterRun
from marionette_mcp.protocol import evaluation
from marionette_mcp.protocol.connection import Connection
from marionette_mcp.protocol.wire import CALL

STACK = """\
dart-sdk/lib/_internal/js_dev_runtime/private/ddc_runtime/errors.dart 274:3  throw_
package:larder/pages/sign_in_page.dart 61:86                                 <fn>
dart-sdk/lib/async/future.dart 260:40                                        <fn>
"""
DUMP = f"══╡ EXCEPTION CAUGHT BY GESTURE ╞═══\nBad state: boom\n\n{STACK}{'═' * 100}\n"


def connection():
    return SimpleNamespace(isolate="1", listeners=[])


def flutter_run(console, result):
    """A tool that prints `console` at each request, and then answers with `result`."""
    stdout = asyncio.StreamReader()

    def answer(request):
        reply = {"id": json.loads(request)[0]["id"], "result": result}
        stdout.feed_data(f"{console}\n{json.dumps([reply])}\n".encode())

    return FlutterRun(SimpleNamespace(stdout=stdout, stdin=SimpleNamespace(write=answer)), Path("/app"))


async def reloading(console, *, full=False, failure=""):
    run = flutter_run(console, {"code": 1 if failure else 0, "message": failure})
    await Web(connection(), Started(run, None)).reload(full=full)
    return run


def reload(console, **options):
    return asyncio.run(reloading(console, **options))


def test_only_a_reload_that_a_page_took_is_a_success():
    reload("Reloaded application in 120ms.")
    with pytest.raises(Unreachable, match="no browser has loaded it"):
        reload("Recompile complete. No client connected." + "\nA line of the app's." * 20)


def test_a_restart_that_no_page_took_is_not_left_in_doubt(monkeypatch):
    async def leaves_the_old_isolate(device, *, full):
        await device.run.restart(full=full, timeout=5)
        raise OutcomeUnknown("The same isolate.")

    monkeypatch.setattr(Device, "reload", leaves_the_old_isolate)
    with pytest.raises(Unreachable, match="no browser has loaded it"):
        reload("Recompile complete. No client connected.", full=True)
    with pytest.raises(OutcomeUnknown):
        reload("Restarted application in 300ms.", full=True)


def test_a_restart_under_the_web_server_is_told_by_a_new_journal(monkeypatch):
    async def restart(*journals):
        left = list(journals)

        async def call(method, *_, **__):
            return {"journalId": left.pop(0) if len(left) > 1 else left[0]} if method == CALL else {}

        app = SimpleNamespace(isolate="1", call=call, was_busy=False)
        await WebServer(app, Started(flutter_run("Restarted application.", {"code": 0}), None)).reload(full=True)
        return app

    assert asyncio.run(restart("old", "old", None, "new")).isolate is None
    monkeypatch.setattr("marionette_mcp.device.web.RESTART_TIMEOUT", 0)
    with pytest.raises(OutcomeUnknown, match="has not started again"):
        asyncio.run(restart("old"))


def test_a_rejected_reload_names_the_change():
    console = "Exception: Const class cannot remove fields: Shop\nHot reload rejected due to unsupported changes."
    with pytest.raises(MarionetteError, match=r'rejected: "Const class cannot remove fields: Shop".*hot_restart'):
        reload(console, failure="Failed to recompile application.")


def reload_by_service(monkeypatch, stamps, errors=()):
    """For an app that someone else runs. The service answers with success, whatever became of the reload."""

    async def succeeds(*_):
        return {}

    async def hello(*_):
        return {"reloadStamp": stamps.pop(0)}

    async def analyze(_):
        return list(errors)

    monkeypatch.setattr(Web, "_compile_errors", analyze)
    services, vm = {"reloadSources": {"method": "s1.reloadSources"}}, SimpleNamespace(call=succeeds)
    asyncio.run(Web(SimpleNamespace(isolate="1", services=services, vm=vm, call=hello)).reload(full=False))


def test_a_reload_by_the_service_is_a_success_only_if_the_app_was_rebuilt(monkeypatch):
    reload_by_service(monkeypatch, [1, 2])
    with pytest.raises(MarionetteError, match="rejected, though the code compiles"):
        reload_by_service(monkeypatch, [1, 1])
    with pytest.raises(MarionetteError, match=r"does not compile.*\nlib/a.dart:1:1: No"):
        reload_by_service(monkeypatch, [1, 1], ["lib/a.dart:1:1: No"])
    with pytest.raises(OutcomeUnknown, match="may have failed"):
        reload_by_service(monkeypatch, [None, None], ["lib/a.dart:1:1: No"])


@pytest.mark.parametrize("frame", [STACK, "#0      main (package:larder/main.dart:4:3)\n", "    at main (a.js:1:2)\n"])
def test_a_long_stack_leaves_its_error_in_the_end_of_the_console(frame):
    end = reload(f"DartError: No fonts\n{frame * 30}Application finished.").complaints().splitlines()
    assert (end[0], len(end), end[-1]) == ('"DartError: No fonts"', 5, '"Application finished."')


def test_an_isolate_of_the_web_server_is_found_though_it_has_no_pause_event():
    isolate = {"id": "1", "pauseEvent": None, "libraries": [], "extensionRPCs": [FIRST_FRAME_SENT]}
    answers = {"_flutter.listViews": {"views": [{"isolate": isolate}]}, "getIsolate": isolate}

    async def call(method, *_):
        return answers.get(method, {"enabled": "true"})

    vm = SimpleNamespace(call=call, send=lambda method, _: asyncio.ensure_future(call(method)), closed=False)
    assert asyncio.run(Connection(vm).find_isolate()) == "1"


def stderr(text, time=5000):
    return "Stderr", {"timestamp": time, "bytes": base64.b64encode(text.encode()).decode()}


def hooked(number=1, time=5000):
    entry = {"kind": "error", "text": "Bad state: boom", "stack": STACK, "journal": "j", "seq": number, "time": time}
    return "Extension", {"timestamp": time + 900, "extensionKind": "marionette.journal", "extensionData": entry}


def logged(*events):
    app = connection()
    log = Console(app).log
    for event in events:
        app.listeners[0](*event)
    return [event.fact(Project("", None, None, name="larder")) for event in log.after({})]


def test_an_error_that_only_the_browser_caught_is_an_error():
    error, line = logged(stderr(f"DartError: Bad state: late\nand long\n{STACK}"), stderr("From a script\n"))
    assert (error.kind, error.message) == ("exception", "Bad state: late\nand long")
    assert (error.file, error.line) == ("lib/pages/sign_in_page.dart", 61)
    assert line.level == "warning"


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 3, 0, 1), (0, 2, 1, 3)])
def test_flutters_errors_are_told_once_whichever_news_comes_first(order):
    news = [stderr(DUMP), stderr("Another exception was thrown: Bad state: boom\n"), hooked(1), hooked(2)]
    assert [line.message for line in logged(*(news[n] for n in order))] == ["Bad state: boom"] * 2


def test_a_dump_that_our_hook_did_not_see_is_kept():
    dump, _ = logged(stderr(DUMP, time=1000), hooked())
    assert "EXCEPTION CAUGHT" in dump.message


@pytest.mark.parametrize(
    ("said", "kind", "told"),
    [
        ("Undefined name 'nope'.\n() { final outcome$", BadInput, "does not compile: \"Undefined name 'nope'.\"$"),
        ("Internal error: No summary.:#0  Compiler\n#1", MarionetteError, 'crashed: "Internal error: No summary."'),
    ],
)
def test_an_expression_that_does_not_compile_says_why(said, kind, told):
    async def call(*_):
        return {"type": "@Error", "message": f"CompilationError: {said}"}

    with pytest.raises(kind, match=told):
        asyncio.run(evaluation.in_first(SimpleNamespace(call=call), [evaluation.Scope("1")], "nope"))


def test_a_stub_is_refused_with_advice_that_works():
    control = PhoneControl(Web(connection()), SimpleNamespace(ready=lambda: asyncio.sleep(0)), None)
    with pytest.raises(Unsupported, match=r"stub_request is unavailable: a web app .* with no device"):
        asyncio.run(control.load("stub_request"))
