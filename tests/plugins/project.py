"""The app of checks, put together for the packages that a folder holds."""

import functools
import re
import shutil
from pathlib import Path

import yaml

APP = Path(__file__).parent / "app"


@functools.cache
def packages_in(folder):
    """By its name, each package's folder and version."""
    found = {}
    for pubspec in sorted(Path(folder).glob("*/pubspec.yaml")):
        spec = yaml.safe_load(pubspec.read_bytes())
        assert spec["name"] not in found, f"{folder} has two versions of {spec['name']}."
        found[spec["name"]] = pubspec.parent.resolve(), str(spec.get("version", "0.0.0"))
    return found


def major(version):
    return int(version.partition(".")[0])


def imports_of(file):
    return set(re.findall(r"^import 'package:(\w+)/", file.read_text(), re.MULTILINE)) - {"flutter"}


@functools.cache
def check_files(folder):
    """Those whose packages are there. `NAME.8-10.dart` is for the major versions 8 to 10 of NAME."""
    packages, files = packages_in(folder), {}
    for file in sorted((APP / "checks").glob("*.dart")):
        name, _, majors = file.stem.partition(".")
        first, _, last = majors.partition("-")
        if imports_of(file) <= packages.keys() and int(first or 0) <= major(packages[name][1]) <= int(last or 999):
            files[name] = file
    return files


def write(project, folder):
    packages, files = packages_in(folder), check_files(folder)
    shutil.copytree(APP, project / "lib", ignore=shutil.ignore_patterns("checks"), dirs_exist_ok=True)
    (project / "lib/checks").mkdir(exist_ok=True)
    for name, file in files.items():
        shutil.copy(file, project / f"lib/checks/{name}.dart")
    imports = "".join(f"import 'checks/{name}.dart' as {name};\n" for name in files)
    checks = ", ".join(f"'{name}': {name}.checks" for name in files)
    (project / "lib/all_checks.dart").write_text(f"{imports}final allChecks = {{{checks}}};\n")
    majors = {name: major(packages[name][1]) for name in files}
    facts = f"const majors = {majors};\nconst dateInterpretation = null;\n"
    if majors.get("flutter_local_notifications", 19) < 19:  # It needs an enum that later versions lack.
        facts = "import 'package:flutter_local_notifications/flutter_local_notifications.dart';\n" + facts.replace(
            "null", "UILocalNotificationDateInterpretation.absoluteTime"
        )
    (project / "lib/majors.dart").write_text(facts)
    used = sorted({package for file in files.values() for package in imports_of(file)})
    pubspec = {
        "name": "checks",
        "version": "1.2.3+4",
        "environment": {"sdk": "^3.6.0"},
        "dependencies": {"flutter": {"sdk": "flutter"}} | dict.fromkeys(used, "any"),
        "dev_dependencies": {"flutter_test": {"sdk": "flutter"}},
        "dependency_overrides": {name: {"path": str(path)} for name, (path, _) in packages.items()},
        "flutter": {"uses-material-design": True},
    }
    (project / "pubspec.yaml").write_text(yaml.safe_dump(pubspec))
    return project
