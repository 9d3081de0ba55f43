"""What `explore` decides, on made-up apps."""

from xml.etree import ElementTree

import msgspec
import pytest

from marionette_mcp.explore import disturbances, values
from marionette_mcp.explore.chart import Chart
from marionette_mcp.explore.moves import Move, State
from marionette_mcp.explore.progress import Progress
from marionette_mcp.explore.subject import Phone
from marionette_mcp.facts import Entry, PlatformCall, Screen
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.render import explore_reports
from marionette_mcp.results import Effects
from marionette_mcp.steps.step import Step
from marionette_mcp.text import matches
from tests.support.made_up_app import Button, MadeUpApp, explore

NOTHING_LEFT = "Nothing that it saw is left to try."
URL = "https://shop.test/items"


def opens(page, text=None, **more):
    return Button(text or page, lambda app: app.open(page), **more)


def throws(text, *lines, line=None, is_lazy=False, **facts):
    return Button(text, lambda app: app.throw(*lines, **facts), line=line, is_lazy=is_lazy)


def counted(result):
    return [fault for fault in result.faults if not fault.ignored_because]


def tap(text):
    return Step("tap", {"text": text})


class TestVerdicts:
    def test_only_the_very_error_of_a_held_write_is_set_aside(self):
        def report_and_throw(app):
            app.post("/analytics")
            app.throw(5, message="Write held back", type="SocketException", injected="held")
            app.throw(9, message="Exception: Write held back, says the app", type="_Exception")

        result = explore(MadeUpApp({"Home": [Button("Buy", report_and_throw)]}))
        assert [(fault.line, fault.ignored_because) for fault in result.faults] == [(5, "held_back"), (9, None)]
        assert result.failed
        assert '1 write held back: request "POST /analytics"' in str(result)

    def test_six_bugs_through_one_helper_are_six(self):
        app = MadeUpApp({"Home": [throws(name, 3, 10 + n) for n, name in enumerate("ABCDEF")]})
        result = explore(app)
        assert sorted(fault.frames[1] for fault in result.faults) == [f"lib/main.dart:{10 + n}" for n in range(6)]
        assert len(app.written) == 6
        assert "called from lib/main.dart:15" in str(result)
        cases = ElementTree.fromstring(explore_reports.junit(result)).findall(".//*[@classname='faults']")
        assert len({case.get("name") for case in cases}) == 6

    def test_one_bug_in_fifty_rows_is_one(self):
        rows = [throws(f"Row {n}", 3, line=2, is_lazy=True, message=f"No {'ab' * n}") for n in range(50)]
        assert len(explore(MadeUpApp({"Home": rows})).faults) == 1

    def test_two_assertions_of_flutters_are_two(self):
        buttons = [throws(f"B{n}", type="_AssertionError", thrown_at=f"package:flutter/a.dart:{n}") for n in (1, 2)]
        assert len(explore(MadeUpApp({"Home": buttons})).faults) == 2

    def test_what_flutter_says_after_a_failed_layout_is_no_further_fault(self):
        def broken(app):
            layout = {"library": "rendering library", "file": "lib/main.dart"}
            app.throw(type="FlutterError", thrown_at="viewport.dart:1", line=4, **layout)
            app.throw(type="_AssertionError", thrown_at="box.dart:2", line=5, **layout)
            return [throws("Hit", type="FlutterError", thrown_at="box.dart:3"), throws("Own", 8)]

        sound = [opens("Broken"), throws("Assert", type="_AssertionError", thrown_at="navigator.dart:1")]
        result = explore(MadeUpApp({"Home": sound, "Broken": broken}))
        assert sorted(fault.line or 0 for fault in result.faults) == [0, 4, 8]

    def test_a_build_that_breaks_flutters_tree_is_one_fault_and_the_app_is_restarted(self):
        def build(app):
            app.state["broken"] = True
            app.throw(4, type="_TypeError", library="widgets library")
            app.throw(type="_AssertionError", thrown_at="package:flutter/src/widgets/framework.dart:6430")

        def idle(app):
            if app.state.get("broken"):
                app.throw(9, type="FlutterError")

        buttons = [Button("Build", build, is_fixed=True), Button("Idle", idle), throws("Own", 8)]
        assert sorted(fault.line for fault in explore(MadeUpApp({"Home": buttons})).faults) == [4, 8]

    @pytest.mark.parametrize(
        ("facts", "reason"),
        [
            ({"type": "MissingPluginException", "injected": "plugin"}, "plugin"),
            ({"type": "NetworkImageLoadException", "library": "image resource service"}, "network"),
            ({"type": "FlutterError", "library": "image resource service", "message": "Unable to load asset"}, None),
            ({"type": "FlutterError", "library": "image resource service", "kind": "overflow"}, "network"),
            ({"type": "_Exception", "message": "MissingPluginException, SocketException: font"}, None),
        ],
    )
    def test_facts_set_an_error_aside_and_words_do_not(self, facts, reason):
        (fault,) = explore(MadeUpApp({"Home": [throws("Go", 3, **facts)]})).faults
        assert fault.ignored_because == reason

    def test_an_app_that_a_missing_plugin_keeps_from_starting_has_not_passed(self):
        result = explore(MadeUpApp({"Splash": []}, on_start=lambda app: app.throw(3, injected="plugin")))
        assert (result.failed, counted(result)) == (True, [])

    def test_a_hang_is_a_fault_and_the_walk_goes_on(self):
        result = explore(MadeUpApp({"Home": [Button("Spin", MadeUpApp.hang), throws("A", 1), throws("B", 2)]}))
        assert sorted((fault.kind, fault.reproduced) for fault in result.faults) == [
            ("exception", True),
            ("exception", True),
            ("hang", True),
        ]

    def test_a_fault_that_does_not_come_again_is_said_to_and_the_walk_goes_on(self):
        def once(app):
            if app.taps.count("Flaky") == 1:
                app.throw(3)

        app = MadeUpApp({"Home": [Button("Flaky", once), opens("Next")], "Next": [throws("Real", 4)]})
        result = explore(app)
        assert {fault.line: fault.reproduced for fault in result.faults} == {3: False, 4: True}
        assert "Not reproduced" in str(result)
        assert NOTHING_LEFT in str(result)

    def test_a_replay_that_is_longer_than_a_call_stalls_nothing(self):
        def once(app):
            if len(app.taps) == 20:
                app.throw(3)

        app = MadeUpApp({"Home": [Button(f"{name}{other}", once) for name in "abcdefgh" for other in "stuvwxyz"]})
        progress = Progress()
        results = [explore(app, seconds=6, progress=progress) for _ in range(12)]
        assert len(set(app.taps)) == 64
        assert [fault.reproduced for fault in results[-1].faults] == [False]


