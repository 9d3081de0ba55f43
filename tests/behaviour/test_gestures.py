"""Gestures do what a hand would do."""

import pytest

plain = pytest.mark.plain


def gestures(stage):
    return [event for event in stage.events if " " not in event]


@plain
def test_each_kind_of_press_is_told_apart(scene, stage, agent):
    scene("pointers")
    for tool in ("tap", "double_tap", "long_press", "secondary_tap"):
        agent.does(tool, text="Pad")
    assert gestures(stage) == ["tap", "double", "long", "secondary"]


@plain
def test_events_have_real_times_and_a_device_of_their_own(scene, stage, agent):
    scene("pointers")
    agent.long_press(text="Pad", duration=700)
    down, up = (event.split() for event in stage.events if " " in event)
    assert int(down[1]) > 100, "the engine's own devices have small numbers"
    assert int(down[3]) > 0
    assert int(up[3]) - int(down[3]) >= 700


@plain
def test_hover_reveals_what_can_then_be_tapped(scene, stage, agent):
    scene("hover")
    assert agent.hover(text="Row").line("+ ", "Edit")
    agent.tap(text="Edit")
    assert stage.events == ["Edit"]


def test_hover_shows_a_tooltip(scene, agent):
    scene("menus")
    assert agent.hover(text="Why?").line("+ ", 'text: "Helpful words"')


@plain
@pytest.mark.parametrize("scale", [0.5, 2, 3])
@pytest.mark.parametrize("rival", ["", "rival"])
def test_a_pinch_gives_the_scale_asked_for(scene, stage, agent, scale, rival):
    scene("pinch", rival)
    agent.pinch_zoom(text="Map", scale=scale)
    assert float(stage.events[-1]) == pytest.approx(scale, rel=0.01)


@plain
def test_a_default_swipe_turns_one_page(scene, stage, agent):
    scene("pages")
    turned = agent.swipe(type="PageView", direction="left")
    assert turned.line("+ ", "Page 1")
    agent.swipe(text="Page 1", direction="left")
    agent.swipe(startX=100, startY=300, endX=700, endY=300)
    assert stage.events == ["1", "2", "1"]


@plain
def test_a_default_swipe_dismisses_a_row(scene, stage, agent):
    scene("dismiss")
    assert agent.swipe(text="Tea", direction="left").line("- ", "Tea")
    assert stage.events == ["Tea"]


@plain
def test_drag_and_drop(scene, stage, agent, way):
    scene("drop")
    agent.drag(text="Pear", to="Bowl")
    agent.drag(text="Plum", to="Bowl")
    if way == "desktop":
        assert agent.drag(text="Plum", to="Bowl", hold=0).startswith("Sent drag to")
    else:
        assert "nothing acted on it" in agent.fails("drag", text="Plum", to="Bowl", hold=0)
    assert stage.events == ["pear", "plum"]


@pytest.mark.debug_only
def test_drag_reorders_a_list(scene, stage, agent):
    assert "takes drag" in scene("reorder").line("One")
    agent.drag(text="One", to="Three")
    assert stage.events == ["Two Three One"]


def values_in(line):
    """Those of a slider's thumbs."""
    return [float(number) for number in line.split('value: "')[1].split('"')[0].split(" to ")]


def test_drag_moves_a_slider(scene, stage, agent):
    scene("toggles")
    y = int(agent.screen(query="volume", bounds=True).split(" at ")[1].split()[0].split(",")[1]) + 20
    reply = agent.drag(key="volume", to_coordinates={"x": 400, "y": y})
    assert values_in(reply.line("~ ")) == pytest.approx([0.5], abs=0.01)
    assert float(stage.events[-1].removeprefix("volume=")) == pytest.approx(0.5, abs=0.01)


@plain
def test_back_pops_a_route_and_never_closes_the_app(scene, stage, agent):
    scene("routes")
    agent.tap(text="Open")
    assert "Only below" in agent.press_back_button()
    assert "root route" in agent.fails("press_back_button")
    agent.tap(text="Save")
    assert stage.events == ["page save"]


@plain
def test_back_says_when_the_app_holds_on(scene, stage, agent):
    scene("guarded")
    assert "kept the route open" in agent.press_back_button()
    assert stage.events == ["popped false"]


def test_a_swipe_takes_a_slider_by_its_thumb(scene, stage, agent):
    scene("toggles")
    one = agent.swipe(key="volume", direction="left", distance=75)
    assert values_in(one.line("~ ")) == pytest.approx([0.1], abs=0.005)
    two = agent.swipe(type="RangeSlider", direction="right", distance=75)
    assert values_in(two.line("~ ")) == pytest.approx([0.2, 0.7], abs=0.005)


def test_back_says_when_a_nested_navigator_does_not_get_it(scene, agent):
    scene("nested navigator")
    assert "nested Navigator" in agent.fails("press_back_button")
    assert agent.screen().line("Detail")


@pytest.mark.on("attached")
def test_a_gesture_that_nothing_takes_is_reported_as_such(scene, agent):
    scene("splash")
    assert "No control there takes pinch_zoom" in agent.pinch_zoom(text="Loading", scale=2)
    assert "No control there takes double_tap" in agent.double_tap(text="Loading")
    scene("pointers")
    assert "No control" not in agent.double_tap(text="Pad")


def test_a_double_tap_on_a_plain_button_is_reported_as_two_taps(scene, agent, way):
    scene("counter")
    reply = agent.double_tap(text="Add")
    assert ("Sent double_tap to" if way == "desktop" else "twice. It takes no double tap") in reply
    assert "Count 2" in reply
