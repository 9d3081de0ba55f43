"""Measures over MCP, and prints each figure beside a floor from the same run."""

import argparse
import asyncio
import compileall
import contextlib
import functools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import marionette_mcp as marionette
from marionette_mcp import aio
from marionette_mcp.phone.stubs import SEAL
from tests.support import BIN, ROOT
from tests.support.agent import Agent, eventually
from tests.support.apps import RunningApp, Vm, copy_project, edit
from tests.support.apps import marionette as shell
from tests.support.backend import backend
from tests.support.flows import write_flow
from tests.support.random_tapper import tap_at_random
from tests.support.repos import commit, till
from tests.support.stage import GALLERY, Stage

FRAME = 1000 / 60
FIRST_FRAME = "ext.flutter.didSendFirstFrameEvent"


def ms(work, times=1, *, warm=0, before=lambda: None):
    """The median of `times` runs, after `warm` that let the app's JIT compiler settle."""
    taken = []
    for _ in range(warm + times):
        before()
        began = time.perf_counter()
        work()
        taken.append((time.perf_counter() - began) * 1000)
    return statistics.median(taken[warm:])


def report(work, took, floor, unit, most):
    ratio = took / floor
    verdict = "ok" if ratio <= most else "OVER"
    print(f"{work:<40}{took:>9.1f} ms {ratio:>6.2f} × {unit:<28}at most {most:<5g}{verdict}", flush=True)


async def listing_ms(client, bare):
    """A listing and a bare call in turns, so that a busy moment slows both. It runs on the client's own thread."""
    pairs = []
    for _ in range(600):
        began = time.perf_counter()
        assert not (await client.call_tool("get_interactive_elements", {})).is_error
        pairs.append(((time.perf_counter() - began) * 1000, ms(bare)))
    return [statistics.median(times) for times in zip(*pairs[200:], strict=True)]


def speed(stage, agent):
    isolate = stage.vm.isolate
    stage.show("typical")
    bare_call = functools.partial(stage.vm.call, "ext.flutter.timeDilation", isolateId=isolate)
    took, bare = agent.portal.call(listing_ms, agent.client, bare_call)
    report("List a typical screen", took, bare, f"bare call ({bare:.2f} ms)", 4)
    for name, button, what in (("counter", "Add", "no ink"), ("typical", "Save", "ink splash")):
        stage.show(name)
        took = ms(lambda: agent.tap(text=button), 20, warm=10, before=lambda: time.sleep(1))  # noqa: B023
        report(f"Tap and know the result, {what}", took, FRAME, "frame", 4)
    stage.show("typical")
    report("Screenshot", ms(agent.take_screenshots, 10, warm=2), FRAME, "frame", 6)
    for row, most in ((100, 1), (1500, 5)):
        took = ms(lambda: agent.scroll_to(text=f"Row {row}"), 3, before=lambda: stage.show("tiles"))  # noqa: B023
        report(f"Scroll to ListTile {row}", took, 1000, "second", most)
    lists = []
    for count in (200, 2000, 20_000):
        stage.show("grid", count)
        lists.append(ms(lambda: agent.screen(limit=2000), 9, warm=3))
    report("List 2,000 controls", lists[1], lists[0], f"200 controls ({lists[0]:.0f} ms)", 12)
    report("List 20,000 controls", lists[2], lists[1], "2,000 controls", 12)

    def run(*command):
        return ms(lambda: subprocess.run(command, check=True, capture_output=True))

    compileall.compile_dir(ROOT / "src", quiet=1)  # As an installation does.
    for args, name in ((["get-interactive-elements"], "typical"), (["tap", "--text", "Add"], "counter")):
        stage.show(name)
        pairs = [
            (run(sys.executable, "-c", "import asyncio, json"), run(BIN / "marionette", "--uri", stage.uri, *args))
            for _ in range(20)
        ]
        python, took = map(statistics.median, zip(*pairs, strict=True))
        report(f"CLI {args[0]}", took, python, f"Python's start ({python:.0f} ms)", 3)


def idle(stage, agent):
    def frame_time(argument=""):
        stage.show("timed", argument)
        time.sleep(2)
        return statistics.median(map(int, stage.events)) / 1000

    frame_time("first"), frame_time()
    connected, alone = [], []
    for _ in range(20):
        connected.append(frame_time())
        agent.disconnect()
        alone.append(frame_time())
        agent.connect(uri=stage.uri)
    floor = statistics.median(alone)
    report("The app's frame, connected and idle", statistics.median(connected), floor, f"alone ({floor:.2f} ms)", 1.1)


