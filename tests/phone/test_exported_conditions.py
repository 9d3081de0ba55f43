"""An exported test has its flow's time, zone and state, or `export` says that it cannot."""

import pytest

import marionette_mcp
from marionette_mcp.phone import states
from tests.support.apps import copy_project, flutter, marionette
from tests.support.flows import write_flow

LEAP_DAY = "set_clock: {time: '2032-02-29T09:00:00', zone: Asia/Tokyo}"
MAIN = """
import 'package:clock/clock.dart';
import 'package:flutter/material.dart';
import 'errands.dart';

String now() => '${'${clock.now()}'.substring(0, 16)} +${clock.now().timeZoneOffset.inHours}';

void main() => runApp(MaterialApp(home: Column(children: [
  TextButton(onPressed: () async => shown.value = '${await errands['Visit']!()}', child: const Text('Visit')),
  ValueListenableBuilder(valueListenable: shown, builder: (_, text, _) => Text('$text at ${now()}')),
])));
"""


@pytest.fixture
def project(errands, tmp_path):
    """Unlike the other entry points of the app, this reads neither `DateTime.now()` nor `Random()`."""
    project = copy_project(errands, tmp_path / "app")
    for file in (*project.glob("lib/main_*.dart"), *project.glob("test/*_test.dart")):
        file.unlink()
    (project / "lib/main.dart").write_text(MAIN)
    return project


def test_a_test_has_the_time_the_zone_and_the_state_of_its_flow(project):
    with marionette_mcp.launch(project) as app:
        app.tap(text="Visit")
        app.wait_for(text="Visits 1 1 1 1*")
        app.save_state(project / "visited.state")
    steps = (LEAP_DAY, "tap: Visit", "wait_for: Visits 2 2 2 2 at 2032-02-29 09:00 +9")
    steps += ("set_clock: {advance: 3600000}", "tap: Visit", "wait_for: Visits 3 3 3 3 at 2032-02-29 10:00 +9")
    flow = write_flow(project / "visit.yaml", *steps, head="state: visited.state\n")
    assert "reads visited.state" in marionette("export", flow)
    run = flutter("test", cwd=project)
    assert run.returncode == 0, run.stdout + run.stderr

    marionette("export", write_flow(flow, LEAP_DAY, "wait_for: {text: Absent, timeout: 0}"), "--overwrite")
    run = flutter("test", cwd=project)
    assert run.returncode != 0
    assert "may fail where its flow passes" in run.stdout


def test_what_a_test_cannot_be_given_is_refused_if_it_was_chosen_and_else_named(project, tmp_path):
    (project / "lib/today.dart").write_text("// DateTime.now()\nfinal today = DateTime.now();\nfinal dice = Random();")
    flow = project / "f.yaml"
    assert "reads at lib/today.dart:2." in marionette("export", write_flow(flow, LEAP_DAY, "tap: Visit"), status=2)
    assert "uses at lib/today.dart:3." in marionette("export", write_flow(flow, "tap: A", head="seed: 1\n"), status=2)

    (tmp_path / "storage").mkdir()
    (tmp_path / "storage/photos").write_text("/app/.dart_tool/marionette/phones/12-ab/storage/documents/a.jpg")
    states.save(tmp_path / "storage", project / "a.state", "errands")
    write_flow(flow, "tap: Visit", head="state: a.state\n")
    assert "photos holds a path" in marionette("export", flow, status=2)
    assert "for a device" in marionette("export", flow, "--integration", status=2)
    assert not (project / "test/f_test.dart").exists()

    said = marionette("export", write_flow(flow, LEAP_DAY, "tap: Visit", head="seed: 1\n"))
    assert ("lib/today.dart:2" in said, "lib/today.dart:3" in said) == (True, True)
    code = (project / "test/f_test.dart").read_text()
    assert "{'clock': {'zone': 'Asia/Tokyo'}}" in code

    said = marionette("export", flow, "--integration")
    assert ("lib/today.dart:2" in said, "lib/today.dart:3" in said) == (True, True)
    assert "{'clock': {'zone': 'Asia/Tokyo'}}" in (project / "integration_test/f_test.dart").read_text()
