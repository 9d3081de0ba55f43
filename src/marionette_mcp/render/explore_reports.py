"""What `explore` found, as JUnit XML and as a map of the screens in HTML."""

from pathlib import Path
from xml.etree import ElementTree

from marionette_mcp.render import explaining, exploring, pages
from marionette_mcp.render.pages import for_html, for_xml
from marionette_mcp.results import Exploration, Fault, SeenScreen
from marionette_mcp.text import count

_STYLE = """
h2 { font-size: 1.25rem; margin: 2rem 0 .5rem; } h3 { font-size: 1rem; margin: 0 0 .5rem; overflow-wrap: anywhere; }
.map { display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: 1rem; align-items: start; }
article { border: 1px solid var(--line); border-radius: 8px; padding: .75rem; overflow-wrap: anywhere; }
article.fault { display: flex; gap: 1rem; align-items: start; margin-bottom: .75rem; }
article.fault div { flex: 1; min-width: 0; } article.fault img { max-width: 40%; margin: 0; object-fit: contain; }
article:target { outline: 2px solid #3b82f6; }
article img { display: block; max-height: 320px; margin: 0 auto .5rem; }
ul, ol { margin: .25rem 0; padding-left: 1.2rem; font-size: 13px; } p { margin: .25rem 0; } pre { margin: .25rem 0; }
article summary { font-size: 13px; font-weight: 400; margin: 0; }
"""


def junit(result: Exploration) -> bytes:
    """A case for each screen and for each fault. What may be no fault of the app's is skipped."""
    suite = ElementTree.Element("testsuite", name="marionette explore", time=f"{result.seconds:.3f}", errors="0")
    for screen in result.screens:
        ElementTree.SubElement(suite, "testcase", classname="screens", name=for_xml(screen.name))
    for fault in result.faults:
        name = for_xml(f"{fault.kind} at {fault.file or 'an unknown place'}:{fault.line or 0}")
        name += for_xml(exploring.caller_of(fault, result))
        case = ElementTree.SubElement(suite, "testcase", classname="faults", name=name)
        message = exploring.IGNORED_BECAUSE[fault.ignored_because] if fault.ignored_because else str(fault)
        outcome = ElementTree.SubElement(
            case, "skipped" if fault.ignored_because else "failure", message=for_xml(message)
        )
        outcome.text = for_xml("\n".join([fault.message, *fault.frames, f"{exploring.proof(fault)}.", *fault.steps]))
    if result.stopped:
        case = ElementTree.SubElement(suite, "testcase", classname="faults", name="went on to the end")
        ElementTree.SubElement(case, "failure", message=for_xml(result.stopped))
    for total, found in {"tests": "testcase", "failures": "*/failure", "skipped": "*/skipped"}.items():
        suite.set(total, str(len(suite.findall(found))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def page(result: Exploration) -> str:
    headline = exploring.headline(result)
    sections = {
        "Faults": "".join(_fault(fault, result) for fault in result.faults if not fault.ignored_because),
        "Screens": f'<div class="map">{"".join(_screen(*pair, result) for pair in enumerate(result.screens))}</div>',
        "Not counted": "".join(_fault(fault, result) for fault in result.faults if fault.ignored_because),
        "Held back": _list("ul", [for_html(str(held)) for held in result.held]),
        "Code that did not run": _list("ul", [for_html(str(gap)) for gap in result.unreached_code]),
        "Not reached": "".join(
            f"<p>{exploring.UNREACHED[why]}</p>{_list('ul', [*map(for_html, names)])}"
            for why, names in result.unreached.items()
        ),
    }
    verdict = f'<span class="{"failed" if result.failed else "passed"}">{headline}</span>'
    head = f"<h1>Marionette explore</h1><p>{verdict} {for_html(exploring.outlook(result))}</p>"
    if result.lines:
        head += f"<p>{for_html(exploring.coverage(result))}</p>"
    if result.disturbances:
        head += f"<p>{for_html(exploring.disturbances(result))}</p>"
    body = "".join(f"<h2>{title}</h2>{content}" for title, content in sections.items() if content)
    return pages.page(f"Explore: {headline}", head + body, _STYLE)


def _list(tag: str, items: list[str]) -> str:
    return f"<{tag}>{''.join(f'<li>{item}</li>' for item in items)}</{tag}>" if items else ""


def _link(number: int, result: Exploration) -> str:
    return f'<a href="#screen-{number}">{for_html(result.screens[number].name)}</a>' if result.screens else ""


def _fault(fault: Fault, result: Exploration) -> str:
    place = f" at {fault.file}:{fault.line}" if fault.file else ""
    place += exploring.caller_of(fault, result)
    verdict = exploring.IGNORED_BECAUSE[fault.ignored_because] if fault.ignored_because else exploring.proof(fault)
    steps = _list("ol", [*map(for_html, fault.steps)]) if fault.flow else ""
    title = f'<h3 class="{"" if fault.ignored_because else "failed"}">{for_html(fault.kind.capitalize() + place)}</h3>'
    where = f"<p>On {_link(fault.screen, result)}. {for_html(verdict)}.</p>"
    text = f"<div>{title}<pre>{for_html(fault.message)}</pre>{where}{steps}</div>"
    return f'<article class="fault">{text}{_picture(fault.picture, "The screen after its last step")}</article>'


def _picture(path: str | None, caption: str) -> str:
    file = Path(path or "")
    return pages.picture(file.read_bytes(), caption) if file.is_file() else ""


def _screen(number: int, screen: SeenScreen, result: Exploration) -> str:
    picture = _picture(screen.picture, screen.name)
    faults = sum(fault.screen == number and not fault.ignored_because for fault in result.faults)
    ways = [f"{for_html(how)} → {_link(to, result)}" for to, how in sorted(screen.leads_to.items())]
    findings = [for_html(f"{it.kind}: {explaining.fault(it)} ({it.source})") for it in screen.findings]
    summary = f"<summary>{count(len(findings), 'audit finding')}</summary>"
    audit = f"<details>{summary}{_list('ul', findings)}</details>" if findings else ""
    mark = f' <span class="failed">{count(faults, "fault")}</span>' if faults else ""
    return (
        f'<article id="screen-{number}"><h3>{for_html(screen.name)}{mark}</h3>'
        f"{picture}{_list('ul', ways)}{audit}</article>"
    )
