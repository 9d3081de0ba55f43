"""The resident `frontend_server`, driven as the real tool drives it."""

import asyncio
import os
import shutil
import sys
from asyncio.subprocess import PIPE
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote, urlparse

from . import DART, ENGINE, PACKAGE_CONFIG

# The framework alone, compiled. It spares each new project of a test run ten seconds.
SEED = os.environ.get("TESTKIT_SEED")


class Compiler:
    def __init__(self, process: asyncio.subprocess.Process, scratch: TemporaryDirectory[str], cache: Path) -> None:
        self.process = process
        self._scratch = scratch
        self._cache = cache
        self._lock = asyncio.Lock()
        self._seen: dict[str, int] = {}
        self._started = False

    @classmethod
    async def start(cls, cache: Path, defines: list[str], *flags: str, starter: str | None = None) -> "Compiler":
        """Each run has an output of its own, and starts from the `cache` that the last one left.

        A `starter` is a Dart program to run in place of the compiler.
        """
        cache.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=cache.parent)
        output = Path(scratch.name, "app.dill")
        # Flutter's own constants depend on these.
        is_usual = not flags and not any(define.startswith("FLUTTER") for define in defines)
        start = Path(SEED) if SEED and is_usual and not cache.exists() else cache
        program = [DART / "dartaotruntime", DART / "snapshots/frontend_server_aot.dart.snapshot"]
        if starter:
            program = [DART / "dart", Path(starter)]
        process = await asyncio.create_subprocess_exec(
            *program,
            *("--sdk-root", f"{ENGINE}/common/flutter_patched_sdk/", "--incremental", "--target=flutter"),
            *("--experimental-emit-debug-metadata", *(f"-D{define}" for define in defines)),
            *("--output-dill", output, "--packages", PACKAGE_CONFIG.resolve()),
            *("-Ddart.vm.profile=false", "-Ddart.vm.product=false", "--enable-asserts", "--track-widget-creation"),
            *("--initialize-from-dill", start, "--verbosity=error"),
            *flags,
            stdin=PIPE,
            stdout=PIPE,
        )
        return cls(process, scratch, cache)

    async def compile(self, entry: str, *, whole: bool = False) -> Path | None:
        """Compiles what changed, or everything. Diagnostics go to stderr, and a failure gives None."""
        async with self._lock:
            changed = [uri for uri, stamp in self._seen.items() if _stamp(uri) != stamp]
            before = dict(self._seen)
            self._seen |= {uri: _stamp(uri) for uri in changed}
            if not self._started:
                self._send(f"compile {entry}")
            else:
                self._send(*(["reset"] if whole else []), f"recompile {entry} end", *changed, "end")
            output, diagnostics = await self._result(sources=True)
            print(diagnostics, end="", file=sys.stderr, flush=True)
            if output is None and self._started:
                self._seen = before
                self._send("reject")
                await self._result(sources=False)
            elif output:
                # Google's tool also keeps the file that it asked for, whichever the compiler names.
                if not self._started and (asked := Path(self._scratch.name, "app.dill")).exists():
                    Path(shutil.copy(asked, asked.with_suffix(".copy"))).replace(self._cache)
                self._started = True
                self._send("accept")
                # The VM maps the file that it is given, and the compiler would write its next result over it.
                given = Path(self._scratch.name, "given.dill")
                given.unlink(missing_ok=True)
                return Path(shutil.copy(output, given))
            return None

    def forget(self, before: dict[str, int]) -> None:
        """Counts as changed again what a reload that the VM refused had taken."""
        self._seen |= before

    def stamps(self) -> dict[str, int]:
        return dict(self._seen)

    async def expression(self, request: dict[str, Any]) -> tuple[Path | None, str]:
        lines = ["compile-expression end", request["expression"]]
        for name in ("definitions", "definitionTypes", "typeDefinitions", "typeBounds", "typeDefaults"):
            lines += [*request.get(name, []), "end"]
        lines += [request["libraryUri"], request.get("klass") or "", request.get("method") or ""]
        async with self._lock:
            self._send(*lines, str(request["isStatic"]).lower())
            return await self._result(sources=False)

    def _send(self, *lines: str) -> None:
        assert self.process.stdin
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    async def _result(self, *, sources: bool) -> tuple[Path | None, str]:
        assert self.process.stdout
        key, diagnostics, listing = "", "", False
        while line := (await self.process.stdout.readline()).decode():
            if not key:
                key = line.removeprefix("result ").strip() if line.startswith("result ") else ""
            elif line.strip() == key and sources and not listing:
                listing = True
            elif line.startswith(key):
                path, _, errors = line[len(key) :].strip().rpartition(" ")
                return (Path(path) if errors == "0" else None), diagnostics
            elif not listing:
                diagnostics += line
            elif line.startswith("+file:"):
                self._seen.setdefault(line[1:].strip(), _stamp(line[1:].strip()))
        sys.exit("The Dart compiler exited unexpectedly.")


def _stamp(uri: str) -> int:
    path = Path(unquote(urlparse(uri).path))
    return path.stat().st_mtime_ns if path.exists() else 0
