"""What `diff` found, as a page with before and after side by side, as JUnit XML and as Markdown."""

import io
import os
from pathlib import Path
from xml.etree import ElementTree

from marionette_mcp.render import diffing, pages
from marionette_mcp.render.coverage import changed_lines
from marionette_mcp.render.pages import for_html, for_xml
from marionette_mcp.results import Delta, Diff, Difference

MOST_LINES, MOST_PLACES = 30, 200
_STYLE = """
h2 { font-size: 1.15rem; margin: 0 0 .25rem; } p { margin: .25rem 0; overflow-wrap: anywhere; }
article { border-top: 1px solid var(--line); padding: 1.25rem 0; } header { margin-bottom: 1rem; }
table { width: 100%; table-layout: fixed; border-collapse: collapse; margin-top: .75rem; }
th, td { text-align: left; vertical-align: top; padding: .25rem .5rem; }
th:first-child { width: 6.5rem; padding-left: 0; }
td pre { margin: 0; padding: .25rem .5rem; border-radius: 4px; } td img { max-height: 600px; }
pre.before { background: #d9303622; } pre.after { background: #1a8a4a22; } pre:empty { background: none; }
article summary { font-size: 13px; font-weight: 400; margin: .5rem 0 0; }
ol { font-size: 13px; overflow-wrap: anywhere; }
@media (max-width: 700px) { th:first-child { width: 4.5rem; } th, td { padding: .25rem; font-size: 13px; } }
"""


def _is_pass(result: Diff) -> bool:
    return not (result.differences or result.is_partial)


def _details(difference: Difference) -> list[str]:
    causes = [f"Likely from {', '.join(difference.causes)}"] if difference.causes else []
    return [*(diffing.delta(it, difference, 8) for it in difference.deltas), *causes, f"Flow: {difference.flow.name}"]


def page(result: Diff) -> str:
    headline = diffing.headline(result)
    status = "failed" if result.differences else "passed" if _is_pass(result) else "partial"
    head = (
        f'<header><h1>Marionette diff</h1><p class="{status}">{for_html(headline)}</p>'
        f"<small>Against commit {result.commit[:10]} · {result.seconds:.0f} s</small></header>"
    )
    sections = {
        "Noise: it differs between runs of the same code, and is left out": list(result.noise),
        "Limits of this run": [line for line in diffing.caveats(result) if not line.startswith("Left out as noise")],
        "Changed lines": changed_lines(result.changed, MOST_PLACES),
    }
    body = [_article(number, it, result.ref) for number, it in enumerate(result.differences, 1)]
    body += [
        f"<article><h2>{title}</h2><pre>{for_html(chr(10).join(lines))}</pre></article>"
        for title, lines in sections.items()
        if lines
    ]
    return pages.page(f"Diff: {headline}", head + "".join(body), _STYLE)


def _article(number: int, difference: Difference, ref: str) -> str:
    def cell(lines: tuple[str, ...], side: str) -> str:
        more = [f"… and {len(lines) - MOST_LINES} more"] if len(lines) > MOST_LINES else []
        return f'<td><pre class="{side}">{for_html(chr(10).join([*lines[:MOST_LINES], *more]))}</pre></td>'

    def row(it: Delta) -> str:
        if not (it.before or it.after):
            return f'<tr><th>{diffing.TITLES[it.kind]}</th><td colspan="2">They differ in the marked area.</td></tr>'
        return f"<tr><th>{diffing.TITLES[it.kind]}</th>{cell(it.before, 'before')}{cell(it.after, 'after')}</tr>"

    pictures = "".join(
        f"<td>{pages.picture(_marked(file, difference), caption) if file else 'No picture'}</td>"
        for caption, file in (("Before", difference.before), ("After", difference.after))
    )
    causes = ", ".join(f"<code>{for_html(cause)}</code>" for cause in difference.causes)
    steps = "".join(f"<li>{for_html(step)}</li>" for step in difference.steps)
    return (
        f"<article><h2>{number}. {for_html(diffing.where(difference))}</h2>"
        f"<p>{f'Likely from {causes}' if causes else 'No changed line is known to have caused it.'}</p>"
        f"<table><tr><th></th><th>Before, at {for_html(ref)}</th><th>After</th></tr>"
        f"{''.join(map(row, difference.deltas))}<tr><th></th>{pictures}</tr></table>"
        f"<details><summary>The way there: {for_html(difference.flow.name)}</summary><ol>{steps}</ol></details>"
        "</article>"
    )


def _marked(file: Path, difference: Difference) -> bytes:
    if difference.area is None:
        return file.read_bytes()
    from PIL import Image, ImageDraw

    picture, buffer = Image.open(io.BytesIO(file.read_bytes())).convert("RGB"), io.BytesIO()
    left, top, width, height = difference.area
    outline = (max(0, left - 3), max(0, top - 3), left + width + 2, top + height + 2)
    ImageDraw.Draw(picture).rectangle(outline, outline="#d81b60", width=3)
    picture.save(buffer, "PNG")
    return buffer.getvalue()


def junit(result: Diff) -> bytes:
    """A failure for each difference. What was not compared, or did not run, is skipped."""
    suite = ElementTree.Element("testsuite", name="marionette diff", time=f"{result.seconds:.3f}", errors="0")

    def case(name: str, outcome: str | None = None, lines: list[str] | None = None) -> None:
        element = ElementTree.SubElement(suite, "testcase", classname="diff", name=for_xml(name))
        if outcome and lines:
            ElementTree.SubElement(element, outcome, message=for_xml(lines[0])).text = for_xml("\n".join(lines))

    for number, difference in enumerate(result.differences, 1):
        case(f"{number}. {diffing.where(difference)}", "failure", _details(difference))
    for flow in result.flows or [None]:
        if not any(difference.source == flow for difference in result.differences):
            why = result.stopped.get(flow or "")
            case(os.path.basename(flow) if flow else "the walk", "skipped", [why] if why else None)
    has_all_run = result.changed.ran == result.changed.total
    case("the changed lines ran", "skipped", None if has_all_run else changed_lines(result.changed, MOST_PLACES))
    for total, found in {"tests": "testcase", "failures": "*/failure", "skipped": "*/skipped"}.items():
        suite.set(total, str(len(suite.findall(found))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def markdown(result: Diff) -> str:
    """All that the app or the repository has had a say in is indented, and so stays text whatever it holds."""

    def block(lines: list[str]) -> str:
        return "".join(f"    {part}\n" for line in lines for part in for_xml(line).splitlines())

    verdict = "differences" if result.differences else "no difference" if _is_pass(result) else "not fully checked"
    parts = [f"## Marionette diff: {verdict}\n", block([diffing.headline(result), *diffing.caveats(result)])]
    for number, difference in enumerate(result.differences, 1):
        parts += [f"### Difference {number}\n", block([diffing.where(difference), *_details(difference)])]
    return "\n".join([*parts, "### Changed lines\n", block(changed_lines(result.changed, MOST_PLACES))])
