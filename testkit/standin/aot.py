"""A profile build: the app compiled ahead of time."""

import re
import subprocess
from pathlib import Path

from . import DART, ENGINE, PACKAGE_CONFIG


def build(entry: str, defines: list[str]) -> Path | None:
    folder = Path("build/aot", re.sub(r"\W", "_", entry)).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    kernel, library = folder / "app.dill", folder / "libapp.so"
    compiler = [DART / "dartaotruntime", DART / "snapshots/frontend_server_aot.dart.snapshot"]
    flags = ["--target=flutter", "--aot", "--tfa", "-Ddart.vm.profile=true", "-Ddart.vm.product=false"]
    paths = [f"--sdk-root={ENGINE}/common/flutter_patched_sdk/", f"--packages={PACKAGE_CONFIG.resolve()}"]
    commands: list[list[str | Path]] = [
        [*compiler, *flags, *paths, *(f"-D{define}" for define in defines), f"--output-dill={kernel}", entry],
        [ENGINE / "linux-x64-profile/gen_snapshot", "--snapshot_kind=app-aot-elf", f"--elf={library}", kernel],
    ]
    built = all(subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0 for command in commands)
    return library if built else None