class TestWhatIsTried:
    @pytest.mark.parametrize("names", [list("ABCDEFGHIJKLM"), [f"Key {n}" for n in range(13)]])
    def test_all_13_buttons_of_one_helper(self, names):
        app = MadeUpApp({"Home": [Button(name, line=5) for name in names]})
        assert NOTHING_LEFT in str(explore(app))
        assert sorted(app.taps) == sorted(names)

    def test_buttons_that_look_the_same(self):
        pressed = set()
        explore(MadeUpApp({"Home": [Button("", lambda app, n=n: pressed.add(n), line=5) for n in range(4)]}))
        assert pressed == {0, 1, 2, 3}

    def test_rows_that_do_nothing_new_wait_for_all_else_and_those_left_out_are_told(self):
        rows = [Button(f"Row {n}", line=5, is_lazy=True) for n in range(100)]
        app = MadeUpApp({"Home": [*rows, opens("More")], "More": [Button("Deep")]})
        result = explore(app)
        assert app.taps.index("Deep") < 6
        assert len(result.unreached["alike"]) == 100 - len({text for text in app.taps if "Row" in text}) > 0
        assert NOTHING_LEFT not in str(result)

    def test_a_control_that_is_not_found_again_is_told(self):
        def home(app):
            return [opens("A"), opens("B")] if not app.taps else [Button("Stay")]

        result = explore(MadeUpApp({"Home": home, "A": [], "B": []}))
        assert result.unreached["lost"] in [('Button "A"',), ('Button "B"',)]
        assert NOTHING_LEFT not in str(result)

    def test_a_control_that_needs_earlier_steps_is_reached_again_after_a_restart(self):
        def home(app):
            made = [throws("Edit", 1), throws("Share", 2), throws("Pin", 3)] if app.state.get("saved") else []
            return [opens("New"), *made]

        def save(app):
            app.state["saved"] = app.state.get("Title")
            app.stack.pop()

        result = explore(MadeUpApp({"Home": home, "New": [Button("Title", is_field=True), Button("Save", save)]}))
        assert [len(fault.steps) for fault in result.faults if fault.reproduced] == [4, 4, 4]

    @pytest.mark.parametrize("seed", range(4))
    def test_a_button_that_needs_a_field_a_toggle_and_a_choice_in_a_dialog(self, seed):
        def form(app):
            is_ready = all(map(app.state.get, ("Name", "agreed", "size")))
            agree = Button("Agree", lambda app: app.state.update(agreed=not app.state.get("agreed")))
            send = Button("Send", lambda app: app.throw(3), is_disabled=not is_ready)
            return [Button("Name", is_field=True), agree, opens("Size dialog"), send]

        def choose(app):
            app.state["size"] = app.stack.pop()
            if app.taps.count("Small") + app.taps.count("Large") <= 2:
                app.state["size"] = None  # So that the first walk cannot enable it by chance.

        dialog = [Button(size, choose, line=9) for size in ("Small", "Large")]
        (fault,) = explore(MadeUpApp({"Form": form, "Size dialog": dialog}), seed=seed).faults
        assert (fault.reproduced, len(fault.steps)) == (True, 5)

    @pytest.mark.parametrize("seed", range(4))
    def test_a_form_is_saved_again_after_a_choice_in_it(self, seed):
        def save(app):
            app.stack.pop()
            if app.state.pop("kind", None) == "Weekly":
                app.throw(3)

        def kind(name):
            return Button(name, lambda app: app.state.update(kind=name, popped=app.stack.pop()))

        form = [Button("Name", is_field=True), opens("Kind dialog"), Button("Save", save, is_fixed=True)]
        pages = {"Home": [opens("Form")], "Form": form, "Kind dialog": [kind("Daily"), kind("Weekly")]}
        (fault,) = explore(app := MadeUpApp(pages), seed=seed).faults
        assert app.taps[app.taps.index("Weekly") + 1] == "Save"
        assert fault.steps[-2:] == ('tap text: "Weekly"', 'tap text: "Save"')

    @pytest.mark.parametrize("seed", range(4))
    def test_a_row_is_opened_before_the_bar_can_turn_taps_into_choices(self, seed):
        def row(app):
            if not app.state.get("is_selecting"):
                app.open("Detail")

        select = Button("Select all", lambda app: app.state.update(is_selecting=True), is_fixed=True)
        rows = [Button(f"Row {n}", row, line=5, is_lazy=True) for n in range(3)]
        result = explore(MadeUpApp({"Home": [select, *rows], "Detail": []}), seed=seed)
        assert [screen.name for screen in result.screens] == ["Home", "Detail"]

    def test_the_language_is_changed_last(self):
        explore(app := MadeUpApp({"Home": [Button("App language"), *map(Button, ["A", "Delete", "B"])]}))
        assert app.taps[-1] == "App language"

    def test_it_waits_for_a_splash_screen_to_go(self):
        def home(app):
            return [throws("Go", 1)] if app.clock > app.state["started"] + 3 else []

        app = MadeUpApp({"Home": home}, on_start=lambda app: app.state.update(started=app.clock))
        result = explore(app)
        assert ([fault.reproduced for fault in result.faults], len(result.screens)) == ([True], 1)

    def test_a_further_call_goes_on_from_what_was_stored(self):
        def pages():
            return {"Home": [opens(name) for name in "ABC"]} | {name: [throws("X", ord(name))] for name in "ABC"}

        app, progress = MadeUpApp(pages()), Progress()
        assert "Call explore again" in str(explore(app, seconds=3, disturb="all", progress=progress))
        stored = msgspec.json.decode(msgspec.json.encode(progress), type=Progress)
        result = explore(app, disturb="all", progress=stored)
        assert [fault.reproduced for fault in result.faults] == [True] * 3
        assert NOTHING_LEFT in str(result)

    def test_the_seed_decides_the_order(self):
        def taps(seed):
            explore(app := MadeUpApp({"Home": [Button(name) for name in "ABCDEFGH"]}), seed=seed)
            return app.taps

        assert taps(1) == taps(1) != taps(2)

    def test_it_goes_back_by_the_shortest_way_and_not_by_a_restart(self):
        tree = {"Home": "ABC", "A": "DE", "B": "FG", "C": "HI"}
        pages = {name: [opens(below) for below in tree.get(name, "")] for name in ["Home", *"ABCDEFGHI"]}
        result = explore(app := MadeUpApp(pages))
        assert (len(result.screens), app.restarts) == (10, 1)
        assert result.actions <= 22

    def test_a_page_with_many_idle_buttons_does_not_keep_the_others_waiting(self):
        idle = [Button(f"{name}{other}") for name in "abcdefgh" for other in "stuvwxyz"]
        pages = {name: [*idle] for name in "ABC"}
        result = explore(MadeUpApp({"Home": [opens(name) for name in pages]} | pages), seconds=8)
        assert (len(result.screens), result.pending > 100) == (4, True)

    def test_the_bars_come_before_the_rest_and_a_tab_leads_from_each_page_to_the_same_place(self):
        def tab(name, line):
            return Button(name, lambda app: app.stack.__setitem__(0, name), line=line, is_fixed=True)

        bar = [tab(name, line) for line, name in enumerate("ABC", 1)]
        app = MadeUpApp({name: [*(Button(f"{name}{other}") for other in "stuvwxyz"), *bar] for name in "ABC"})
        assert NOTHING_LEFT in str(explore(app))
        assert (sorted(app.taps[:3]), app.restarts) == (["A", "B", "C"], 1)

    @pytest.mark.parametrize(("label", "first"), [("Title", "Long Long"), ("Amount", "")])
    def test_the_value_that_breaks_most_apps_is_typed_first(self, label, first):
        saved = []
        save = Button("Save", lambda app: saved.append(app.state.get(label)))
        explore(MadeUpApp({"Form": [Button(label, is_field=True), save]}))
        assert next(text[:9] for text in saved if text not in (None, "3", "Test entry")) == first


