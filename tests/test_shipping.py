"""The product as users install it, away from this checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import copy_project

ERRANDS = ROOT / "tests/apps/errands"


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def from_wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def from_git(folder):
    """A repository of the files as they are now, committed or not."""
    listed = subprocess.check_output(["git", "ls-files", "-coz", "--exclude-standard"], cwd=ROOT, text=True)
    for name in (name for name in listed.split("\0") if (ROOT / name).is_file()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for args in (["init"], ["add", "."], [*who, "commit", "-m", "Snapshot"]):
        run("git", *args, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.full
@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_the_main_job_works_when_installed(source, own_stage, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv/bin"
    run(scripts / "python", "-m", "pip", "install", source(tmp_path / "source"))
    shutil.rmtree(tmp_path / "source")
    fresh = {"MARIONETTE_HOME": str(tmp_path / "home")}
    with Agent(command=scripts / "marionette_mcp", cwd=own_stage.project, env=fresh) as agent:
        assert "Count 0" in agent.connect()
        assert "Count 1" in agent.tap(text="Add")
        assert agent.take_screenshots(refs=True).images
        agent.hot_reload()
        agent.save_flow(path="flow.yaml")
        agent.disconnect()
        assert "without the seam" not in agent.launch(project=str(copy_project(ERRANDS, tmp_path / "errands")))
        assert "Visits 1 1 1 1" in agent.tap(text="Visit")
    assert own_stage.events == ["add"]
    run(scripts / "marionette", "export", "flow.yaml", cwd=own_stage.project)
