"""`flutter run`, plain and `--machine`.

It is as unkind as the real tool has been: a failed reload says little, it stays when its input closes, it bundles no
font for text, and DDS gets no name for the app.
"""

import argparse
import asyncio
import base64
import contextlib
import hashlib
import json
import os
import signal
import sys
import threading
from asyncio.subprocess import DEVNULL, PIPE, Process
from pathlib import Path
from typing import Any

from websockets.asyncio.client import connect

from . import DART, ENGINE, PACKAGE_CONFIG, aot, assets, plugins
from .compiler import Compiler
from .rpc import Json, Peer, RpcError

APP_ID = "app"
LISTENING = "The Dart VM service is listening on "
# A program that opens a window. Setting it adds the device `linux`, for profile builds only.
DESKTOP_RUNNER = os.environ.get("TESTKIT_DESKTOP_RUNNER")
# As Gradle and Xcode do, it can take this long over a build in silence; and as `-d web-server` does, name a page.
BUILD_SECONDS = float(os.environ.get("TESTKIT_BUILD_SECONDS", 0))
WEB_URL = os.environ.get("TESTKIT_WEB_URL")


class Runner:
    def __init__(self, options: argparse.Namespace, packages: dict[str, Path]) -> None:
        self.options = options
        self.packages = packages
        self.name = next(iter(packages))
        self.device = "Linux" if options.device_id == "linux" else "Flutter test device"
        target = Path(os.path.relpath(options.target))
        inside = target.parts[0] == "lib"
        self.entry = f"package:{self.name}/{'/'.join(target.parts[1:])}" if inside else target.resolve().as_uri()
        self.children: list[Process] = []
        self.busy = asyncio.Lock()
        self.runnable = asyncio.Event()
        self.done = asyncio.Event()

    async def run(self) -> int:
        if self.options.device_id not in ("flutter-tester", *(["linux"] if DESKTOP_RUNNER else [])):
            wanted = self.options.device_id
            sys.exit(f"No supported devices found with name or id matching '{wanted}'." if wanted else "No devices.")
        if self.options.profile != (self.options.device_id == "linux"):
            sys.exit(f"{'Profile' if self.options.profile else 'Debug'} mode is not supported by {self.device}.")
        if not Path(self.options.target).exists():
            sys.exit(f'Target file "{self.options.target}" not found.')
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self.done.set)
        serving = asyncio.create_task(self.serve())
        serving.add_done_callback(lambda _: self.done.set())
        await self.done.wait()
        for child in self.children:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.wait()
        self.event("app.stop")
        return serving.result() if serving.done() else 0

    async def serve(self) -> int:
        options = self.options
        self.event("daemon.connected", version="0.6.1", pid=os.getpid())
        mode = "profile" if options.profile else "debug"
        start = {"deviceId": options.device_id, "directory": os.getcwd(), "launchMode": "run", "mode": mode}
        self.event("app.start", supportsRestart=True, **start)
        print(f"Launching {options.target} on {self.device} in {mode} mode...", flush=True)
        defines = options.dart_define + ([f"FLUTTER_APP_FLAVOR={options.flavor}"] if options.flavor else [])
        for file in options.dart_define_from_file:
            defines += [f"{name}={value}" for name, value in json.loads(file.read_bytes()).items()]
        self.bundle = assets.build(self.packages, Path("build/flutter_assets"))
        self.event("app.progress", id="0", progressId=None, message="Compiling...", finished=False)
        await asyncio.sleep(BUILD_SECONDS)
        if WEB_URL:
            self.event("app.webLaunchUrl", url=WEB_URL, launched=False)
        kernel = aot.build(self.entry, defines) if options.profile else await self.compile(defines)
        self.event("app.progress", id="0", progressId=None, finished=True)
        if kernel is None:
            print(f"Error launching application on {self.device}.", file=sys.stderr)
            return 1

        engine = await self.start_engine(kernel)
        assert engine.stdout
        while LISTENING not in (line := (await engine.stdout.readline()).decode()):
            if not line:
                return 1
            print(line, end="", flush=True)
        vm_uri = line.split(LISTENING)[1].strip()
        dds: Json = {"ddsUri": vm_uri, "dtd": {"uri": None}} if options.no_dds else await self.start_dds(vm_uri)
        socket_uri = dds["ddsUri"].replace("http", "ws", 1) + "ws"
        await self.register(socket_uri)
        self.announce(dds, socket_uri)
        loop = asyncio.get_running_loop()
        threading.Thread(target=self.read_input, args=[loop], daemon=True).start()
        while chunk := await engine.stdout.read(65536):
            sys.stdout.buffer.write(chunk)
            if not chunk.endswith(b"\n"):
                sys.stdout.buffer.write(await engine.stdout.readline())
            sys.stdout.flush()
        print(f"Lost connection to device. The engine's exit status was {await engine.wait()}.", flush=True)
        return 0

    async def compile(self, defines: list[str]) -> Path | None:
        variant = hashlib.sha1(repr((self.entry, defines)).encode()).hexdigest()[:12]
        cache = Path(f"build/{variant}.cache.dill").resolve()
        registrant, starter = (
            plugins.registrant_flags(self.packages),
            vars(self.options).get("frontend_server_starter_path"),
        )
        self.compiler = await Compiler.start(cache, defines, *registrant, starter=starter)
        self.children.append(self.compiler.process)
        return await self.compiler.compile(self.entry)

    async def start_engine(self, kernel: Path) -> Process:
        if self.options.device_id == "linux":
            command, environment = [str(DESKTOP_RUNNER), str(self.bundle), str(kernel)], dict(os.environ)
        else:
            command = [str(ENGINE / "linux-x64/flutter_tester"), "--run-forever", "--non-interactive"]
            command += ["--enable-checked-mode", f"--packages={PACKAGE_CONFIG}", f"--flutter-assets-dir={self.bundle}"]
            command += [*(["--start-paused"] if self.options.start_paused else []), str(kernel)]
            environment = os.environ | {"FLUTTER_TEST": "true"}
        engine = await asyncio.create_subprocess_exec(
            *command, env=environment, stdin=DEVNULL, stdout=PIPE, limit=2**26
        )
        self.children.append(engine)
        return engine

    async def start_dds(self, vm_uri: str) -> Json:
        dds = await asyncio.create_subprocess_exec(
            *(DART / "dart", "development-service", f"--vm-service-uri={vm_uri}", "--bind-address=127.0.0.1"),
            *("--bind-port=0", "--serve-devtools"),
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=PIPE,
        )
        self.children.append(dds)
        assert dds.stderr
        return dict(json.loads(await dds.stderr.read(65536)))

    async def register(self, socket_uri: str) -> None:
        self.vm = Peer(await connect(socket_uri, max_size=None, proxy=None, ping_interval=None))
        self.vm.on_event = self.on_event
        self.vm.services = {
            "reloadSources": lambda _: self.service(full=False),
            "hotRestart": lambda _: self.service(full=True),
            "compileExpression": self.compile_expression,
        }
        for stream in ("Isolate", "Extension"):
            await self.vm.call("streamListen", streamId=stream)
        for name in [] if self.options.profile else self.vm.services:
            await self.vm.call("registerService", service=name, alias="Flutter Tools")

    def announce(self, dds: Json, socket_uri: str) -> None:
        if self.options.vmservice_out_file:
            self.options.vmservice_out_file.write_text(socket_uri)
        if self.options.machine:
            self.event("app.debugPort", port=int(socket_uri.split(":")[2].split("/")[0]), wsUri=socket_uri)
            self.event("app.devTools", uri=dds.get("devToolsUri"))
            self.event("app.dtd", uri=dds["dtd"]["uri"])
            self.event("app.started")
            return
        print(f"A Dart VM Service on {self.device} is available at: {dds['ddsUri']}")
        if self.options.print_dtd:
            print(f"The Dart Tooling Daemon is available at: {dds['dtd']['uri']}")
        tools = f"{dds['ddsUri']}devtools/?uri={socket_uri}"
        print(f"The Flutter DevTools debugger and profiler on {self.device} is available at: {tools}", flush=True)

    def on_event(self, event: Json) -> None:
        if event["kind"] == "IsolateRunnable":
            self.runnable.set()
        elif event.get("extensionKind") == "Flutter.Error" and not self.options.machine:
            print(event["extensionData"]["renderedErrorText"], flush=True)

    def event(self, name: str, **params: Any) -> None:
        if self.options.machine:
            app = {"appId": APP_ID} if name.startswith("app.") else {}
            print(json.dumps([{"event": name, "params": app | params}]), flush=True)

    def read_input(self, loop: asyncio.AbstractEventLoop) -> None:
        with open(0, "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                asyncio.run_coroutine_threadsafe(self.obey(line.decode().strip()), loop)

    async def obey(self, line: str) -> None:
        if self.options.machine:
            request = json.loads(line)[0]
            result: Any = True
            if request["method"] == "app.restart":
                problem = await self.restart(full=request["params"].get("fullRestart", False))
                result = {"code": 1 if problem else 0, "message": problem}
            print(json.dumps([{"id": request["id"], "result": result}]), flush=True)
            if request["method"] == "app.stop":
                self.done.set()
        elif line in ("r", "R"):
            success = "Restarted application." if line == "R" else "Reloaded libraries."
            print(await self.restart(full=line == "R") or success, flush=True)
        elif line == "q":
            self.done.set()

    async def service(self, *, full: bool) -> Json:
        if await self.restart(full=full):
            raise RpcError(-32000, f"Unable to {'restart' if full else 'reload sources'}: (-32603) ", "#0 (tool stack)")
        return {"type": "Success"}

    async def restart(self, *, full: bool) -> str:
        """Reloads or restarts, and returns what went wrong, if anything."""
        async with self.busy:
            stamps = self.compiler.stamps()
            kernel = await self.compiler.compile(self.entry, whole=full)
            if kernel is None:
                return "DevFS synchronization failed"
            view = (await self.vm.call("_flutter.listViews"))["views"][0]
            isolate = view["isolate"]["id"]
            paused = (await self.vm.call("getIsolate", isolateId=isolate))["pauseEvent"]["kind"].startswith("Pause")
            if full:
                if paused:
                    await self.vm.call("resume", isolateId=isolate)
                for other in (await self.vm.call("getVM"))["isolates"]:
                    if other["id"] != isolate:
                        await self.vm.call("kill", isolateId=other["id"])
                self.runnable.clear()
                files = {"mainScript": kernel.as_uri(), "assetDirectory": str(self.bundle)}
                await self.vm.call("_flutter.runInView", viewId=view["id"], **files)
                await self.runnable.wait()
                return ""
            try:
                report = await self.vm.call("reloadSources", isolateId=isolate, rootLibUri=kernel.as_uri())
            except RpcError as error:
                report = {"success": False, "notices": [{"message": str(error)}]}
            if not report["success"]:
                self.compiler.forget(stamps)
                return "Reload rejected: " + "\n".join(notice["message"] for notice in report.get("notices", []))
            if not paused:
                with contextlib.suppress(RpcError):
                    await self.vm.call("ext.flutter.reassemble", isolateId=isolate)
            return ""

    async def compile_expression(self, request: Json) -> Json:
        kernel, diagnostics = await self.compiler.expression(request)
        if kernel is None:
            raise RpcError(113, "Expression compilation error", diagnostics)
        return {"type": "Success", "kernelBytes": base64.b64encode(kernel.read_bytes()).decode()}