class TestFlows:
    def test_a_flow_has_only_the_steps_that_its_fault_needs(self):
        def fire(app):
            if app.state.get("armed"):
                app.throw(3)

        arm = Button("Arm", lambda app: app.state.update(armed=True))
        form = [Button("Name", is_field=True), Button("Note", is_field=True), arm, Button("Close", fire)]
        result = explore(MadeUpApp({"Home": [Button("Idle"), opens("Form")], "Form": form}))
        assert [fault.steps for fault in result.faults] == [
            ('tap text: "Form"', 'tap text: "Arm"', 'tap text: "Close"')
        ]

    @pytest.mark.parametrize("seed", range(4))
    def test_the_first_replay_has_the_steps_that_brought_the_target_out(self, seed):
        def home(app):
            more = [opens("Details")] if app.state.get("expanded") else []
            return [*map(Button, "ABC"), Button("Expand", lambda app: app.state.update(expanded=True)), *more]

        progress = Progress()
        result = explore(MadeUpApp({"Home": home, "Details": [throws("X", 1)]}), seed=seed, progress=progress)
        assert result.faults[0].steps == ('tap text: "Expand"', 'tap text: "Details"', 'tap text: "X"')
        assert [found.failed_replays for found in progress.found.values()] == [[]]

    @pytest.mark.parametrize("seed", range(4))
    def test_a_flow_takes_the_shortest_way_that_any_walk_has_shown(self, seed):
        def then(page):
            return Button(page, lambda app: app.stack.__setitem__(-1, page))

        pages = {"Home": [opens("A"), opens("C")], "A": [then("B")], "B": [then("C")], "C": [throws("X", 1)]}
        (fault,) = explore(MadeUpApp(pages), seed=seed).faults
        assert fault.steps == ('tap text: "C"', 'tap text: "X"')

    @pytest.mark.parametrize("seed", range(4))
    def test_a_fault_that_needs_what_a_form_has_stored_takes_few_replays(self, seed):
        def save(app):
            app.state["saved"] = app.stack.pop()

        def total(app):
            if app.state.get("saved"):
                app.throw(3)

        pages = {
            "Home": [opens("New", is_fixed=True), *map(Button, "abcdefghijkl"), Button("Reset total", total)],
            "New": [Button("Title", is_field=True), Button("Save", save)],
        }
        progress = Progress()
        (fault,) = explore(MadeUpApp(pages), seed=seed, progress=progress).faults
        assert (fault.reproduced, [len(found.failed_replays) for found in progress.found.values()]) == (True, [1])

    def test_a_fault_that_does_not_come_again_keeps_no_other_from_its_replay(self):
        def once(app):
            if len(app.taps) == 30:
                app.throw(3)

        def home(app):
            if app.display.get("text_scale"):
                app.overflow(7)
            return [Button(f"{name}{other}", once) for name in "abcdefghijklmnop" for other in "stuvwxyz"]

        result = explore(MadeUpApp({"Home": home}), seconds=16, disturb=["large_text"])
        assert {fault.line: fault.reproduced for fault in result.faults} == {7: True, 3: None}

    def test_a_replay_puts_no_keyboard_away_that_has_not_risen(self):
        def open_page(app):
            app.open("Page")
            app.state["keyboard"] = app.restarts == 1

        (fault,) = explore(MadeUpApp({"Home": [Button("Open", open_page)], "Page": [throws("X", 1)]})).faults
        assert (fault.reproduced, fault.steps) == (True, ('tap text: "Open"', 'tap text: "X"'))

    def test_each_fault_gets_a_flow_before_any_gets_a_shorter_one(self):
        fields = [Button(name, is_field=True) for name in "abcdef"]
        idle = [Button(f"{name}{other}") for name in "abcdefgh" for other in "stuvwxyz"]
        form = [*fields, *(throws(f"X{name}", ord(name)) for name in "abc")]
        result = explore(MadeUpApp({"Home": [opens("Form"), opens("Idle")], "Form": form, "Idle": idle}), seconds=22)
        assert [fault.reproduced for fault in result.faults] == [True] * 3

    @staticmethod
    def shop():
        def sign_in(app):
            if user := {"ada-secret": "Shop", "root-secret": "Admin"}.get(app.state.get("Password")):
                app.stack[:] = [user]

        def empty(app):
            if app.state.get("items") == "paid for":
                app.throw(3)

        def with_password(text, *more):
            return [Step("enter_text", {"text": "Password", "input": text}), tap("Sign in"), *more]

        def pay(app):
            app.state["items"] = "paid for" if app.state.get("Voucher") == "FREE" else None

        pages = {
            "Login": [Button("Password", is_field=True), Button("Sign in", sign_in), throws("Help", 1)],
            "Shop": [Button("Voucher", is_field=True), Button("Pay", pay), Button("Clear", empty), throws("Cart", 2)],
            "Admin": [throws("Users", 4)],
        }
        voucher = Step("enter_text", {"text": "Voucher", "input": "FREE"})
        return MadeUpApp(pages, [with_password("ada-secret", voucher, tap("Pay")), with_password("root-secret")])

    def test_it_branches_from_each_step_of_each_flow(self):
        result = explore(app := self.shop())
        starts = {name: (start.flow, start.depth, steps) for name, (start, steps) in app.written.items()}
        assert starts["exception_main_1"][1:] == (0, [tap("Help")])
        assert starts["exception_main_2"] == (0, 2, [tap("Cart")])
        assert starts["exception_main_3"] in [(0, 4, [tap("Clear")]), (0, 3, [tap("Pay"), tap("Clear")])]
        assert starts["exception_main_4"] == (1, 2, [tap("Users")])
        assert NOTHING_LEFT in str(result)


