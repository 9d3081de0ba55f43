"""inspect, get_network, evaluate, screenshots, set_display and audit."""

import asyncio
import io
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image

from marionette_mcp import aio
from tests.support.agent import Agent, eventually
from tests.support.stage import GALLERY, place_of

TARGETS, PAGES = "lib/plain/targets.dart", "lib/material/pages.dart"
BRAND = (0xBB, 0xDD, 0xFF)


def picture(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def test_inspect_leads_to_the_code(scene, agent):
    scene("cards")
    reply = agent.inspect(text="Join", within="Film")
    assert f"Created as KitButton {place_of(TARGETS, 'does(club)')}" in reply
    assert f"  in Row {TARGETS}:" in reply
    assert reply.line("size", "BoxConstraints")
    assert reply.endswith("Can be tapped.")


def test_inspect_names_the_widget_that_is_in_the_way(scene, agent):
    scene("unreachable")
    for text, culprit in {"Ignored": "IgnorePointer", "Transparent": "Opacity"}.items():
        place = place_of(TARGETS, f"button('{text}')")
        assert agent.inspect(text=text).line("Cannot be tapped", f"{culprit} ({place})")


@pytest.fixture
def backend():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            # Closing with the body unread would reset the connection. It is chunked, and ends with an empty chunk.
            while self.rfile.readline() not in (b"0\r\n", b""):
                pass
            self.rfile.readline()
            if self.path == "/drop":
                return
            time.sleep(0.4)
            self.send_response(401)
            self.send_header("Set-Cookie", "id=hunter2-cookie")
            self.send_header("Content-Length", "17")
            self.end_headers()
            self.wfile.write(b'{"why":"expired"}')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_requests_come_with_their_action_and_without_credentials(scene, agent, backend):
    scene("network", f"{backend}/session?api_key=hunter2-query&page=2")
    reply = agent.tap(text="Send")
    assert reply.line("~ ", "Got 401")
    request = reply.line(f"POST {backend}/session?api_key=[hidden]&page=2 → 401 in ")
    assert request in agent.get_network(query=backend)
    details = agent.get_network(id=request.split()[0])
    assert details.line("body", "ada")
    assert details.line("body", "expired")
    assert "hunter2" not in reply + details


def test_the_record_of_requests_is_read_only_after_a_tap_that_made_one(stage, backend, tmp_path):
    log = tmp_path / "debug.log"
    with Agent(env={"MARIONETTE_LOG": str(log)}) as agent:
        agent.connect(uri=stage.uri)
        for _ in range(2):
            stage.show("network", f"{backend}/session")
            assert agent.tap(text="Send").line(f"POST {backend}/session → 401")
            stage.show("counter")
            before = len(log.read_text(encoding="utf-8"))
            assert "Count 1" in agent.tap(text="Add")
            assert "getHttpProfile" not in log.read_text(encoding="utf-8")[before:]


@pytest.mark.on("binding")
def test_a_dropped_request_is_not_said_to_be_under_way(scene, agent, backend):
    scene("network", f"{backend}/drop")
    reply = agent.tap(text="Send")
    assert reply.line(f"POST {backend}/drop → no answer", "dropped")
    assert reply.line("Error:", "Connection closed")


def test_evaluate(scene, agent):
    scene("own state")
    assert agent.evaluate(expression="6 * 7") == "42"
    assert agent.evaluate(expression="'a' * 500") == f'String "{"a" * 500}"'
    assert agent.evaluate(expression="argument.isEmpty", library="lib/stage.dart") == "true"
    changed = agent.evaluate(expression="setState(() => _items.add('Jam'))", text="1 in the basket")
    assert changed.line("~ ", "2 in the basket")
    assert "[Tea, Jam]" in agent.evaluate(expression="_items", type="Basket")
    assert agent.evaluate(expression="Future.delayed(const Duration(milliseconds: 50), () => 5 % 3)") == "2"
    assert "does not compile" in agent.fails("evaluate", expression="nothing +")
    assert "threw" in agent.fails("evaluate", expression="<int>[].first")


@pytest.mark.on("attached")
def test_a_flag_removes_evaluate(scene, stage):
    scene("counter")
    args = {"expression": "did('ran')", "library": "lib/stage.dart"}
    with Agent("--no-evaluate") as agent:
        agent.connect(uri=stage.uri)
        assert "evaluate" not in agent.tools()
        assert "no tool" in agent.fails("evaluate", **args)

    # The library is where it is enforced, whatever the way in.
    async def evaluate(settings):
        async with await aio.Session(settings).open(stage.uri) as app:
            await app.evaluate(**args)

    with pytest.raises(aio.Unsupported, match="--no-evaluate"):
        asyncio.run(evaluate(aio.Settings(evaluate=False)))
    assert stage.events == []
    asyncio.run(evaluate(aio.Settings()))
    assert stage.events == ["ran"]


def test_an_image_pixel_is_a_tap_coordinate(scene, stage, agent):
    scene("transforms")
    image = picture(agent.take_screenshots().images[0])
    assert image.size == (800, 600)
    assert image.getpixel((503, 303)) == BRAND
    assert image.getpixel((497, 297)) == (255, 255, 255)
    agent.tap(coordinates={"x": 503, "y": 303})
    assert stage.events == ["Moved"]


def test_screenshots_crop_draw_refs_and_save(scene, agent):
    scene("transforms")
    crop = picture(agent.take_screenshots(text="Moved", scale=2).images[0])
    assert crop.width < 200
    assert crop.getpixel((12, 12)) == BRAND
    assert picture(agent.take_screenshots(refs=True).images[0]).getpixel((501, 301)) == (0xD8, 0x1B, 0x60)
    assert max(picture(agent.take_screenshots(scale=4).images[0]).size) == 2000
    assert not agent.take_screenshots(path="build/shot.png", overwrite=True).images
    assert "Pass overwrite" in agent.fails("take_screenshots", path="build/shot.png")
    assert Image.open(GALLERY / "build/shot.png").size == (800, 600)
    assert "inside the project" in agent.fails("take_screenshots", path="../" * 12 + "shot.png")


def test_set_display_and_reset(scene, stage, agent):
    real = scene("adaptive").line("wide").partition(" ")[2]
    try:
        changed = agent.set_display(size="phone", text_scale=2, brightness="dark", locale="pt-BR")
        assert "390 wide, 20 high, dark, pt_BR" in changed
        assert picture(agent.take_screenshots().images[0]).size == (390, 844)
        assert "500 wide, 20 high, dark" in agent.set_display(size="500x400")
        stage.show("transforms")
        agent.tap(text="Rotated")
        assert stage.events == ["Rotated"]
        stage.show("adaptive")
    finally:
        restored = agent.set_display(reset=True)
    assert real in restored
    assert "WIDTHxHEIGHT" in agent.fails("set_display", size="watch")


def test_audit_reports_each_fault_once_with_its_line(scene, agent):
    scene("flawed")
    report = agent.audit()
    assert report.startswith("5 findings")
    assert report.line("overflow", "50 px too narrow", place_of(PAGES, "width: 150"))
    assert report.line("cut-off text", place_of(PAGES, "Much too long"))
    assert report.line("no name", place_of(PAGES, "'bin'"))
    assert report.line("small tap target", "and 2 like it", place_of(PAGES, "Tiny"))
    assert report.line("low contrast", place_of(PAGES, "Faint"))


@pytest.mark.parametrize("name", ["template", "typical", "navigation", "table", "fields"])
def test_a_stock_material_screen_has_no_findings(scene, agent, name):
    scene(name)
    assert agent.audit(displays=["light", "dark"]).startswith("No findings")


def test_audit_sweeps_displays_and_puts_the_display_back(scene, agent):
    before = scene("adaptive").line("wide")
    report = agent.audit(displays=["small_phone 2x", "tablet dark"])
    assert report.line("overflow").endswith("on small_phone 2x")
    assert len(report.images) == 1
    assert agent.screen().line("wide") == before


@pytest.mark.on("attached", "binding")
def test_the_real_window_keeps_drawing_at_another_size_which_outlasts_the_platforms_metrics(scene, stage, agent):
    scene("counter")
    agent.set_display(size="phone")
    try:
        before = stage.vm.call("_flutter.screenshot")["screenshot"]
        agent.tap(text="Add")
        eventually(lambda: stage.vm.call("_flutter.screenshot")["screenshot"] != before)
        # As a phone does when its keyboard rises.
        size = "Size(2400, 1800)"
        real = f"_ViewConfiguration(size: {size}, devicePixelRatio: 3, viewConstraints: ViewConstraints.tight({size}))"
        agent.evaluate(expression=f"PlatformDispatcher.instance._updateWindowMetrics(0, {real})", library="dart:ui")
        assert "390×844" in agent.screen()
    finally:
        assert "800×600" in agent.set_display(reset=True)
