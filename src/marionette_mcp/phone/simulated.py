"""Which of an app's packages a reply may call simulated."""

import re
from collections.abc import Collection
from pathlib import Path

from marionette_mcp.flutter.project import path_of, pubspec_of
from marionette_mcp.flutter.sdk import packages_of

# Some earlier major versions of these speak to the platform in ways that we do not answer.
OLDEST_MAJORS = {"firebase_core": 3, "firebase_auth": 5, "cloud_firestore": 5}


def simulated_packages(root: Path, offered: Collection[str], lost_adapters: Collection[str]) -> list[str]:
    """`offered` names our plugins and adapters. An adapter such as `file_picker_10` is for one version of a package."""
    packages = packages_of(root)
    lost = {re.sub(r"_\d+$", "", name) for name in lost_adapters}
    names = (packages.keys() & set(offered)) - lost
    return sorted(name for name in names if not _is_too_old(name, path_of(packages[name]["rootUri"])))


def _is_too_old(name: str, folder: Path | None) -> bool:
    if name not in OLDEST_MAJORS or folder is None:
        return False
    major = re.match(r"\d+", str(pubspec_of(folder).get("version", "")))
    return major is not None and int(major[0]) < OLDEST_MAJORS[name]
