"""Builds the asset folder that the engine reads: fonts, shaders and the pubspec's assets."""

import filecmp
import gzip
import json
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import quote

from . import ENGINE, SDK
from .pub import pubspec


def build(packages: dict[str, Path], folder: Path) -> Path:
    def copy(source: Path, key: str) -> str:
        target = folder / quote(key, safe="/@+,()&=")
        target.parent.mkdir(parents=True, exist_ok=True)
        # Another run of this project may have the file mapped.
        if not target.exists() or not filecmp.cmp(source, target):
            shutil.copy2(source, target)
        return key

    material = SDK / "bin/cache/artifacts/material_fonts"
    icons = copy(material / "MaterialIcons-Regular.otf", "fonts/MaterialIcons-Regular.otf")
    fonts: list[Any] = [{"family": "MaterialIcons", "fonts": [{"asset": icons}]}]
    keys = []
    for position, (name, root) in enumerate(packages.items()):
        prefix = f"packages/{name}/" if position else ""
        section = pubspec(root).get("flutter") or {}
        for asset in section.get("assets") or []:
            path = root / (asset["path"] if isinstance(asset, dict) else asset)
            files = [file for file in (path.iterdir() if path.is_dir() else [path]) if file.is_file()]
            keys += [copy(file, prefix + file.relative_to(root).as_posix()) for file in files]
        for family in section.get("fonts") or []:
            present = [font for font in family["fonts"] if (root / font["asset"]).exists()]
            faces = [font | {"asset": copy(root / font["asset"], prefix + font["asset"])} for font in present]
            fonts.append({"family": prefix + family["family"], "fonts": faces})
    (folder / "NOTICES.Z").write_bytes(gzip.compress(b"flutter\n\nNo licences are collected.", mtime=0))
    (folder / "FontManifest.json").write_text(json.dumps(fonts))
    (folder / "AssetManifest.bin").write_bytes(_encode({key: [{"asset": key}] for key in keys}))

    tools = ENGINE / "linux-x64"
    (folder / "shaders").mkdir(exist_ok=True)
    for shader in (SDK / "packages/flutter/lib/src").glob("*/shaders/*.frag"):
        if not (out := folder / "shaders" / shader.name).exists():
            flags = ["--sksl", "--iplr", "--input-type=frag", f"--include={tools / 'shader_lib'}"]
            paths = [f"--input={shader}", f"--sl={out}", f"--spirv={out}.spirv"]
            subprocess.run([str(tools / "impellerc"), *flags, *paths], check=True)
    return folder.resolve()


def _encode(value: str | list[Any] | dict[str, Any]) -> bytes:
    """Flutter's standard message encoding, for the three types that the manifest holds."""

    def head(tag: int, size: int) -> bytes:
        return bytes([tag, size]) if size < 254 else struct.pack("<BBH", tag, 254, size)

    if isinstance(value, str):
        return head(7, len(value.encode())) + value.encode()
    if isinstance(value, list):
        return head(12, len(value)) + b"".join(map(_encode, value))
    return head(13, len(value)) + b"".join(_encode(key) + _encode(item) for key, item in value.items())
