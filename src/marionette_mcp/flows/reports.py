"""The results of a replay, as JUnit XML and as one HTML page."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from marionette_mcp import files
from marionette_mcp.errors import MarionetteError
from marionette_mcp.flows.replay import FlowResult, StepResult
from marionette_mcp.render import pages
from marionette_mcp.render.pages import for_html, for_xml
from marionette_mcp.text import count


@contextlib.contextmanager
def writing(junit_file: Path | None, html_file: Path | None) -> Iterator[list[FlowResult]]:
    """Gives a list for the results. Writes the reports at the end, also after a failure such as the launch's."""
    results: list[FlowResult] = []

    def write(error: str | None) -> None:
        if junit_file:
            files.write(junit_file, junit(results, error))
        if html_file:
            files.write(html_file, page(results, error))

    try:
        yield results
    except MarionetteError as error:
        with contextlib.suppress(MarionetteError, OSError):  # The first failure is the one to tell.
            write(str(error))
        raise
    write(None)


def summary(results: list[FlowResult]) -> str:
    failed = sum(result.failure is not None for result in results)
    return f"{len(results) - failed} passed, {failed} failed"


def junit(results: list[FlowResult], error: str | None = None) -> bytes:
    """A suite for each flow, since Jenkins' schema allows `file` only there. `error` is why the run ended early."""
    root = ElementTree.Element("testsuites", name="marionette")
    for result in results:
        file = for_xml(_from_working_folder(result.flow.path))
        time = f"{result.seconds:.3f}"
        suite = ElementTree.SubElement(root, "testsuite", name=file, file=file, time=time)
        names = {"name": for_xml(result.flow.name), "classname": for_xml(result.flow.path.stem)}
        case = ElementTree.SubElement(suite, "testcase", names, time=time)
        if failure := result.failure:
            message = f"{failure.step.place}: {failure.text.splitlines()[0]}"
            ElementTree.SubElement(case, "failure", message=for_xml(message)).text = for_xml(failure.text)
        steps = "\n".join(f"{step.status}: {step.label}" for step in result.steps)
        ElementTree.SubElement(case, "system-out").text = for_xml(steps)
    if error is not None:
        suite = ElementTree.SubElement(root, "testsuite", name="marionette")
        case = ElementTree.SubElement(suite, "testcase", name="replay", classname="marionette")
        ElementTree.SubElement(case, "error", message=for_xml(error.partition("\n")[0])).text = for_xml(error)
    for element in (root, *root):
        for total, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
            element.set(total, str(len(element.findall(f".//{tag}"))))
    root.set("time", f"{sum(result.seconds for result in results):.3f}")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _from_working_folder(path: Path) -> str:
    """CI services link a path to the repository's file only if it is relative, and has forward slashes."""
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def page(results: list[FlowResult], error: str | None = None) -> str:
    any_failed = error is not None or any(result.failure for result in results)
    flows = []
    for result in results:
        status = "failed" if result.failure else "passed"
        about = f"{result.flow.path} · {count(len(result.steps), 'step')} · {result.seconds:.1f} s"
        flows.append(
            f"<details{' open' if result.failure or not any_failed else ''}><summary>"
            f'<span class="{status}">{status}</span> {for_html(result.flow.name)} '
            f"<small>{for_html(about)}</small></summary>"
            f"{''.join(_section(number, step) for number, step in enumerate(result.steps, 1))}</details>"
        )
    head = f'<h1>Marionette replay</h1><p class="{"failed" if any_failed else "passed"}">{summary(results)}</p>'
    if error is not None:
        head += f'<p class="failed">The replay ended early.</p><pre>{for_html(error)}</pre>'
    return pages.page(f"Replay: {summary(results)}", head + "".join(flows))


def _section(number: int, result: StepResult) -> str:
    picture = pages.picture(result.picture, f"The screen after step {number}") if result.picture else ""
    took = f" · {result.seconds:.2f} s" if result.status != "not run" else ""
    return (
        f"<section><div><h2>{number}. {for_html(result.label)}</h2>"
        f'<span class="{result.status.replace(" ", "-")}">{result.status}</span> '
        f"<small>line {result.step.line}{took}</small>"
        f"{f'<pre>{for_html(result.text)}</pre>' if result.text else ''}</div>{picture}</section>"
    )
