"""Models, their keyboards, and what the system tells an app."""

import io

from PIL import Image


def test_a_model_gives_its_metrics_and_its_platform(agent):
    asked = "[WidgetsBinding.instance.platformDispatcher.views.first].map((v) => [v.devicePixelRatio, v.padding.top])"
    assert "393×852" in agent.set_display(model="iphone")
    assert "[3.0, 177.0]" in agent.evaluate(expression=f"'${{{asked}}}'")
    assert "iOS" in agent.evaluate(expression="ThemeData().platform")
    assert "915×412" in agent.set_display(model="pixel", orientation="landscape")
    assert "android" in agent.evaluate(expression="ThemeData().platform")


def test_an_app_is_shown_only_in_the_orientations_that_it_allows(agent):
    def prefer(*names):
        wanted = ", ".join(f"DeviceOrientation.{name}" for name in names)
        agent.evaluate(expression=f"SystemChrome.setPreferredOrientations([{wanted}])", library="lib/errands.dart")
        return agent.screen()

    agent.set_display(model="iphone")
    assert "852×393" in prefer("landscapeLeft", "landscapeRight")
    assert "177.0" in agent.evaluate(expression="WidgetsBinding.instance.platformDispatcher.views.first.padding.left")
    assert "393×852" in prefer("portraitUp")
    turned = agent.set_display(orientation="landscape")
    assert turned.line("393×852", "It stays in portrait", "setPreferredOrientations")
    assert "852×393" in prefer()


def test_the_keyboard_rises_covers_shows_and_is_dismissed(agent):
    def bottom():
        picture = Image.open(io.BytesIO(agent.take_screenshots().images[0])).convert("RGB")
        return picture.getpixel((3, picture.height - 5))

    agent.set_display(model="iphone")
    agent.open_link(url="/form")
    page = bottom()
    assert "The keyboard is up" in agent.enter_text(text="Name", input="Ada")
    assert bottom() != page
    assert "keyboard" in agent.fails("tap", text="Send", timeout=0)
    assert "Sent" not in agent.screen()
    assert "Screen /" not in agent.press_back_button()
    assert bottom() == page
    assert "Sent" in agent.tap(text="Send")


def test_audit_finds_what_a_notch_and_the_keyboard_hide(agent):
    agent.open_link(url="/form")
    assert "safe area" not in agent.audit()
    agent.enter_text(text="Note", input="x")
    found = agent.audit(displays=["iphone", "tablet"])
    assert found.line("safe area", "Top line", "iphone")
    assert found.line("keyboard", "Note", "iphone")
    assert "800×600" in agent.screen()


def test_text_has_a_phones_metrics_on_a_host_with_no_fonts(agent):
    text = "TextSpan(text: 'illicit Wow', style: TextStyle(fontFamily: 'Roboto', fontSize: 100))"
    width = agent.evaluate(expression=f"(TextPainter(text: {text}, textDirection: .ltr)..layout()).width.round()")
    assert 440 < int(width.split()[0]) < 470
    assert "font" not in agent.audit()


def test_a_link_is_opened_or_refused(agent):
    assert "Screen /form" in agent.open_link(url="https://example.com/form")
    assert "Not opened" in agent.fails("open_link", url="/nowhere")


def test_the_lifecycle_passes_through_the_states_between(agent):
    agent.evaluate(expression="states.clear()")
    agent.set_lifecycle(state="paused")
    agent.set_lifecycle(state="resumed")
    assert "inactive hidden paused hidden inactive resumed" in agent.evaluate(expression="states.join(' ')")
    assert "Paste:" in agent.tap(text="Paste")
