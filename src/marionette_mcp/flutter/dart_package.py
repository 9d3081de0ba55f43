"""The sources of our Dart package, which the wheel carries."""

from pathlib import Path

_HERE = Path(__file__).resolve()
_IN_WHEEL = _HERE.parents[1] / "dart"

ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else _HERE.parents[3] / "packages/marionette_flutter"
LANGUAGE_VERSION = "3.7"


def files() -> list[Path]:
    return [ROOT / "pubspec.yaml", *sorted((ROOT / "lib").rglob("*.dart"))]
