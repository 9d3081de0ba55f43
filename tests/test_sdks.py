"""Finding the SDK, however it was installed."""

import json
import os

import platformdirs
import pytest

from marionette_mcp.errors import Unsupported
from marionette_mcp.flutter import sdk
from tests.support.apps import flutter_root


@pytest.fixture
def project(tmp_path, monkeypatch):
    flutter_root()
    monkeypatch.delenv("FLUTTER_ROOT")
    for name in ("PATH", "FVM_CACHE_PATH", "PURO_ROOT"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("FVM_HOME", raising=False)
    return tmp_path


def lay_out(root, dart):
    for folder in ("packages/flutter", "bin/cache/dart-sdk"):
        (root / folder).mkdir(parents=True)
    sdk.Sdk(root).flutter.touch()
    (root / "bin/cache/dart-sdk/version").write_text(dart)
    return sdk.Sdk(root.resolve())


def test_a_shim_on_the_path_is_asked(project):
    shim = project / "PATH" / sdk.Sdk(project).flutter.name
    shim.parent.mkdir()
    real = sdk.Sdk(flutter_root()).flutter
    shim.write_text(f'@"{real}" %*' if os.name == "nt" else f'#!/bin/sh\necho Welcome\nexec "{real}" "$@"\n')
    shim.chmod(0o755)
    assert sdk.find(project).root == flutter_root().resolve()


@pytest.mark.parametrize(
    ("pin", "text", "folder"),
    [
        (".fvmrc", '{"flutter": "3.27.4"}', "FVM_CACHE_PATH/versions/3.27.4"),
        (".puro.json", '{"env": "old"}', "PURO_ROOT/envs/old/flutter"),
        (".fvmrc", '{"flutter": "3.27.4", "cachePath": "sdks"}', "sdks/versions/3.27.4"),
    ],
)
def test_a_projects_pin_comes_before_the_environment(project, monkeypatch, pin, text, folder):
    monkeypatch.setenv("FLUTTER_ROOT", str(flutter_root()))
    (project / pin).write_text(text)
    assert sdk.require_supported(lay_out(project / folder, "3.6.2")) == sdk.find(project)


def test_fvms_global_cache_path_is_used(project, monkeypatch):
    monkeypatch.delenv("FVM_CACHE_PATH")
    monkeypatch.setattr(platformdirs, "user_config_path", lambda name, **_: project / "settings" / name)
    (project / "settings/fvm").mkdir(parents=True)
    (project / "settings/fvm/.fvmrc").write_text(json.dumps({"cachePath": str(project / "disk")}))
    assert lay_out(project / "disk/default", "3.9.0") == sdk.find(project)
    (project / ".fvmrc").write_text('{"flutter": "3.27.4"}')
    assert lay_out(project / "disk/versions/3.27.4", "3.6.2") == sdk.find(project)


def test_an_older_flutter_is_refused(project):
    old = lay_out(project / "old", "3.5.4")
    with pytest.raises(Unsupported, match=r"Flutter 3\.27 or later"):
        sdk.matching("3.5.4 (stable)", project, old.root)
