"""The results of a replay, as JUnit XML and as one HTML page."""

import base64
import html
import re
from xml.etree import ElementTree

from marionette_mcp.flows.replay import FlowResult, StepResult
from marionette_mcp.text import count

_STYLE = """
:root { color-scheme: light dark; --line: #8884; --good: #1a8a4a; --bad: #d93036; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; } summary { cursor: pointer; font-size: 1.2rem; font-weight: 600; margin-top: 1.5rem; }
small, .not-run { opacity: .7; font-weight: 400; } .passed { color: var(--good); } .failed { color: var(--bad); }
section { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 360px); gap: 1.5rem; padding: 1rem 0;
  border-top: 1px solid var(--line); }
h2 { font-size: 1rem; margin: 0; overflow-wrap: anywhere; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: 13px; max-height: 20rem; overflow: auto; }
img { max-width: 100%; max-height: 420px; border: 1px solid var(--line); border-radius: 6px; justify-self: end; }
@media (max-width: 700px) { section { grid-template-columns: minmax(0, 1fr); } img { justify-self: start; } }
"""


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
        attributes = {name: _xml(value) for name, value in names.items()}
        case = ElementTree.SubElement(suite, "testcase", attributes, time=f"{result.seconds:.3f}")
        if failure := result.failure:
            message = f"{result.flow.path}:{failure.step.line}: {failure.text.splitlines()[0]}"
            ElementTree.SubElement(case, "failure", message=_xml(message)).text = _xml(failure.text)
        steps = "\n".join(f"{step.status}: {step.step}" for step in result.steps)
        ElementTree.SubElement(case, "system-out").text = _xml(steps)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _xml(text: str) -> str:
    """XML cannot hold these characters even when escaped."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def page(results: list[FlowResult]) -> str:
    any_failed = any(result.failure for result in results)
    flows = []
    for result in results:
        status = "failed" if result.failure else "passed"
        about = f"{result.flow.path} · {count(len(result.steps), 'step')} · {result.seconds:.1f} s"
        flows.append(
            f"<details{' open' if result.failure or not any_failed else ''}><summary>"
            f'<span class="{status}">{status}</span> {_html(result.flow.name)} <small>{_html(about)}</small></summary>'
            f"{''.join(_section(number, step) for number, step in enumerate(result.steps, 1))}</details>"
        )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
        f"style-src 'unsafe-inline'\"><title>Replay: {summary(results)}</title><style>{_STYLE}</style>"
        f'<h1>Marionette replay</h1><p class="{"failed" if any_failed else "passed"}">{summary(results)}</p>'
        f"{''.join(flows)}</html>\n"
    )


def _section(number: int, result: StepResult) -> str:
    source = base64.b64encode(result.picture).decode() if result.picture else None
    picture = f'<img alt="The screen after step {number}" src="data:image/png;base64,{source}">' if source else ""
    took = f" · {result.seconds:.2f} s" if result.status != "not run" else ""
    return (
        f"<section><div><h2>{number}. {_html(str(result.step))}</h2>"
        f'<span class="{result.status.replace(" ", "-")}">{result.status}</span> '
        f"<small>line {result.step.line}{took}</small>"
        f"{f'<pre>{_html(result.text)}</pre>' if result.text else ''}</div>{picture}</section>"
    )


def _html(text: str) -> str:
    return html.escape(_xml(text))
