"""Unpacks Debian sid's packages into a folder and makes their programs run in place."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

TRIPLET = f"{platform.machine()}-linux-gnu"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def need(*programs: str) -> None:
    """Installs the programs that are missing, from packages of the same names."""
    missing = [name for name in programs if not (shutil.which(name) or shutil.which(name.capitalize()))]
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit("No Flutter SDK found. Install Flutter and put it on PATH, or set FLUTTER_ROOT.")
    say(f"Installing {', '.join(missing)}...")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    for command in (["update"], ["install", "-y", *missing]):
        subprocess.run([*sudo, "apt-get", "-qq", *command], check=True, stdout=subprocess.DEVNULL)


def extract(packages: Iterable[str], root: Path) -> None:
    need("mmdebstrap", "patchelf")
    # mmdebstrap ignores this machine's apt settings, and a snapshot mirror needs its date checks.
    settings = subprocess.run(["apt-config", "dump"], check=True, capture_output=True, text=True).stdout
    checks = [f"--aptopt={line}" for line in settings.splitlines() if line.startswith("Acquire::Check-")]
    command = ["mmdebstrap", "--variant=extract", *checks, f"--include={','.join(packages)}", "sid", str(root)]
    subprocess.run(command, check=True, stdout=sys.stderr)


def relink(program: Path, root: Path) -> None:
    """Points a program at sid's C library, which is newer than the machine's."""
    libraries = root / "usr/lib" / TRIPLET
    loader = next(libraries.glob("ld-linux*.so.*"))
    subprocess.run(["patchelf", "--set-interpreter", loader, program], check=True)
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", libraries, program], check=True)
