"""What the server must know of the simulated plugins, held against their sources."""

import json
import re

from marionette_mcp import catalog
from marionette_mcp.flutter import dart_package
from marionette_mcp.phone import entry, stubs
from marionette_mcp.phone.simulated import simulated_packages
from marionette_mcp.render import phone
from marionette_mcp.steps.step import Step

PLUGINS = {file.stem: file.read_text("utf-8") for file in (dart_package.LIB / "phone/plugins").glob("*.dart")}


def test_the_server_knows_each_event_that_a_plugin_takes():
    blocks = {name: re.search(r"^    events: \{$(.*?)^    \},", text, re.M | re.S) for name, text in PLUGINS.items()}
    taken = {name: set(re.findall(r"^      '(\w+)':", block[1], re.M)) for name, block in blocks.items() if block}
    assert taken == {name: set(events) for name, events in stubs.PLUGIN_EVENTS.items()}


def test_each_way_of_leaving_the_app_has_a_sentence():
    assert set(re.findall(r"Left\(\s*'(\w+)'", "".join(PLUGINS.values()))) == phone._LEFT.keys()


def test_a_seed_can_precede_main_but_a_call_of_a_handler_cannot():
    def can_precede(channel, method):
        tool = catalog.ALL["stub_plugin"]
        return Step(tool.name, tool.check({"channel": channel, "method": method, "event": {"a": 1}})).can_precede_main

    assert can_precede("firebase_auth", "signIn")
    assert not can_precede("firebase_messaging", "Messaging#onMessage")
    assert not can_precede("acme/scanner", "signIn")


def test_an_adapter_is_kept_from_a_version_that_has_the_file_it_names(tmp_path):
    name = "google_sign_in_platform_interface"
    lib = tmp_path / name / "lib"
    (lib / "src").mkdir(parents=True)
    (lib / f"{name}.dart").touch()
    (tmp_path / "flutter/lib").mkdir(parents=True)
    (tmp_path / "flutter/lib/services.dart").touch()
    packages = [{"name": it, "rootUri": (tmp_path / it).as_uri(), "packageUri": "lib/"} for it in (name, "flutter")]
    (tmp_path / ".dart_tool").mkdir()
    (tmp_path / ".dart_tool/package_config.json").write_text(json.dumps({"packages": packages}))
    assert entry.adapters_for(tmp_path) == ["google_sign_in"]
    (lib / "src/method_channel_google_sign_in.dart").touch()
    assert entry.adapters_for(tmp_path) == ["google_sign_in_6"]


def test_a_version_that_cannot_work_is_not_called_simulated(tmp_path):
    versions = {"firebase_core": "3.0.0", "cloud_firestore": "4.8.0", "google_sign_in": "6.0.0", "http": "1.0.0"}
    for name, version in versions.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "pubspec.yaml").write_text(f"name: {name}\nversion: {version}\n")
    packages = [{"name": name, "rootUri": (tmp_path / name).as_uri()} for name in versions]
    (tmp_path / ".dart_tool").mkdir()
    (tmp_path / ".dart_tool/package_config.json").write_text(json.dumps({"packages": packages}))
    assert simulated_packages(tmp_path, PLUGINS.keys(), ["google_sign_in_6"]) == ["firebase_core"]
