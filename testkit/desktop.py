"""Builds what the stand-in `flutter run -d linux` needs: Debian's GTK embedder, and a program that opens a window.

Debian has the embedder for profile and release builds only, so there is no debug build in a window.
"""

import shlex
import shutil
import subprocess
from pathlib import Path

from testkit import debian, sdk

PACKAGES = ["libflutter-linux-gtk-profile", "libgl1-mesa-dri", "libegl-mesa0", "libegl1", "libgles2", "libgl1"]
HOME = sdk.HOME / "desktop"


def runner() -> Path:
    """A program that takes an asset folder and a compiled app."""
    debian.need("xvfb", "xdotool", "gcc")
    script = HOME / "run"
    if script.exists():
        return script
    debian.say(f"Unpacking Debian's GTK embedder in {HOME} (once, about half a minute, 700 MB)...")
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir(parents=True)
    root, window = HOME / "debian", HOME / "window"
    debian.extract(PACKAGES, root)
    subprocess.run(["gcc", "-std=gnu11", "-o", window, Path(__file__).with_name("window.c"), "-ldl"], check=True)
    debian.relink(window, root)
    debian.relink(sdk.HOME / "flutter/bin/cache/artifacts/engine/linux-x64-profile/gen_snapshot", sdk.HOME / "debian")
    settings = {
        "LD_LIBRARY_PATH": f"{root}/usr/lib/flutter-engine/linux-x64-profile:{root}/usr/lib/{debian.TRIPLET}",
        "LIBGL_DRIVERS_PATH": root / "usr/lib" / debian.TRIPLET / "dri",
        "__EGL_VENDOR_LIBRARY_DIRS": root / "usr/share/glvnd/egl_vendor.d",
        "NO_AT_BRIDGE": 1,
        "GDK_BACKEND": "x11",
    }
    command = shlex.join(["env", *(f"{name}={value}" for name, value in settings.items()), str(window)])
    script.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    script.chmod(0o755)
    return script
