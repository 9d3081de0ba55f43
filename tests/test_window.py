"""What only a real window shows. Run by scripts/test-desktop."""

import io
import os
import subprocess

from PIL import Image

from tests.support import ROOT, desktop
from tests.support.agent import eventually
from tests.support.apps import RunningApp
from tests.support.release import released_gallery
from tests.support.stage import GALLERY, Stage


def test_a_hidden_window_is_read_and_driven_as_it_is_now(scene, stage, agent):
    scene("counter")
    before = agent.take_screenshots().images[0]
    desktop.xdotool(stage.env, "windowunmap", "--sync")
    try:
        assert "Count 1" in agent.tap(text="Add")
        after = agent.take_screenshots().images[0]
    finally:
        desktop.xdotool(stage.env, "windowmap", "--sync", "windowfocus", "--sync")
    assert Image.open(io.BytesIO(after)).size == (800, 600)
    assert after != before


def test_a_real_mouse_over_the_window_is_left_alone(scene, stage, agent):
    scene("hover")
    desktop.xdotool(stage.env, "mousemove", "--window", "%1", "10", "8")
    try:
        agent.tap(text="Edit")
        assert "Edit" in agent.screen(), "the real mouse still hovers"
    finally:
        desktop.xdotool(stage.env, "mousemove", "1200", "1000")
    assert stage.events == ["Edit"]


def test_the_example_with_an_agent_and_a_person_at_one_keyboard(new_agent):
    agent = new_agent
    with (
        desktop.screen() as env,
        RunningApp(ROOT / "example", "lib/main.dart", "--profile", device="linux", env=env) as app,
    ):
        agent.connect(uri=app.uri)
        desktop.xdotool(env, "windowfocus", "--sync")
        agent.enter_text(text="Email", input="ada@example")
        subprocess.run(["xdotool", "type", ".com"], env=os.environ | env, check=True, timeout=20)
        eventually(lambda: 'value: "ada@example.com"' in agent.screen())
        assert "Screen /shop" in agent.enter_text(text="Password", input="open sesame", submit=True)
        agent.basket_add(product="Jam")
        agent.tap(text="Add", within="Tea")
        assert "Total £5.95" in agent.tap(key="basket")
        assert "Nothing can recompile" in agent.fails("hot_reload")


def test_a_profile_build_with_an_older_copy_of_the_package_is_told_to_update_it(new_agent, tmp_path):
    with desktop.screen() as env:
        options = {"project": released_gallery(tmp_path), "device": "linux", "env": env}
        with Stage("lib/main_binding.dart", "--profile", **options) as stage:
            assert "marionette init" in new_agent.fails("connect", uri=stage.uri)


def test_a_profile_build_without_the_package_gets_the_fix(new_agent):
    with (
        desktop.screen() as env,
        RunningApp(GALLERY, "lib/main_widgets.dart", "--profile", device="linux", env=env) as app,
    ):
        refusal = new_agent.fails("connect", uri=app.uri)
    assert "a profile build cannot take code from outside" in refusal
    assert "marionette init" in refusal