def launch(stage, agent):
    """In turns, on a copy of the gallery. `flutter run` is timed until the app has drawn a frame."""

    def plain():
        with RunningApp(project) as app:
            eventually(lambda: app.vm.has(FIRST_FRAME) and app.vm.on_isolate(FIRST_FRAME)["enabled"] == "true")
            return (time.perf_counter() - began) * 1000

    def ours(home):
        with Agent(cwd=project, env={"MARIONETTE_HOME": home}) as fresh:
            return ms(fresh.launch)

    with tempfile.TemporaryDirectory() as folder:
        project, pairs = copy_project(GALLERY, Path(folder, "app")), []
        for _ in range(10):
            began = time.perf_counter()
            pairs.append((plain(), ours(f"{folder}/home")))
    report("launch, with empty caches", pairs[0][1], pairs[0][0], f"flutter run ({pairs[0][0]:.0f} ms)", 2)
    floor, took = map(statistics.median, zip(*pairs[1:], strict=True))
    report("launch, to the first listing", took, floor, f"flutter run ({floor:.0f} ms)", 1.3)


def memory(stage, agent):
    server = next(child for child in psutil.Process().children() if "marionette_mcp" in " ".join(child.cmdline()))
    print("Actions  Log lines  Server RSS  App heap")
    for done in range(1, 11):
        for _ in range(10):
            stage.show("logs", 1000)
            agent.tap(text="Flood")
            stage.show("counter")
            for _ in range(99):
                agent.tap(text="Add")
        sizes = server.memory_info().rss, stage.vm.heap()[0]
        print(f"{done * 1000:>7}{done * 10000:>11}{sizes[0] / 1e6:>9.0f} MB{sizes[1] / 1e6:>7.1f} MB", flush=True)


def explore(stage, agent, project=ROOT / "example", target=None, seconds=45):
    """Beside a random tapper. Both run sealed and offline, so any app is safe to measure."""
    before = [{"stub_request": {"url": "*", "fail": "offline"}}, {"stub_request": SEAL}]
    launch_app = functools.partial(aio.launch, project, target=target, model="pixel", before=before)

    async def resident():
        sizes, ours = [], psutil.Process()
        for _ in range(3):
            await asyncio.sleep(seconds / 3 - 1)
            engines = [it for it in ours.children(recursive=True) if "flutter_tester" in it.name()]
            app = max(engines, key=psutil.Process.create_time)
            sizes.append(f"{ours.memory_info().rss / 1e6:.0f} and {app.memory_info().rss / 1e6:.0f}")
        print(f"Resident MB of the server and the app, after each third: {'; '.join(sizes)}")

    async def both():
        async with launch_app() as app:
            sampling = asyncio.create_task(resident())
            found = await app.explore(seconds=seconds)
            sampling.cancel()
        async with launch_app() as app:
            return found, await tap_at_random(app, seconds), (await app.coverage()).ran

    found, taps, floor = asyncio.run(both())
    rate, ratio = found.actions / found.acting_seconds, found.lines_run / floor
    print(f"explore: {found.actions} actions on {len(found.screens)} screens in {found.seconds:.0f} s; ", end="")
    print(f"{rate:.1f} a second while it acts, at least 5 {'ok' if rate >= 5 else 'UNDER'}")
    print(f"Of {found.lines} lines it ran {found.lines_run}, and {taps} random taps ran {floor}: ", end="")
    print(f"{ratio:.2f} times, at least 1.3 {'ok' if ratio >= 1.3 else 'UNDER'}")


def downloads(stage, agent):
    heaps, resident = [], []
    with backend() as server:
        for _ in range(20):
            stage.show("downloads", f"{server.url}/bytes/25000000 1")
            agent.tap(text="Get")
            agent.wait_for(text="Got 25000000", timeout=60)
            resident.append(stage.engine.memory_info().rss / 1e6)
            heaps.append(stage.vm.heap()[0] / 1e6)
    early, late = statistics.median(heaps[:5]), statistics.median(heaps[-5:])
    print(f"The app's heap after downloads 1 to 5 of 25 MB: {early:.0f} MB; after 16 to 20: {late:.0f} MB", end="")
    print(f", {late / early:.2f} ×, at most 1.2 {'ok' if late / early <= 1.2 else 'OVER'}", end="")
    print(f"; resident: {resident[0]:.0f} MB after the first, and at most {max(resident):.0f} MB")


