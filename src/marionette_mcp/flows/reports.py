"""The results of a replay, as JUnit XML and as one HTML page."""

from xml.etree import ElementTree

from marionette_mcp.flows.replay import FlowResult, StepResult
from marionette_mcp.render import pages
from marionette_mcp.render.pages import for_html, for_xml
from marionette_mcp.text import count


def summary(results: list[FlowResult]) -> str:
    failed = sum(result.failure is not None for result in results)
    return f"{len(results) - failed} passed, {failed} failed"


def junit(results: list[FlowResult]) -> bytes:
    failures = str(sum(result.failure is not None for result in results))
    totals = {"tests": str(len(results)), "failures": failures, "time": f"{sum(r.seconds for r in results):.3f}"}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", {"name": "marionette", "errors": "0", **totals})
    for result in results:
        names = {"name": result.flow.name, "classname": result.flow.path.stem, "file": str(result.flow.path)}
        attributes = {name: for_xml(value) for name, value in names.items()}
        case = ElementTree.SubElement(suite, "testcase", attributes, time=f"{result.seconds:.3f}")
        if failure := result.failure:
            message = f"{failure.step.place}: {failure.text.splitlines()[0]}"
            ElementTree.SubElement(case, "failure", message=for_xml(message)).text = for_xml(failure.text)
        steps = "\n".join(f"{step.status}: {step.label}" for step in result.steps)
        ElementTree.SubElement(case, "system-out").text = for_xml(steps)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def page(results: list[FlowResult]) -> str:
    any_failed = any(result.failure for result in results)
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
