"""A stand-in for the `flutter` command, with only what the tests need. It runs the real compiler and engine."""

import os
from pathlib import Path

SDK = Path(os.environ.get("FLUTTER_ROOT", ""))
DART = SDK / "bin/cache/dart-sdk/bin"
ENGINE = SDK / "bin/cache/artifacts/engine"
PACKAGE_CONFIG = Path(".dart_tool/package_config.json")
