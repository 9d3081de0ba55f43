"""The command line, where each command is a process of its own."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import av
import pytest
from PIL import Image

from marionette_mcp import catalog
from marionette_mcp.cli import guides
from marionette_mcp.cli.main import group
from tests.support import BIN, ROOT
from tests.support.apps import marionette

pytestmark = pytest.mark.on("widgets")


@pytest.fixture
def run(stage, tmp_path):
    return lambda *args, **options: marionette("--uri", stage.uri, *args, cwd=tmp_path, **options)


def test_refs_logs_and_steps_last_from_one_command_to_the_next(stage, run, tmp_path):
    stage.show("kit")
    run("disconnect")
    listing = json.loads(run("get-interactive-elements", "--json"))
    button = next(line for line in listing["screen"]["lines"] if line.get("text") == "Sign in")
    run("enter-text", "--text", "Email", "--input", "a")
    run("enter-text", "--focused", "--append", "--input", "b")
    assert f"Tapped {button['ref']}" in run("tap", "--ref", button["ref"])
    assert stage.events == ["Email=a", "Email=ab", "Sign in"]
    assert "Saved 3 steps" in run("save-flow", "--path", "flow.yaml")

    stage.show("logs")
    run("tap", "--text", "Print")
    assert 'Log: "printed"' in run("get-logs")
    assert run("get-logs") == "No new log lines.\n"
    assert "in a callback" in run("tap", "--text", "Throw")
    assert "Error" not in run("tap", "--text", "Print")


def test_no_step_is_lost_over_many_commands_or_to_one_that_runs_meanwhile(stage, run):
    stage.show("counter")
    run("disconnect")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(run, "wait-for", "--text", "Pad", "--timeout", 100)
        for _ in range(12):
            run("tap", "--text", "Add")
        stage.show("pointers")
        waiting.result()
    assert "Saved 13 steps" in run("save-flow", "--path", "flow.yaml")


def test_a_password_on_screen_is_kept_out_of_the_logs(galleries):
    stage, agent = galleries("attached")
    stage.show("password", "s3cret-word")
    agent.tap(text="Leak")
    assert "password is [hidden]" in marionette("--uri", stage.uri, "get-logs", "--all")


def test_flags_of_points_and_files(stage, run, tmp_path):
    stage.show("pages")
    run("swipe", "--start-x", 700, "--start-y", 300, "--end-x", 100, "--end-y", 300)
    assert stage.events == ["1"]
    stage.show("counter")
    run("tap", "--x", 10, "--y", 40)
    run("run-steps", "--steps", '[{"tool": "tap", "args": {"text": "Add"}}]')
    assert stage.events == ["add", "add"]
    run("take-screenshots", "-o", "shots/one.png")
    assert Image.open(tmp_path / "shots/one.png").size == (800, 600)


def test_exit_codes(stage, run):
    stage.show("counter")
    assert "Not tapped" in run("tap", "--text", "Nothing", "--timeout", 0, status=1)
    assert "Pass both --x and --y" in run("tap", "--x", 1, status=2)
    assert json.loads(run("--json", "tap", status=2))["exit_code"] == 2
    stage.show("faults")
    assert "The input was sent" in run("tap", "--text", "Break", status=4)
    stage.vm.on_isolate("resume")
    assert "auth code" in marionette("--uri", stage.uri.replace("=/ws", "x=/ws"), "get-logs", status=3)


def test_the_app_of_the_current_project_is_found(own_stage):
    assert "Count 1" in marionette("tap", "--text", "Add", cwd=own_stage.project)
    report = marionette("doctor", cwd=own_stage.project)
    assert "ok   Attach: gallery" in report
    assert all(f"ok   {name}: " in report for name in ("Screenshot", "Evaluate", "Logs", "Requests", "Hot reload"))
    assert urlsplit(own_stage.uri).path.split("/")[1] not in report
    assert "FAIL" not in report
    marionette("hot-restart", "--restore", cwd=own_stage.project)
    assert own_stage.events == ["add"]
    assert "marionette init" in marionette("--uri", own_stage.uri, "--no-attach", "hot-restart", status=1)


def test_doctor_says_what_to_fix(tmp_path):
    bare = {"FLUTTER_ROOT": "", "PATH": str(tmp_path), "FVM_CACHE_PATH": str(tmp_path)}
    assert "set FLUTTER_ROOT" in marionette("doctor", cwd=tmp_path, env=bare, status=1)


def test_registered_names(stage, tmp_path):
    def run(*args, **options):
        return marionette(*args, env={"MARIONETTE_HOME": str(tmp_path)}, **options)

    stage.show("counter")
    run("register", "shop", stage.uri)
    run("register", "old", stage.uri.replace("=/ws", "x=/ws"))
    run("-i", "shop", "tap", "--text", "Add")
    assert stage.events == ["add"]
    listed = run("list")
    assert "(stale)" in listed
    assert urlsplit(stage.uri).path.strip("/ws") not in listed
    assert run("unregister", "--stale") == "Unregistered old.\n"
    assert json.loads((tmp_path / "state/instances.json").read_text()) == {
        "version": 1,
        "instances": {"shop": {"uri": stage.uri}},
    }
    run("unregister", "--all")
    assert "No instance is named shop" in run("-i", "shop", "get-logs", status=2)


def test_the_guide_completion_and_reference_follow_the_declarations():
    guide = marionette("help-ai")
    assert guide.startswith("---\nname: marionette\n")
    assert all(f"`{name.replace('_', '-')}" in guide for name in catalog.ALL)
    words = {"_MARIONETTE_COMPLETE": "bash_complete", "COMP_WORDS": "marionette pinch-zoom --st", "COMP_CWORD": "2"}
    assert marionette(env=words) == "plain,--start-distance\n"
    assert "_MARIONETTE_COMPLETE" in marionette("completion", "zsh")
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert page == guides.reference(group), "Run scripts/reference."
    about_diff = page.partition("### diff\n")[2].partition("\n#")[0]
    assert ("| `ref` | by position |" in about_diff, "Takes a target" in about_diff, "FLOW...] TARGET" in guide) == (
        True,
        False,
        False,
    )


def frames_of(path):
    with av.open(str(path)) as film:
        return [(frame.time, frame.to_image()) for frame in film.decode(video=0)]


def test_a_video_runs_in_real_time(stage, run, tmp_path):
    stage.show("restless")
    run("record-video", "-o", "film.webm", "-d", 2)
    frames = frames_of(tmp_path / "film.webm")
    assert frames[-1][0] == pytest.approx(2, abs=0.1)
    assert frames[0][1].size == (800, 600)
    assert frames[0][1].tobytes() != frames[1][1].tobytes()


def test_ctrl_c_leaves_a_playable_video(stage, tmp_path):
    stage.show("spinner")
    command = [BIN / "marionette", "record-video", "-o", tmp_path / "film.mp4"]
    with subprocess.Popen(command, env=os.environ | {"MARIONETTE_URI": stage.uri}, stderr=subprocess.PIPE) as recorder:
        assert b"Recording" in recorder.stderr.readline()
        time.sleep(1)
        recorder.send_signal(signal.SIGINT)
    assert recorder.returncode == 0
    assert len(frames_of(tmp_path / "film.mp4")) > 1
