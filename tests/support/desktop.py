"""Apps in a real GTK window, on a screen of their own."""

import contextlib
import os
import subprocess

from testkit import desktop
from tests.support.agent import eventually
from tests.support.stage import Stage


@contextlib.contextmanager
def screen():
    """Yields the environment in which `flutter run -d linux` opens a window."""
    runner = desktop.runner()
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {"DISPLAY": f":{server.stdout.readline().strip()}", "TESTKIT_DESKTOP_RUNNER": str(runner)}
        finally:
            server.terminate()


def xdotool(env, *args):
    """The window's real keyboard and mouse."""
    window = ["search", "--sync", "--name", "Flutter under test"]
    subprocess.run(["xdotool", *window, *args], env=os.environ | env, check=True, timeout=20)


class WindowStage(Stage):
    def __init__(self, env):
        super().__init__("lib/main_binding.dart", "--profile", device="linux", env=env)
        self.env = env
        xdotool(env, "windowfocus", "--sync", "mousemove", "1200", "1000")

    def type_as_a_person(self, so_far, key):
        before = self.events
        subprocess.run(["xdotool", "type", key], env=os.environ | self.env, check=True, timeout=20)
        eventually(lambda: self.events != before)


@contextlib.contextmanager
def stage():
    with screen() as env, WindowStage(env) as running:
        yield running
