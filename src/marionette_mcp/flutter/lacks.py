"""What a fresh checkout of a project may lack, as notes that name the step to take."""

import contextlib
import re
from collections.abc import Iterable
from pathlib import Path

from marionette_mcp.facts import Note
from marionette_mcp.flutter.project import pubspec_of

MAX_NAMED = 5
# The compiler's and the VM's own words, which come with no code.
_UNREAD = re.compile(r"Error when reading '([^']+)'|Couldn't resolve the package '(flutter_gen)'")
_NATIVE = re.compile(r"Failed to load dynamic library '([^']+)'|Couldn't resolve native function '[^']*' in '([^']+)'")
_TEMPLATE = re.compile(r"[._-]?(example|sample|template|dist)", re.IGNORECASE)


def in_sources(root: Path, compile_errors: Iterable[str]) -> list[Note]:
    """The files that the compiler did not find, by what makes them."""
    named = (match[1] or match[2] for error in compile_errors if (match := _UNREAD.search(error)))
    return _grouped(root, (root / name for name in named))


def in_assets(root: Path) -> list[Note]:
    """The assets that the pubspec lists and that do not exist."""
    listed: list[str] = []
    with contextlib.suppress(KeyError, TypeError):
        listed = [it["path"] if isinstance(it, dict) else it for it in pubspec_of(root)["flutter"]["assets"]]
    missing = (root / name for name in listed if not name.startswith("packages/") and not (root / name).exists())
    # An image may be there only in its variants for each pixel ratio.
    return _grouped(root, (path for path in missing if not any(path.parent.glob(f"*x/{path.name}"))))


def in_native_code(messages: Iterable[str]) -> list[Note]:
    names = (match[1] or match[2] for message in messages if (match := _NATIVE.search(message)))
    return [Note(kind="native_code", name=name) for name in dict.fromkeys(names)]


def of_flavor(root: Path) -> list[Note]:
    """For a launch with no flavor, of an app that has some and reads which it is."""
    names = flavors(root)
    with contextlib.suppress(KeyError, TypeError):
        if pubspec_of(root)["flutter"]["default-flavor"]:
            return []
    if names and any(re.search(rb"appFlavor|FLUTTER_APP_FLAVOR", it.read_bytes()) for it in root.glob("lib/**/*.dart")):
        return [Note(kind="no_flavor", message=", ".join(names))]
    return []


def flavors(root: Path) -> list[str]:
    """Gradle's or, failing that, Xcode's."""
    for gradle in root.glob("android/app/build.gradle*"):
        text = re.sub(r"(?m)^\s*//.*", "", gradle.read_text("utf-8", "replace"))
        names, depth = [], 1
        for match in re.finditer(r"""(\w+)(?:["']\))?\s*\{|\{|\}""", re.split(r"productFlavors\s*\{|\Z", text)[1]):
            if depth == 1 and match[1]:
                names.append(match[1])
            depth += -1 if match[0] == "}" else 1
            if depth == 0:
                return names
    schemes = root.glob("ios/Runner.xcodeproj/xcshareddata/xcschemes/*.xcscheme")
    return sorted(scheme.stem for scheme in schemes if scheme.stem != "Runner")


def _grouped(root: Path, missing: Iterable[Path]) -> list[Note]:
    pubspec = pubspec_of(root)
    packages = {*(pubspec.get("dependencies") or ()), *(pubspec.get("dev_dependencies") or ())}
    groups: dict[tuple[str, str], list[str]] = {}
    for path in dict.fromkeys(missing):
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
        if command := _generator_of(path, packages):
            step = ("not_generated", command)
        elif template := _template_of(path):
            step = ("not_copied", template.name)
        else:
            step = ("not_there", "")
        groups.setdefault(step, []).append(name)
    return [
        Note(kind=kind, name=how, message=", ".join(names[:MAX_NAMED]) + (" and more" if names[MAX_NAMED:] else ""))
        for (kind, how), names in groups.items()
    ]


def _generator_of(path: Path, packages: set[str]) -> str | None:
    name = path.name
    if name.startswith("firebase_options"):
        return "flutterfire configure"
    if name == "flutter_gen" or "localizations" in name:
        return "flutter gen-l10n"
    if name == "l10n.dart" and "intl_utils" in packages:
        return "dart run intl_utils:generate"
    if name in ("strings.g.dart", "translations.g.dart") and any(it.startswith("slang") for it in packages):
        return "dart run slang"
    if len(path.suffixes) > 1 and path.suffix == ".dart" and "build_runner" in packages:
        return "dart run build_runner build"
    return None


def _template_of(path: Path) -> Path | None:
    """Such as `.env.example` for `.env`, or `secrets_sample.dart` for `secrets.dart`."""
    siblings = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
    return next((it for it in siblings if _TEMPLATE.sub("", it.name) == path.name), None)
