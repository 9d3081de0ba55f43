"""Compiles our Dart package, with the app's own SDK, to kernel files that hold none of Flutter."""

import contextlib
import hashlib
import json
import tempfile
from pathlib import Path

from marionette_mcp import caller, files
from marionette_mcp.debug import swallowing
from marionette_mcp.errors import MarionetteError
from marionette_mcp.flutter import dart_package, processes
from marionette_mcp.flutter.sdk import Sdk, packages_of
from marionette_mcp.text import cut

# Not `marionette_flutter`, which the app may hold already.
PACKAGE = "marionette_attached"
INSTALLER = f"package:{PACKAGE}/phone/attach.dart"


async def our_code(sdk: Sdk, project: Path) -> bytes:
    sources = [text.encode() for text in dart_package.sources("phone/attach.dart").values()]
    cached = _cache_file(sdk, *sources)
    if (kernel := _cached(cached)) is None:
        await caller.progress("Compiling Marionette's in-app code for this Flutter SDK (once, about 10 s)")
        packages = packages_of(project)
        if "flutter" not in packages:
            raise MarionetteError(f"{project} has no resolved packages. Run `flutter pub get` there")
        packages.pop("marionette_flutter", None)  # It may be this very folder, which the compiler would refuse.
        ours = dart_package.as_package(PACKAGE, dart_package.ROOT)
        with tempfile.TemporaryDirectory() as scratch:
            # Flutter is compiled first, so that the second result leaves it out.
            stub = Path(scratch, "stub.dart")
            stub.write_text("import 'package:flutter/widgets.dart';\nvoid main() {}\n")
            kernel = await _second_result(sdk, Path(scratch), [*packages.values(), ours], stub.as_uri(), INSTALLER)
        _keep(cached, kernel)
    return kernel


async def compiler_starter(sdk: Sdk) -> Path:
    """Our compiler, as the file that `flutter run` starts in place of the SDK's. As source it would take a second."""
    sources = dart_package.sources("compiler/main.dart")
    cached = _cache_file(sdk, *(text.encode() for text in sources.values()))
    if _cached(cached) is None:
        with tempfile.TemporaryDirectory() as scratch:
            # Away from any pubspec, for which `dart` would want to get packages.
            dart_package.copy(sources, Path(scratch, "lib"), "launch")
            command: list[str | Path] = [sdk.dart, "compile", "kernel", "lib/compiler/main.dart", "-o", "out.dill"]
            async with processes.running(command, 120, Path(scratch)) as dart:
                said = (await dart.communicate())[0].decode(errors="replace")
            if dart.returncode:
                raise MarionetteError(f"our compiler does not compile with {sdk.root}: {cut(said, 600)}")
            files.write(cached, Path(scratch, "out.dill").read_bytes())
    return cached


async def root_keeper(sdk: Sdk, entry: str) -> bytes:
    """A kernel file with no code that names the app's `main`.

    The VM takes its root library from the first file of a reload. Without this in front of ours, the debugger would
    evaluate in the wrong library, or the app's next hot reload would fail.
    """
    # Only the name matters, and that may be of a file anywhere. So a stub is compiled under one that is as long.
    package = "m" * max(1, len(entry.encode()) - len("package:/m.dart"))
    name, cached = f"package:{package}/m.dart", _cache_file(sdk, package.encode())
    if (kernel := _cached(cached)) is None:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "lib").mkdir()
            Path(scratch, "lib/m.dart").write_text("void main() {}\n")
            kernel = await _second_result(
                sdk, Path(scratch), [dart_package.as_package(package, Path(scratch))], name, name
            )
        _keep(cached, kernel)
    return kernel.replace(name.encode(), entry.encode())


def _cached(file: Path) -> bytes | None:
    """None if the file is missing or cut short. A kernel file ends in its own length."""
    with contextlib.suppress(OSError):
        kernel = file.read_bytes()
        return kernel if kernel and int.from_bytes(kernel[-4:], "big") == len(kernel) else None
    return None


def _keep(file: Path, kernel: bytes) -> None:
    with swallowing(MarionetteError):  # It will be compiled again.
        files.write(file, kernel)


def _cache_file(sdk: Sdk, *parts: bytes) -> Path:
    stamps = [sdk.platform / "platform_strong.dill", sdk.root / "bin/cache/flutter.version.json"]
    identity = [str(sdk.root), sdk.dart_version, *(file.stat().st_mtime for file in stamps if file.exists())]
    digest = hashlib.sha256(b"\0".join([repr(identity).encode(), *parts])).hexdigest()
    return files.own_folder("cache") / f"{digest[:24]}.dill"


async def _second_result(sdk: Sdk, scratch: Path, packages: list[dict[str, str]], first: str, second: str) -> bytes:
    """What the incremental compiler adds for `second` once it has compiled `first`."""
    config, output = scratch / "package_config.json", scratch / "out.dill"
    config.write_text(json.dumps({"configVersion": 2, "packages": packages}))
    command = [
        *sdk.compiler,
        *("--sdk-root", f"{sdk.platform}/", "--incremental", "--target=flutter", "--no-link-platform"),
        *("--output-dill", output, "--packages", config, "--verbosity=error"),
        *("-Ddart.vm.profile=false", "-Ddart.vm.product=false", "--enable-asserts", "--track-widget-creation"),
    ]
    async with processes.running(command, timeout=180) as compiler:  # type: ignore[arg-type]
        assert compiler.stdin and compiler.stdout
        for request in (f"compile {first}\n", f"accept\nrecompile {second} end\nend\n"):
            compiler.stdin.write(request.encode())
            key, said = "", []
            while line := (await compiler.stdout.readline()).decode(errors="replace").rstrip("\r\n") or "\n":
                if line.startswith("result "):
                    key = line.removeprefix("result ")
                elif (key and line.startswith(f"{key} ")) or compiler.stdout.at_eof():
                    break
                elif line != key and not line.startswith(("+", "-")):
                    said.append(line)
            if not line.endswith(" 0"):
                raise MarionetteError(f"our code does not compile with {sdk.root}: {cut(' '.join(said), 600)}")
        return Path(f"{output}.incremental.dill").read_bytes()