class TestDisturbances:
    @pytest.mark.parametrize(
        ("name", "breaks"),
        [
            ("landscape", lambda app: app.display.get("orientation") == "landscape"),
            ("small_phone", lambda app: app.display.get("size") == "small_phone"),
            ("large_text", lambda app: app.display.get("text_scale", 1) > 1.5),
            ("background", lambda app: app.state.get("lifecycle") == "paused"),
        ],
    )
    def test_each_screen_is_disturbed_and_the_flow_holds_only_that_disturbance(self, name, breaks):
        def page(app):
            if breaks(app):
                app.overflow(7)
            return [Button("Idle")]

        result = explore(app := MadeUpApp({"Home": [opens("Page")], "Page": page}), disturb="all")
        (fault,) = result.faults
        assert (fault.provoked_by, fault.reproduced, len(fault.steps)) == ((name,), True, 2)
        assert "Provoked by" in str(result)
        assert result.disturbances[name] == 2
        assert app.display == {"model": "pixel"} or breaks(app)

    def test_the_displays_come_at_first_sight_one_after_another_and_not_for_a_menu(self):
        app = MadeUpApp(
            {"Home": [opens("Sort Menu dialog"), *map(Button, "ABCDEF")], "Sort Menu dialog": [Button("X")]}
        )
        result = explore(app, seconds=3, disturb="all")
        assert result.disturbances.keys() >= {"small_phone", "large_text", "landscape"}
        assert app.tools[:5] == ["set_display"] * 4 + ["tap"]
        assert (app.tools.count("set_display"), app.display) == (4, {"model": "pixel"})

    def test_a_screen_that_has_gained_rows_is_laid_out_again(self):
        def home(app):
            if app.state.get("added") and app.display.get("text_scale"):
                app.overflow(7)
            row = [Button(name) for name in ("Title", "Date", "Pin")] if app.state.get("added") else []
            return [Button("Add", lambda app: app.state.update(added=True)), *row]

        result = explore(MadeUpApp({"Home": home}), disturb="all")
        assert (len(result.screens), [fault.provoked_by for fault in result.faults]) == (1, [("large_text",)])
        assert [step.split()[0] for step in result.faults[0].steps] == ["tap", "set_display"]

    @pytest.mark.parametrize(("name", "status"), [("offline", None), ("server_error", 500)])
    @pytest.mark.parametrize("at_start", [False, True])
    def test_an_app_that_throws_when_its_server_fails_has_a_fault(self, name, status, at_start):
        def load(app):
            app.fetch(f"{URL}?page=1", lambda answer: answer == status and app.throw(3, injected=name))

        app = MadeUpApp({"Home": []}, on_start=load) if at_start else MadeUpApp({"Home": [Button("Load", load)]})
        (fault,) = counted(explore(app, disturb="all"))
        assert (fault.provoked_by, fault.reproduced) == ((name,), True)
        assert [step.split()[0] for step in fault.steps] == (["stub_request"] if at_start else ["stub_request", "tap"])

    def test_an_app_that_shows_a_message_has_passed_and_its_retry_button_is_tried(self):
        def load(app):
            app.fetch(URL, lambda answer: app.state.update(failed=answer != 200))

        def home(app):
            return [Button("Load", load), *([Button("Retry", load)] if app.state.get("failed") else [])]

        result = explore(app := MadeUpApp({"Home": home}), disturb="all")
        assert not result.failed
        assert "Retry" in app.taps

    def test_back_during_a_request(self):
        def open_and_load(app):
            app.open("Page")
            app.fetch(URL, lambda answer: "Page" not in app.stack and app.throw(3))

        (fault,) = explore(MadeUpApp({"Home": [Button("Open", open_and_load)], "Page": []}), disturb="all").faults
        assert fault.provoked_by == ("back_during_request",)
        assert [step.split()[0] for step in fault.steps] == ["stub_request", "tap", "press_back_button", "stub_request"]

    def test_a_second_tap_while_the_first_is_under_way(self):
        def send(app):
            if app.state.get("sending"):
                app.throw(3)
            app.state["sending"] = True
            app.fetch(URL, lambda answer: app.state.update(sending=False))

        (fault,) = explore(MadeUpApp({"Home": [Button("Send", send)]}), disturb="all").faults
        assert (fault.provoked_by, fault.reproduced) == (("double_tap",), True)

    def test_a_fault_that_needs_no_disturbance_is_not_said_to_be_provoked(self):
        def load(app):
            app.fetch(URL, lambda answer: None)
            app.state["loads"] = app.state.get("loads", 0) + 1
            if app.state["loads"] == 2:
                app.throw(3)

        (fault,) = explore(MadeUpApp({"Home": [Button("Load", load)]}), disturb=["offline"]).faults
        assert (fault.provoked_by, fault.steps) == ((), ('tap text: "Load"',) * 2)

    def test_an_error_that_comes_late_is_not_put_down_to_the_disturbance_that_was_under_way(self):
        def home(app):
            if app.clock > app.state["started"] + 0.3 and not app.state.get("thrown"):
                app.state["thrown"] = True
                app.throw(3)
            return [Button("Idle")]

        app = MadeUpApp({"Home": home}, on_start=lambda app: app.state.update(started=app.clock))
        (fault,) = explore(app, disturb="all").faults
        assert (fault.provoked_by, fault.steps, fault.reproduced) == ((), (), True)

    @pytest.mark.parametrize("channel", ["permissions/methods", "geolocator_android"])
    def test_a_plugin_that_asks_for_a_permission_is_denied_it(self, channel):
        asked = PlatformCall(channel=f"flutter.baseflow.com/{channel}", method="ask", outcome="simulated")
        (denial,) = disturbances.of_start(Phone(can_stub=True), Effects(calls=(asked,)))
        assert all(matches(step.args["channel"], asked.channel) for step in (*denial.begin, *denial.end))

    def test_an_overflow_that_also_comes_on_the_usual_display_is_not_said_to_be_provoked(self):
        def home(app):
            if app.display.get("text_scale") or app.state.pop("long", None):
                app.overflow(7)
            return [Button("Long title", lambda app: app.state.update(long=True))]

        (fault,) = explore(MadeUpApp({"Home": home}), disturb="all").faults
        assert (fault.provoked_by, fault.steps) == ((), ('tap text: "Long title"',))

    def test_what_comes_before_the_keyboard_has_risen_is_the_small_phones_doing(self):
        def home(app):
            if app.display["model"] == "iphone_se":
                app.overflow(7)
            return [Button("Name", is_field=True)]

        (fault,) = explore(MadeUpApp({"Home": home}), disturb=["keyboard"]).faults
        assert fault.provoked_by == ("small_phone",)

    def test_a_disturbance_whose_control_has_gone_is_told_as_not_made(self):
        def home(app):
            return [Button("Name", is_field=True)] if app.display["model"] == "pixel" else []

        result = explore(MadeUpApp({"Home": home}), disturb=["keyboard"])
        assert (result.disturbances, len(result.unreached["refused"])) == ({}, 1)
        assert NOTHING_LEFT not in str(result)

    def test_a_small_phone_keeps_its_platform_and_a_desktop_keeps_its_display(self):
        def of(display):
            return {it.name: it.begin[0].args for it in disturbances.of_screen(Phone(display))}

        assert of({"model": "iphone"})["small_phone"]["platform"] == "ios"
        assert list(of({"platform": "macos"})) == list(of(None)) == ["background"]