def phone(stage, agent):
    """What the seam and saved states cost. The attached gallery, once disconnected, is the app without us."""

    def in_app(vm, scene, argument, wait):
        vm.on_isolate("ext.stage.show", name=scene, argument=argument)
        time.sleep(wait)
        return statistics.median(map(int, eventually(lambda: vm.on_isolate("ext.stage.events")["events"]))) / 1000

    def compare(work, scene, argument, wait, times):
        pairs = [[in_app(vm, scene, argument, wait) for vm in (stage.vm, ours)] for _ in range(5 + times)]
        floor, took = map(statistics.median, zip(*pairs[5:], strict=True))
        report(work, took, floor, f"without us ({floor:.2f} ms)", 1.1)

    agent.disconnect()
    with tempfile.TemporaryDirectory() as folder, backend() as server:
        project, state = copy_project(GALLERY, Path(folder, "app")), Path(folder, "a.state")
        with marionette.launch(project) as app, contextlib.closing(Vm(app.uri)) as ours:
            compare("A launched app's download of 25 MB", "timed download", f"{server.url}/bytes/25000000", 0.5, 40)
            for vm in (stage.vm, ours):
                in_app(vm, "timed", "first", 2)
            compare("A launched app's frame", "timed", "", 2, 15)
            app.save_state(state)

        async def restarts():
            async with aio.launch(project) as app:
                return [(await took(app.hot_restart()), await took(app.start_afresh(state=state))) for _ in range(11)]

        async def took(work):
            began = time.perf_counter()
            await work
            return (time.perf_counter() - began) * 1000

        floor, started = map(statistics.median, zip(*asyncio.run(restarts())[1:], strict=True))
        report("Start from a saved state", started, floor, f"hot restart ({floor:.0f} ms)", 1.2)


def coverage(stage, agent):
    """On the till, with 200 more files of ten functions, half of which have run."""
    body = "int f{0}(int a) {{\n  if (a > 3) {{\n    return a * {0};\n  }}\n  return '$a'.length;\n}}\n"
    with tempfile.TemporaryDirectory() as folder:
        project = till(Path(folder))
        for number in range(200):
            (project / f"lib/part{number}.dart").write_text("".join(map(body.format, range(10))))
        imports = "".join(f"import 'part{number}.dart' as p{number};\n" for number in range(200))
        calls = "".join(f"p{number}.f{function}(1);" for number in range(200) for function in range(5))
        edit(project / "lib/main.dart", "void main() =>", f"{imports}void main() {{{calls} run();}}\nvoid run() =>")
        with Agent(cwd=project) as fresh:
            fresh.launch()
            print(f"The first get_coverage of 200 files: {ms(fresh.get_coverage):.0f} ms")
            floor = ms(fresh.screen, 100, warm=100)
            took = ms(fresh.get_coverage, 9, before=lambda: fresh.tap(text="Add"))
            report("get_coverage again, 200 files", took, floor, f"listing ({floor:.1f} ms)", 10)
            commit(Path(folder))
            edit(project / "lib/part0.dart", "a > 3", "a > 4")
            took = ms(lambda: fresh.get_coverage(since="HEAD"), 9, warm=1)
            report("The same with since, one file edited", took, floor, "listing", 10)


def diff(stage, agent):
    """In turns, on the till with an edit that changes nothing. The first pair fills the caches."""
    with tempfile.TemporaryDirectory() as folder:
        project = till(Path(folder, "repository"))
        edit(project / "lib/cart.dart", "total += price", "total = total + price")
        flow = write_flow(project / "buy.yaml", *["tap: Add", "tap: Coupon"] * 4, "tap: Tax", "wait_for: 'Tax: *'")

        def run(*args):
            return ms(lambda: shell(*args, flow, env={"MARIONETTE_HOME": f"{folder}/home"}))

        pairs = [(run("replay", "--launch"), run("diff")) for _ in range(4)]
    floor, took = map(statistics.median, zip(*pairs[1:], strict=True))
    report("diff of a flow, warm", took, floor, f"its replay ({floor:.0f} ms)", 2.5)


def main():
    parts = {part.__name__: part for part in (speed, launch, idle, phone, explore, coverage, diff, downloads, memory)}
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="by default, all; memory takes about six minutes")
    parser.add_argument("--project", type=Path, help="for explore: another app than the example")
    parser.add_argument("--target", help="for explore: its entry point")
    parser.add_argument("--seconds", type=float, help="for explore: how long each of the two runs is")
    given = vars(parser.parse_args())
    wanted = given.pop("part")
    parts["explore"] = functools.partial(explore, **{name: value for name, value in given.items() if value})
    for name, part in parts.items():
        if wanted in (name, None):
            with Stage("lib/main.dart") as stage, Agent() as agent:
                agent.connect(uri=stage.uri)
                part(stage, agent)


if __name__ == "__main__":
    main()
