"""`replay` and `export`."""

import asyncio
import dataclasses
import glob
import os
import re
import sys
from pathlib import Path
from urllib.parse import quote

import click

from marionette_mcp import files
from marionette_mcp.cli.options import Options, coverage_option, json_option, write_coverage
from marionette_mcp.errors import BadInput
from marionette_mcp.flows import conditions, reports
from marionette_mcp.flows import export as exporting
from marionette_mcp.flows.replay import FlowResult, StepResult, start_of
from marionette_mcp.flows.replay import replay as replay_flow
from marionette_mcp.flutter import dart_package
from marionette_mcp.flutter.project import pubspec_of, require_root, root_above
from marionette_mcp.steps import flow_file
from marionette_mcp.steps.step import Step, head_of
from marionette_mcp.text import Json, suggest

_FILE = click.Path(path_type=Path, dir_okay=False)


def _pairs(option: str, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise BadInput(f"{option} takes NAME=VALUE.")
    return dict(pair.split("=", 1) for pair in given)


def _project_of(flow: Path, given: Path | None) -> Path:
    return require_root(given or root_above(flow.resolve().parent) or Path.cwd())


def expanded(paths: tuple[Path, ...]) -> list[Path]:
    """The shells of Windows leave a `*` to the program."""
    matches = (sorted(glob.glob(str(path), recursive=True)) if not path.exists() else [] for path in paths)
    return [Path(file) for path, found in zip(paths, matches, strict=True) for file in found or [str(path)]]


def _tagged(paths: list[Path], tags: tuple[str, ...]) -> list[Path]:
    if not tags:
        return paths
    wanted = {tag.strip().lower() for tag in tags}
    known = {path: flow_file.load(path).tags for path in paths}
    if unknown := wanted.difference(*known.values()):
        raise BadInput(f"No flow has the tag {suggest(min(unknown), {tag for its in known.values() for tag in its})}")
    return [path for path in paths if wanted.intersection(known[path])]


def _shard(paths: list[Path], shard: str | None) -> list[Path]:
    """The shards are the same whatever order a shell gives the files in."""
    if shard is None:
        return paths
    numbers = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", shard)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise BadInput("--shard takes I/N with I from 1 to N, such as 2/4.")
    return sorted(paths, key=Path.as_posix)[int(numbers[1]) - 1 :: int(numbers[2])]


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option("--launch", is_flag=True, help="Start the app, restart it between flows, and stop it at the end.")
@click.option("--restart", is_flag=True, help="Hot restart a running app before each flow.")
@click.option("--project", type=click.Path(path_type=Path), help="For --launch. By default, the first flow's project.")
@click.option("--device", help="For --launch. By default it runs headless.")
@click.option("--target", help="For --launch: the entry point.")
@click.option("--flavor", help="For --launch: the build flavor.")
@click.option("--defines", multiple=True, metavar="NAME=VALUE", help="For --launch: a --dart-define. May be repeated.")
@click.option("--define-file", help="For --launch: a file in the project, for --dart-define-from-file.")
@click.option("--state", type=_FILE, help="A file from save-state, for the flows that name none to start from.")
@click.option("--tag", multiple=True, metavar="NAME", help="Run only the flows with this tag. May be repeated.")
@click.option("--var", multiple=True, metavar="NAME=VALUE", help="A variable. Others come from the environment.")
@click.option("--shard", metavar="I/N", help="Run only every Nth of the files, sorted by path, from the Ith on.")
@click.option("--update-screenshots", is_flag=True, help="Store the pictures of compare_screenshot steps anew.")
@click.option("--junit", type=_FILE, help="Write JUnit XML to this file.")
@click.option("--html", type=_FILE, help="Write a report with a picture of each step to this file.")
@coverage_option
@json_option
@click.pass_obj
def replay(
    options: Options,
    /,
    paths: tuple[Path, ...],
    launch: bool,
    restart: bool,
    project: Path | None,
    defines: tuple[str, ...],
    state: Path | None,
    tag: tuple[str, ...],
    var: tuple[str, ...],
    shard: str | None,
    update_screenshots: bool,
    junit: Path | None,
    html: Path | None,
    coverage: Path | None,
    **build: str | None,
) -> None:
    """Run flow files, with no model. Exits with 1 if any fails."""
    with reports.writing(junit, html) as results:
        values = {**os.environ, **_pairs("--var", var)}
        chosen = map(flow_file.load, _shard(_tagged(expanded(paths), tag), shard))
        with_state = (dataclasses.replace(flow, state=flow.state or (state and state.resolve())) for flow in chosen)
        flows = [(flow, flow.resolve(values)) for flow in with_state]
        for step in (step for _, steps in flows for step in steps):
            if update_screenshots and "update" in step.declaration.params:
                step.args["update"] = True
        if not launch and (project or defines or any(build.values())):
            raise BadInput("--project, --device, --target, --flavor, --defines and --define-file need --launch.")
        start = None
        if launch:
            start = {"project": str(_project_of(paths[0], project)), "defines": _pairs("--defines", defines), **build}
        asyncio.run(_replay_all(options, flows, start, restart, results, pictures=html is not None, coverage=coverage))
    data = [
        {
            "file": str(r.flow.path),
            "steps": [{"line": s.step.line, "status": s.status, "text": s.text} for s in r.steps],
        }
        for r in results
    ]
    failed = any(result.failure for result in results)
    options.show(reports.summary(results), {"flows": data}, ok=not failed)
    click.get_current_context().exit(int(failed))


async def _replay_all(
    options: Options,
    flows: list[tuple[flow_file.Flow, list[Step]]],
    start: Json | None,
    restart: bool,
    results: list[FlowResult],
    *,
    pictures: bool,
    coverage: Path | None,
) -> None:
    """Adds to `results` as it goes, so that they outlast a failure."""
    out = sys.stderr if options.as_json else sys.stdout

    def on_step(result: StepResult) -> None:
        print(f"  {'ok  ' if result.status == 'passed' else 'FAIL'} line {result.step.line}: {result.label}", file=out)
        if result.status == "failed":
            print("".join(f"       {line}\n" for line in result.text.splitlines()), end="", file=out)
        out.flush()

    if not flows:  # There are more shards than files.
        if coverage:
            files.write(coverage, "")
        return
    async with options.session(follow=start is not None) as session:
        first, steps = flows[0]
        before = [*map(Step.as_json, start_of(first, head_of(steps)))] or None
        greeting = await session.launch(**start, before=before, state=first.state, seed=first.seed) if start else None
        app = session.app() if start else await session.open(options.address())
        for flow, calls in flows:
            print(flow.path, file=out, flush=True)
            afresh = bool(results) if start else restart
            results.append(
                await replay_flow(app, flow, calls, on_step, start="restart" if afresh else greeting, pictures=pictures)
            )
            print("".join(f"  {warning}\n" for warning in results[-1].warnings), end="", file=out)
        if coverage:
            await write_coverage(app, coverage)


@click.command()
@click.argument("path", metavar="FILE", type=_FILE)
@click.option("-o", "--output", type=_FILE, help="By default, NAME_test.dart in test/ or integration_test/.")
@click.option("--integration", is_flag=True, help="Write for integration_test rather than flutter_test.")
@click.option("--project", type=click.Path(path_type=Path), help="By default, the flow's project.")
@click.option("--target", default="lib/main.dart", help="The app's entry point. Default: lib/main.dart.")
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
@json_option
@click.pass_obj
def export(
    options: Options,
    path: Path,
    output: Path | None,
    integration: bool,
    project: Path | None,
    target: str,
    overwrite: bool,
) -> None:
    """Write a flow as a Dart test. The code that it runs on goes into test/marionette, so it needs no package."""
    flow = flow_file.load(path)
    root = _project_of(path, project)
    entry = (root / target).resolve()
    if not entry.is_file() or not entry.is_relative_to(root / "lib"):
        raise BadInput(f"{entry} is no file in the project's lib folder. Pass --target.")
    package = pubspec_of(root)["name"]
    name = "".join(c if c.isascii() and c.isalnum() else "_" for c in path.stem.lower())
    output = output or root / ("integration_test" if integration else "test") / f"{name}_test.dart"
    library = Path(os.path.relpath(root / exporting.FOLDER / exporting.LIBRARY, output.resolve().parent))
    main = f"package:{package}/{entry.relative_to(root / 'lib').as_posix()}"
    given = conditions.of(flow, root, integration=integration)
    code = exporting.test_of(flow, quote(main, "/:"), quote(library.as_posix()), given, integration=integration)
    if output.exists() and not overwrite:
        raise BadInput(f"{output} exists. Pass --overwrite, or another --output.")
    dart_package.copy(exporting.library(root), root / exporting.FOLDER, "export")
    files.write(output, code)
    wrote = f"Wrote {output}. It imports {exporting.FOLDER}, so commit that too."
    caveats = exporting.caveats(flow, given, integration=integration)
    options.show("\n".join([wrote, *caveats]), {"path": str(output), "caveats": caveats})
