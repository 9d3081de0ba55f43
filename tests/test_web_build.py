"""Our Dart package compiles to JavaScript with DDC, the compiler of `flutter run -d chrome`.

Debian has no web engine. So the package is compiled against the declarations of the native `dart:ui`, and of
Flutter's own libraries for the web. The JavaScript is not run.
"""

import json
import subprocess

import pytest

from marionette_mcp.flutter.sdk import Sdk
from tests.support import ROOT
from tests.support.apps import flutter, flutter_root

LIBRARY = "package:marionette_flutter/marionette_flutter.dart"
# The only names of these two libraries that the declarations of `dart:ui` and of Flutter use.
PLACEHOLDERS = {"nativewrappers": "class NativeFieldWrapperClass1 {}", "ui_web": "enum OperatingSystem { unknown }"}


def run(tool, *args, cwd):
    runtime, compiler = Sdk(flutter_root()).compiler
    command = [runtime, compiler.with_name(f"{tool}_aot.dart.snapshot"), *args]
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)


def declare(output, sources, *options, cwd):
    """Writes the declarations of `sources`, without their bodies."""
    flags = ["--target=ddc", "--summary-only", "--packages-file=.dart_tool/package_config.json", f"--output={output}"]
    done = run("kernel_worker", *flags, *options, *(f"--source={source}" for source in sources), cwd=cwd)
    assert done.returncode == 0, done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """An app that depends on our package, with the declarations of the SDK and of Flutter."""
    folder, cache = tmp_path_factory.mktemp("web"), flutter_root() / "bin/cache"
    package = json.dumps(str(ROOT / "packages/marionette_flutter"))
    (folder / "pubspec.yaml").write_text(
        f"name: app\nenvironment: {{sdk: ^3.6.0}}\ndependencies: {{marionette_flutter: {{path: {package}}}}}\n"
    )
    assert flutter("pub", "get", cwd=folder).returncode == 0
    libraries = {"ui": {"uri": (cache / "pkg/sky_engine/lib/ui/ui.dart").as_uri()}}
    for name, source in PLACEHOLDERS.items():
        (folder / f"{name}.dart").write_text(source)
        libraries[name] = {"uri": f"{name}.dart"}
    dart = {"path": (cache / "dart-sdk/lib/libraries.json").as_uri(), "target": "dartdevc"}
    (folder / "libraries.json").write_text(json.dumps({"dartdevc": {"include": [dart], "libraries": libraries}}))
    options = ["--libraries-file=libraries.json", "--include-unsupported-platform-library-stubs"]
    declare("sdk.dill", ["dart:core", "dart:ui", "dart:ui_web"], *options, cwd=folder)
    declare("flutter.dill", ["package:flutter/widgets.dart"], "--dart-sdk-summary=sdk.dill", cwd=folder)
    return folder


def compile_for_web(source, project):
    inputs = ["--dart-sdk-summary=sdk.dill", "--summary=flutter.dill", "--packages=.dart_tool/package_config.json"]
    return run("dartdevc", *inputs, "--no-summarize", "--out=out.js", source, cwd=project)


def test_the_package_compiles_for_the_web(project):
    done = compile_for_web(LIBRARY, project)
    assert done.returncode == 0, done.stdout
    assert "ext.marionette" in (project / "out.js").read_text("utf-8")


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("int big() => 0x7fffffffffffffff;", "can't be represented exactly in JavaScript"),
        ("import 'dart:ffi';", "'dart:ffi' is not available"),
    ],
)
def test_code_that_only_the_vm_takes_does_not_compile(project, fault, complaint):
    (project / "fault.dart").write_text(f"import '{LIBRARY}';\n{fault}")
    done = compile_for_web("fault.dart", project)
    assert done.returncode != 0
    assert complaint in done.stdout
