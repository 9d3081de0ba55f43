"""Starts `flutter run` with as much of ours as will compile. Nothing of ours may be why an app fails to start."""

from dataclasses import dataclass, field
from pathlib import Path

from marionette_mcp.device.base import Started
from marionette_mcp.device.headless import DEVICE_ID
from marionette_mcp.errors import MarionetteError, Unsupported
from marionette_mcp.facts import Note
from marionette_mcp.flutter import kernel, sdk
from marionette_mcp.flutter.plugins import Plugins
from marionette_mcp.flutter.project import pubspec_of
from marionette_mcp.flutter.runner import DidNotStart, FlutterRun, TooSlow, resolve_packages
from marionette_mcp.phone import entry, states
from marionette_mcp.phone.changes import Afresh, Change, locks_seal
from marionette_mcp.phone.folder import PhoneFolder
from marionette_mcp.phone.launch import Launch
from marionette_mcp.phone.native_clients import way_past_seal
from marionette_mcp.text import cut

_BROWSERS = ("chrome", "edge", "web-server")


@dataclass
class Builder:
    root: Path
    device: str
    target: Path
    options: list[str]
    timeout: float
    _losses: list[Note] = field(default_factory=list)

    async def start(self, before: list[Change], state: Path | None) -> Started:
        is_headless = self.device == DEVICE_ID
        if state and not is_headless:
            raise Unsupported("Only a headless app can start from a state. A device has its own storage.")
        if any(change.link for change in before) and not is_headless:
            raise Unsupported("Only a headless app can be started from a link. On a device, use open_link.")
        if self.device not in _BROWSERS:
            await resolve_packages(self.root, self.timeout)
            if locks_seal(before) and (way := way_past_seal(self.root)):
                raise Unsupported(f"The app was not started: {way} explore needs no seal with allow_writes.")
            folder = PhoneFolder(self.root) if is_headless else None
            launch = Launch(self.root, folder, Afresh(before), losses=self._losses)
            launch.has_flavor = any(option.startswith("--flavor") for option in self.options)
            try:
                if folder and state:
                    states.unpack(state, pubspec_of(self.root)["name"], folder.path / "state")
                    launch.afresh = Afresh(before, state=str(folder.path / "state"))
                if run := await self._through_our_entry(launch):
                    return Started(run, launch)
            except BaseException:
                launch.close()
                raise
            launch.close()
        if state or not all(change.is_dispensable for change in before):
            why = (
                f"our code does not compile: {self._losses[0].message}" if self._losses else "a web app has no dart:io"
            )
            raise Unsupported(f"Nothing can be in force before main, because {why}")
        paused = ["--start-paused"] if is_headless else []
        run = await FlutterRun.start(self.root, [*self.options, *paused, f"--target={self.target}"], self.timeout)
        return Started(run, None, tuple(self._losses))

    async def _through_our_entry(self, launch: Launch) -> FlutterRun | None:
        """It leaves out an adapter that does not compile, then the seam, and gives None if that is not enough."""
        folder, package = launch.folder, pubspec_of(self.root)["name"]
        adapters = entry.adapters_for(self.root) if folder else []
        plugins = Plugins(self.root)
        classes = entry.unknown_among(plugins.dart_classes()) if folder else []
        seam = await self._seam_options(folder, plugins) if folder else []
        while True:
            ours = entry.write(self.root, package, self.target, adapters, classes, has_seam=bool(seam))
            options = [*self.options, *seam, f"--target={ours.relative_to(self.root)}"]
            try:
                run = await FlutterRun.start(self.root, options, self.timeout, folder.environment if folder else None)
                launch.adapters = tuple(adapters)
                return run
            except DidNotStart as failure:
                errors = [error for error in failure.compile_errors if not error.startswith("…")]
                if unfit := entry.plugins_named_in(errors, classes, self.root):
                    self._losses += [Note(kind="unregistered", name=name) for name in sorted(unfit)]
                    classes = [it for it in classes if it.plugin not in unfit]
                    continue
                is_apps = not all(entry.is_ours(error, self.root) for error in errors)
                if is_apps or isinstance(failure, TooSlow) or not (errors or seam):
                    raise
                if broken := entry.adapters_named_in(errors).intersection(adapters):
                    self._losses += [Note(kind="adapter_failed", name=name) for name in sorted(broken)]
                    adapters = [name for name in adapters if name not in broken]
                elif seam:
                    why = errors[0] if errors else cut(str(failure).splitlines()[-1], 300)
                    self._losses.append(Note(kind="no_seam", message=why))
                    seam = []
                else:
                    self._losses[:] = [Note(kind="no_phone", message=errors[0])]
                    return None

    async def _seam_options(self, folder: PhoneFolder, plugins: Plugins) -> list[str]:
        flutter = sdk.require_supported(await sdk.found(self.root))
        folder.instruct_compiler(flutter, plugins)
        try:
            return [f"--frontend-server-starter-path={await kernel.compiler_starter(flutter)}"]
        except MarionetteError as error:
            self._losses.append(Note(kind="no_seam", message=str(error)))
            return []