class TestCoverage:
    def test_rows_that_run_new_code_are_not_put_off(self):
        def taps_of_rows_before_the_other_page_is_done(runs_new_code):
            rows = [
                Button(f"Row {n}", lambda app, n=n: app.run(10 + n * runs_new_code), line=5, is_lazy=True)
                for n in range(10)
            ]
            explore(app := MadeUpApp({"Home": [*rows, Button("Close")]}, code=range(10, 20)))
            return len(set(app.taps[: app.taps.index("Close")]))

        assert taps_of_rows_before_the_other_page_is_done(1) == 10
        assert taps_of_rows_before_the_other_page_is_done(0) == 3

    def test_a_tap_is_repeated_for_as_long_as_it_runs_new_code(self):
        def count(app):
            app.state["count"] = app.state.get("count", 0) + 1
            app.run(app.state["count"]) if app.state["count"] < 3 else app.throw(3)

        (fault,) = explore(MadeUpApp({"Home": [Button("Add", count)]}, code=range(1, 4))).faults
        assert len(fault.steps) == 3

    def test_a_control_beside_code_that_has_not_run_comes_first(self):
        buttons = [Button(name, line=20 * number) for number, name in enumerate("ABCDEF", 1)]
        explore(app := MadeUpApp({"Home": buttons}, code=range(82, 84)))
        assert app.taps[0] == "D"

    def test_the_report_has_the_share_over_restarts_and_what_barred_the_way(self):
        def fails(app):
            app.run(30)
            app.throw(30)

        buttons = [Button("Go", lambda app: app.run(*range(1, 11))), Button("Soon", line=10, is_disabled=True)]
        result = explore(MadeUpApp({"Home": [*buttons, Button("Fail", fails)]}, code=range(1, 41)))
        assert (
            "Ran 11 of the app's 40 lines (27%). The largest parts not reached: "
            'lib/main.dart:11-29 (19 lines: Button "Soon" was never enabled), '
            "lib/main.dart:31-40 (10 lines: a fault comes just before)"
        ) in str(result)


