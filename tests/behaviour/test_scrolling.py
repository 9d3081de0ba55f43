"""Finding what is further along a list."""

import pytest

plain = pytest.mark.plain


def taps(stage):
    return [event for event in stage.events if " at " not in event]


def last_stop(stage, name):
    return [event for event in stage.events if event.startswith(f"{name} at ")][-1:]


@plain
@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("long", "Row 900"),
        ("middle", "Row 3"),
        ("middle", "Row 280"),
        ("reversed", "Row 150"),
        ("side by side", "Right 70"),
        ("shelves", "Shelf7 25"),
        ("endless", "Row 100"),
    ],
)
def test_scroll_to_reaches_a_row_that_is_not_built(scene, stage, agent, name, row):
    assert f'"{row}"' not in scene(name)
    assert agent.scroll_to(text=row).line("Type:", f'"{row}"')
    agent.tap(text=row, timeout=0)
    assert taps(stage) == [row]


@plain
def test_a_miss_names_the_lists_and_puts_them_back(scene, stage, agent):
    scene("middle")
    miss = agent.fails("scroll_to", text="Row 300")
    assert 'ListView "Row list" from end to end' in miss
    assert last_stop(stage, "Row") == ["Row at 5000"]


@plain
def test_a_tap_scrolls_to_what_is_built_and_points_to_scroll_to_otherwise(scene, stage, agent):
    scene("built")
    agent.tap(text="Row 55")
    assert taps(stage) == ["Row 55"]
    assert "scrolls further down" in scene("long")
    assert "use scroll_to" in agent.fails("tap", text="Row 500", timeout=0)


@plain
def test_the_target_ends_up_clear_of_a_pinned_header(scene, stage, agent):
    scene("pinned")
    for row in ("Row 18", "Row 2", "Row 60"):
        agent.scroll_to(text=row)
        top = agent.screen(bounds=True).line(f'"{row}"').split(" at ")[1].split()[0].split(",")[1]
        assert int(top) >= 350
        agent.tap(text=row)
    assert taps(stage) == ["Row 18", "Row 2", "Row 60"]


def test_the_sheets_list_moves_and_the_pages_does_not(scene, stage, agent):
    scene("modals")
    agent.tap(text="Sheet")
    agent.scroll_to(text="Item 120")
    agent.swipe(direction="up", key="Item list")
    agent.fails("scroll_to", text="Row 100")
    assert last_stop(stage, "Item")
    assert not last_stop(stage, "Row")


@pytest.mark.on("attached")
def test_with_no_list_to_search_the_long_timeout_is_not_waited_out(scene, agent):
    scene("splash")
    assert "no list is on screen" in agent.fails("scroll_to", text="Row 1", timeout=300)
