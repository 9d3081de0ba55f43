import argparse
import asyncio
import json
import os
import sys
from pathlib import Path

from . import SDK, pub
from .run import Runner
from .test import run_tests

TESTER = {
    "name": "Flutter test device",
    "id": "flutter-tester",
    "isSupported": True,
    "targetPlatform": "flutter-tester",
    "emulator": False,
    "sdk": "Flutter",
    "capabilities": {"hotReload": True, "hotRestart": True, "screenshot": False, "startPaused": True},
}


def main() -> int:
    parser = argparse.ArgumentParser("flutter")
    parser.add_argument("--version", action="store_true")
    parser.add_argument("--machine", action="store_true")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("pub").add_argument("action", choices=["get"])
    commands.add_parser("test").add_argument("paths", nargs="*", type=Path, default=[Path("test")])
    devices = commands.add_parser("devices")
    devices.add_argument("--machine", action="store_true")
    devices.add_argument("--show-test-device", action="store_true")
    run = commands.add_parser("run")
    run.add_argument("-d", "--device-id")
    run.add_argument("-t", "--target", default="lib/main.dart")
    run.add_argument("--flavor")
    if not os.environ.get("TESTKIT_NO_STARTER"):  # As a tool that has dropped the option.
        run.add_argument("--frontend-server-starter-path")
    run.add_argument("--dart-define", action="append", default=[])
    run.add_argument("--dart-define-from-file", action="append", default=[], type=Path)
    run.add_argument("--vmservice-out-file", type=Path)
    for flag in ("--machine", "--print-dtd", "--start-paused", "--profile", "--no-dds"):
        run.add_argument(flag, action="store_true")
    options = parser.parse_args()

    if options.version:
        about = json.loads((SDK / "bin/cache/flutter.version.json").read_text()) | {"flutterRoot": str(SDK)}
        print(json.dumps(about, indent=2) if options.machine else f"Flutter {about['frameworkVersion']}")
        return 0
    if options.command == "devices":
        shown = [TESTER] if options.show_test_device else []  # The real tool hides it too.
        print(json.dumps(shown, indent=2) if options.machine else f"Found {len(shown)} connected devices.")
        return 0
    if options.command is None:
        parser.error("name a command")
    if not Path("pubspec.yaml").exists():
        sys.exit("Error: No pubspec.yaml file found.")
    packages = pub.get()
    if options.command == "test":
        return asyncio.run(run_tests(options.paths, packages))
    if options.command == "run":
        return asyncio.run(Runner(options, packages).run())
    print("Got dependencies!")
    return 0


sys.exit(main())
