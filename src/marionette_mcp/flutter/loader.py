"""Loads our Dart package into a running debug app, as a hot reload that only adds libraries."""

import asyncio
import base64
import os

from marionette_mcp.errors import MarionetteError, Unreachable
from marionette_mcp.flutter import kernel, sdk
from marionette_mcp.flutter.project import Project
from marionette_mcp.text import Json, cut
from marionette_mcp.vmservice.client import RpcError, VmClient

ISOLATE_IS_RELOADING = 108


class CannotLoad(MarionetteError):
    """The message is a clause that gives the reason."""


async def load(vm: VmClient, about: Json, isolate: str, extensions: set[str], project: Project) -> None:
    """`about` is the VM's description of itself. Nothing is written into the project."""
    if "ext.flutter.debugPaint" not in extensions:  # Only debug builds register it.
        raise CannotLoad("a profile build cannot take code from outside")
    if project.root is None:
        raise CannotLoad("the app's sources are not on this machine")
    try:
        matched = await asyncio.to_thread(sdk.matching, about.get("version", ""), project.root, project.flutter)
        code = await kernel.root_keeper(matched, project.entry) + await kernel.our_code(matched, project.root)
        await _reload_with(vm, isolate, code)
        await _install(vm, isolate)
    except Unreachable:
        raise
    except MarionetteError as error:
        raise CannotLoad(str(error).rstrip(".")) from error


async def _reload_with(vm: VmClient, isolate: str, code: bytes) -> None:
    # The VM's own file system is also the way onto a phone.
    disk = {"fsName": f"marionette{os.urandom(4).hex()}"}
    folder = (await vm.call("_createDevFS", disk))["uri"]
    try:
        await vm.call("_writeDevFSFile", {**disk, "uri": "m.dill", "fileContents": base64.b64encode(code).decode()}, 60)
        request = {"isolateId": isolate, "rootLibUri": f"{folder.rstrip('/')}/m.dill"}
        for tries_left in range(20, -1, -1):
            try:
                report = await vm.call("reloadSources", request, 60)
                break
            except RpcError as error:
                if error.number != ISOLATE_IS_RELOADING or not tries_left:
                    raise
                await asyncio.sleep(0.25)
    finally:
        vm.send("_deleteDevFS", disk)
    if not report.get("success"):
        reasons = " ".join(notice.get("message", "") for notice in report.get("notices", []))
        raise MarionetteError(f"the VM rejected our code: {cut(reasons, 400)}")


async def _install(vm: VmClient, isolate: str) -> None:
    libraries = (await vm.call("getIsolate", {"isolateId": isolate}))["libraries"]
    ours = {lib["uri"]: lib["id"] for lib in libraries if lib["uri"].startswith(f"package:{kernel.PACKAGE}/")}
    for library in ours.values():
        # The debugger neither steps into our code nor stops on the exceptions that it catches.
        vm.send("setLibraryDebuggable", {"isolateId": isolate, "libraryId": library, "isDebuggable": False})
    request = {"isolateId": isolate, "targetId": ours[kernel.INSTALLER], "selector": "install", "argumentIds": []}
    result = await vm.call("invoke", request, 15)
    if result["type"] == "@Error":
        raise MarionetteError(f"our code failed to start: {cut(result['message'], 400)}")
