"""The listing shows what a person sees, each thing once."""

import re

import pytest

plain = pytest.mark.plain


def things(listing):
    return [re.sub(r"^e\d+ Type: ", "", line) for line in listing.splitlines()[1:]]


@plain
@pytest.mark.debug_only
def test_a_design_system_needs_no_configuration(scene):
    assert things(scene("kit")) == [
        'KitField, text: "Email", value: ""',
        'KitField, text: "Password", value: 0 hidden characters',
        'KitButton, text: "Sign in"',
        'KitButton, text: "Register", disabled',
    ]


@plain
def test_what_cannot_be_seen_is_not_listed(scene):
    assert things(scene("unreachable")) == [
        'KitButton, text: "Disabled", disabled',
        'KitButton, text: "Ignored", blocked',
        'KitButton, text: "Absorbed", blocked',
        'KitButton, text: "Under glass", blocked',
        "GestureDetector",
        'KitButton, text: "Outside its parent", blocked',
        'Text, text: "Watermark"',
        'Text, text: "First tab"',
    ]


@plain
@pytest.mark.debug_only
def test_semantics_and_inline_widgets(scene, stage, agent):
    assert things(scene("painted")) == [
        'Semantics, text: "Volume: 70%"',
        'Semantics, text: "Painted button"',
        'Text, text: "Inbox"',
        'KitButton, text: "3 new"',
        'Semantics, text: "**Bold** move"',
        'Text, text: "Bold move"',
    ]
    agent.tap(text="Painted button")
    agent.tap(text="3 new")
    agent.wait_for(text="Volume: 70%")
    assert stage.events == ["painted", "badge"]


@plain
def test_the_apps_text_cannot_pose_as_an_entry(scene):
    line = scene("names").line("posing")
    assert re.fullmatch(r'e\d+ Type: KitButton, text: "Hi\\"\\ne99 Type: Text, text: \\"posing"', line)


@plain
def test_a_dense_screen_is_capped_and_can_be_narrowed(scene, agent):
    listing = scene("grid", 900)
    assert len(listing.splitlines()) == 202
    assert listing.endswith("… and 700 more. Narrow the listing with within or query.")
    assert things(agent.screen(query="777")) == ['GestureDetector, text: "777"']


@plain
def test_within_and_bounds(scene, agent):
    scene("cards")
    assert things(agent.screen(within="card-Film"))[1:] == [
        'Text, text: "Film"',
        'KitButton, text: "Join", key: "join"',
    ]
    assert re.search(r"at 0,0 800×\d+$", agent.screen(bounds=True).line("card-Chess"))


@plain
def test_a_bar_over_the_body_comes_first_and_pictures_tell_nameless_controls_apart(scene):
    assert things(scene("layers")) == [
        'Text, text: "Title"',
        'GestureDetector, image: "pear.png"',
        "GestureDetector, icon: ownHeart",
    ]


def test_the_counter_template(scene, agent):
    assert things(scene("template"))[-1] == 'FloatingActionButton, text: "Increment"'
    assert agent.tap(text="Increment").line('Type: Text, text: "1"')


def test_a_typical_screen_takes_under_a_thousand_characters(scene):
    listing = scene("typical")
    assert len(things(listing)) == 15
    assert len(listing) < 1000


@pytest.mark.debug_only
def test_buttons_and_tiles(scene, stage, agent):
    assert things(scene("buttons")) == [
        'ElevatedButton, text: "Elevated"',
        'FilledButton, text: "Off", disabled',
        'OutlinedButton, text: "Send"',
        "IconButton, icon: delete",
        'ActionChip, text: "Chip"',
        'InputChip, text: "Tag", disabled',
        'InputChip, text: "Delete"',
        'ListTile, text: "Title · Subtitle"',
        'IconButton, text: "More"',
        'Text, text: "Tea"',
        'Text, text: "£3"',
        'TextButton, text: "Buy"',
        'ListTile, text: "Locked", disabled',
        'CupertinoButton, text: "Cupertino"',
        'CupertinoButton, text: "Cupertino off", disabled',
    ]
    for text in ("Elevated", "Send", "Chip", "Delete", "Subtitle", "More", "Buy", "Cupertino"):
        agent.tap(text=text)
    for text in ("Off", "Locked", "Cupertino off"):
        assert "is disabled" in agent.fails("tap", text=text, timeout=0)
    assert stage.events == ["elevated", "icon", "chip", "untag", "tile", "more", "buy", "ios"]


@pytest.mark.debug_only
def test_material_toggles_show_their_state(scene, stage, agent):
    assert things(scene("toggles"))[:-1] == [
        'Checkbox, text: "Agree", unchecked',
        'SwitchListTile, text: "Wi-Fi", checked',
        'Radio<int>, key: "small", checked',
        'RadioListTile<int>, text: "Large", unchecked',
        'Slider, value: "0.2", range: "0 to 1", key: "volume"',
        'RangeSlider, value: "0.2 to 0.6", range: "0 to 1"',
        'FilterChip, text: "Vegan"',
        'SegmentedButton<String>, text: "Day", selected',
        'SegmentedButton<String>, text: "Night"',
        'Switch, key: "fixed", checked, disabled',
        'ExpansionTile, icon: expand_more, text: "Details"',
    ]
    assert agent.tap(text="Agree").line("~ ", "Agree", ", checked")
    assert agent.tap(text="Wi-Fi").line("~ ", "Wi-Fi", "unchecked")
    assert agent.tap(text="Large").line("~ ", "small", "unchecked")
    agent.tap(type="Radio", index=0)
    assert agent.tap(text="Vegan").line("~ ", "Vegan", "selected")
    assert agent.tap(text="Night").line("~ ", "Night", "selected")
    assert agent.tap(text="Details").line("+ ", "Inside")
    assert stage.events == ["agree=true", "wifi=false", "size=2", "size=1", "vegan=true", "slot={Night}"]


