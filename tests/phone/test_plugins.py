"""Plugins under a headless launch."""

import json

from tests.support.agent import Agent
from tests.support.apps import copy_project, edit


def test_storage_outlasts_a_restart_as_do_stubs_and_the_model(agent, errands):
    first = agent.tap(text="Visit")
    assert "Visits 1 1 1 1" in first
    assert first.line("Simulated:", "shared_preferences", "sqflite")
    agent.stub_plugin(channel="acme/config", result="again")
    agent.stub_request(url="/orders", body="kept")
    agent.set_display(model="iphone")
    restarted = agent.hot_restart()
    assert "Hello again" in restarted
    assert "393×852" in restarted
    assert "Visits 2 2 2 2" in agent.tap(text="Visit")
    assert "Load: 200 kept" in agent.tap(text="Load")
    assert [file.relative_to(errands).parts[0] for file in errands.rglob("visits*")] == [".dart_tool"] * 2


def test_an_unknown_call_is_named_with_its_line_and_a_stub_answers_it(agent):
    unanswered = agent.tap(text="Scan")
    assert "MissingPluginException" in unanswered
    assert unanswered.line("Unanswered: acme/scanner scan (lib/errands.dart:")
    agent.stub_plugin(channel="acme/scanner", method="scan", result={"code": 5012})
    stubbed = agent.tap(text="Scan")
    assert "Scan: {code: 5012}" in stubbed
    assert "acme/scanner scan (stub)" in stubbed
    agent.stub_plugin(channel="acme/*", error="NO_CAMERA")
    assert "PlatformException(NO_CAMERA" in agent.tap(text="Scan")


def test_pigeon_and_event_channels(agent):
    assert "Unanswered: dev.flutter.pigeon.acme.BatteryApi.level" in agent.tap(text="Battery")
    agent.stub_plugin(channel="dev.flutter.pigeon.acme.BatteryApi.level", result=80)
    assert "Battery: [80]" in agent.tap(text="Battery")
    agent.stub_plugin(channel="acme/steps", event=1)
    assert "Steps 1" in agent.tap(text="Listen")
    assert "Steps 2" in agent.stub_plugin(channel="*/steps", event=2)
    assert "Steps 3.0" in agent.stub_plugin(channel="acme/steps", event={"$double": 3})
    assert "no listener" in agent.fails("stub_plugin", channel="acme/nobody", method="ring", event=1)


def test_a_permission_is_granted_unless_a_stub_denies_it(agent):
    granted = agent.tap(text="Camera")
    assert "Camera: Granted" in granted
    assert "Simulated: permission_handler requestPermissions." in granted
    agent.stub_plugin(channel="permission_handler", method="request*", result={"1": 0})
    assert "Camera: Denied" in agent.tap(text="Camera")


def test_a_simulated_plugin_takes_an_event_or_says_why_not(agent):
    seed = {"channel": "cloud_firestore", "method": "set"}
    assert "Sent the event." in agent.stub_plugin(**seed, event={"users/ann": {"name": "Ann"}})
    refused = agent.fails("stub_plugin", **seed, event={"users": {"name": "Ann"}})
    assert 'Not sent: cloud_firestore set: "users" is not the path of a document' in refused


def test_what_leaves_the_app_is_reported(agent):
    assert 'opened "https://example.com/terms"' in agent.tap(text="Terms")
    assert 'copied "A-17"' in agent.tap(text="Copy")
    assert "Paste: A-17" in agent.tap(text="Paste")


def test_the_apps_zone_and_evaluate_are_as_without_us(agent):
    assert "The zone caught Bad state: late" in agent.tap(text="Throw")
    assert "Bad state: late" in agent.evaluate(expression="shown.value")


def test_a_main_that_needs_a_plugin_says_which_and_starts_with_a_stub(errands):
    with Agent(cwd=errands) as agent:
        failed = agent.fails("launch", target="lib/main_needy.dart")
        assert "main threw before it called runApp" in failed
        assert "Unanswered: acme/config greeting" in failed
        before = [{"stub_plugin": {"channel": "acme/config", "result": "you"}}]
        assert "Hello you" in agent.launch(target="lib/main_needy.dart", before=before)
        assert "Visits 1 1 1 1" in agent.tap(text="Visit")


def test_an_app_with_its_own_binding_keeps_it_and_has_the_plugins(errands):
    (errands / "own.json").write_text(json.dumps({"OWN_BINDING": "true"}))
    with Agent(cwd=errands) as agent:
        launched = agent.launch(target="lib/main_needy.dart", define_file="own.json")
        assert "Hello from my own binding" in launched
        assert "Visits 1 1 1 1" in agent.tap(text="Visit")


def test_an_adapter_replaces_the_hosts_plugin_and_one_that_does_not_fit_is_left_out(errands, tmp_path):
    project = copy_project(errands, tmp_path / "app")
    host = "flutter: {plugin: {platforms: {linux: {dartPluginClass: UrlLauncherPlatform}}}}"
    packages = {
        "url_launcher_platform_interface": {
            "pubspec.yaml": host,
            "lib/url_launcher_platform_interface.dart": "class UrlLauncherPlatform { static Object? instance; "
            "static void registerWith() => instance = 'the host'; } enum PreferredLaunchMode { any }",
            "lib/method_channel_url_launcher.dart": "class MethodChannelUrlLauncher {}",
        },
        "image_picker_platform_interface": {
            "pubspec.yaml": "",
            "lib/image_picker_platform_interface.dart": "",
            "lib/src/method_channel/method_channel_image_picker.dart": "",
        },
    }
    for name, files in packages.items():
        for path, text in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(f"name: {name}\n{text}" if path == "pubspec.yaml" else text)
        edit(project / "pubspec.yaml", "dependencies:\n", f"dependencies:\n  {name}: {{path: ../{name}}}\n")
    uses = "import 'package:url_launcher_platform_interface/url_launcher_platform_interface.dart';\nimport 'dart:io';"
    edit(project / "lib/main.dart", "import 'dart:io';", uses)
    edit(project / "lib/main.dart", "Hello $greeting", "${UrlLauncherPlatform.instance}")
    with Agent(cwd=project) as agent:
        launched = agent.launch()
    assert "Instance of '_Launcher'" in launched
    assert "image_picker is not simulated" in launched