def test_jobs_share_the_work_and_give_one_report():
    def app():
        pages = {name: [throws("Same", 1), *(Button(f"{name} {other}") for other in "wxyz")] for name in "ABCDEF"}
        return MadeUpApp({"Home": [opens(name) for name in pages]} | pages)

    result = explore(*(apps := [app(), app(), app()]))
    assert (len(result.faults), len(result.screens), sum(len(app.written) for app in apps)) == (1, 7, 1)
    tapped = [[text for text in app.taps if " " in text] for app in apps]
    assert all(tapped)
    assert sum(map(len, tapped)) == len({text for texts in tapped for text in texts}) == 24


def test_the_first_row_of_a_list_comes_early_and_so_does_the_last_once_the_list_has_ended():
    rows = [Control(Entry(type="Row", text=f"Item {n}"), "a:1", taps=True, is_row=True, is_lazy=True) for n in range(5)]
    chart = Chart()
    chart.locate(Survey(screen=Screen()))
    chart.learn(0, Survey(screen=Screen(), controls=tuple(rows)), Move(0, "leap", detail="down"), (0, 0))
    first = min(chart.due(), key=lambda pair: pair[1])[0]
    first.state, first.times, first.leads_to = State.DONE, 1, 0
    chart.note_outcome(first, is_news=True)
    assert (first.name, min(chart.due(), key=lambda pair: pair[1])[0].name) == ("Item 0", "Item 4")


def test_screens_with_no_name_of_their_own_go_by_their_title_or_widget():
    chart = Chart()
    pages = [
        {"title": "Orders"},
        {"page": "Detail", "title": "Pear"},
        {"page": "Detail", "title": "Reviews"},
        {"page": "Detail", "title": "Pear", "widgets": ("Gallery",)},
        {"widgets": ("Canvas",)},
    ]
    for number, facts in enumerate(pages):
        chart.locate(Survey(screen=Screen(route="MaterialPage"), shape={str(number)}, **facts))
    names = ["Orders", "Detail", "Detail · Reviews", "Detail · Gallery", "Canvas"]
    assert [screen.name for screen in chart.screens] == names


@pytest.mark.parametrize(
    ("label", "keyboard", "text"),
    [("Amount", "phone", "3"), ("Contact", "phone", "+15555550123"), ("Username", "emailAddress", "ada@example.com")],
)
def test_a_fields_label_and_keyboard_say_what_suits_it(label, keyboard, text):
    assert (
        values.suitable(Control(Entry(type="TextField", text=label), "a:1", keyboard=f"TextInputType.{keyboard}"))
        == text
    )