@pytest.mark.debug_only
def test_cupertino_controls_show_their_state(scene, stage, agent):
    assert things(scene("cupertino")) == [
        'CupertinoSwitch, text: "Dark", unchecked',
        "CupertinoCheckbox, checked",
        'CupertinoSlider, value: "0.5", range: "0 to 1"',
        'CupertinoSlidingSegmentedControl<String>, text: "Map", selected',
        'CupertinoSlidingSegmentedControl<String>, text: "List"',
        'CupertinoContextMenu, text: "Photo"',
        'CupertinoTextField, text: "City", value: ""',
        'CupertinoSearchTextField, text: "Search", value: ""',
        'CupertinoTabBar, text: "Start", selected',
        'CupertinoTabBar, icon: star, text: "Stars"',
    ]
    agent.tap(text="Dark")
    agent.tap(text="List")
    agent.enter_text(text="City", input="X")
    agent.tap(text="Stars")
    agent.swipe(type="CupertinoSlider", direction="right")
    assert stage.events[:4] == ["dark=true", "view=List", "X", "tab=1"]
    assert stage.events[-1] == "level=1.0"


@pytest.mark.debug_only
def test_tabs_menus_and_drawers(scene, stage, agent):
    assert scene("navigation").line("Inbox").endswith('Tab, text: "Inbox", selected')
    assert agent.tap(text="Sent").line("+ ", "Nothing sent")
    agent.tap(text="People")
    assert agent.tap(text="Show menu").line("Print", "disabled")
    agent.tap(text="Archive")
    drawer = agent.tap(text="Open navigation menu")
    assert "Drawer on top" in drawer
    assert things(drawer[drawer.index("Screen") :]) == [
        'GestureDetector, text: "Dismiss"',
        'ListTile, text: "Settings"',
    ]
    agent.tap(text="Settings")
    assert stage.events == ["section=1", "archive", "settings"]


@pytest.mark.debug_only
def test_a_tab_with_no_caption_shows_its_icon(scene):
    assert things(scene("bare tabs"))[1] == 'BottomNavigationBar, icon: star, text: "Tab 2 of 2"'


def test_drop_downs_pickers_and_snack_bars(scene, stage, agent):
    assert "Blue" not in scene("menus"), "a drop-down lays out its items only to measure them"
    agent.tap(text="Pear")
    agent.tap(text="Plum")
    agent.tap(text="Colour")
    agent.tap(text="Blue")
    agent.tap(text="Edit")
    agent.tap(text="Copy")
    agent.tap(text="Date")
    agent.tap(text="17")
    agent.tap(text="OK")
    assert agent.tap(text="Snack").line("+ ", "Deleted")
    agent.tap(text="Undo")
    assert stage.events == ["fruit=Plum", "blue", "copy", "2030-05-17 00:00:00.000", "undo"]


def test_a_password_that_a_person_typed_stays_hidden(scene, stage, agent):
    listing = scene("password", "s3cret-word")
    assert things(listing)[0] == 'TextFormField, text: "Password", value: 11 hidden characters, error: "Too short"'
    replies = [
        agent.tap(text="Reveal"),
        agent.tap(text="Leak"),
        agent.inspect(text="Password"),
        agent.screen(query="s3cret"),
        agent.get_logs(),
        agent.fails("tap", text="s3cret", timeout=0).partition("\n")[2],
        agent.enter_text(text="Password", input="!", append=True),
    ]
    assert stage.events == ["s3cret-word"]
    assert 'Error: "Bad state: bad password [hidden]"' in replies[1]
    assert "Nothing to list" in replies[3]
    assert not [reply for reply in replies if "s3cret" in reply]


@pytest.mark.debug_only
def test_a_check_box_drawn_with_an_icon_shows_its_state(scene, agent):
    assert "icon: check_box_outline_blank," in scene("absorbed").line("Breakfast")
    assert agent.tap(text="Breakfast").line("~ ", "icon: check_box,")


def test_the_header_of_an_open_expansion_tile_is_expanded(scene, agent):
    assert 'text: "Outer"' in scene("folders").line("expanded")
    for name in ("Inner", "Other"):
        assert agent.tap(text=name).line(f'"{name}"', "expanded")
    agent.tap(text="Outer")
    assert 'text: "Other"' in agent.screen().line("expanded")


def test_a_picker_shows_its_value_and_scroll_to_sets_it(scene, stage, agent):
    assert scene("wheel").line("selected").endswith('"0 min", selected')
    for minutes in (2, 45):
        assert agent.scroll_to(text=f"{minutes} min").line(f'"{minutes} min", selected')
        assert stage.events[-1] == str(minutes)


@plain
def test_the_parts_that_a_painter_describes_are_listed_and_can_be_tapped(scene, stage, agent, way):
    listing = scene("chart")
    assert listing.line('text: "January", value: "40"')
    reply = agent.tap(ref=listing.ref('text: "February", value: "100"'))
    assert ("Sent tap to" if way == "desktop" else "took the tap") in reply
    agent.tap(text="January")
    assert stage.events == ["175.0", "25.0"]


@plain
def test_an_opaque_gradient_hides_what_is_beneath(scene):
    assert things(scene("splash")) == ['Text, text: "Loading"']


@pytest.mark.debug_only
def test_a_blank_screen_comes_with_the_error_that_made_it_so(scene):
    listing = scene("unbounded")
    assert "Nothing to list." in listing
    assert "hosts.dart" in listing.line("unbounded height")
