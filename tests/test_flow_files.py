"""How flow files are read. No app is needed."""

import pytest

from marionette_mcp import (
    BadInput,
    catalog,  # noqa: F401  (it declares the steps)
)
from marionette_mcp.steps import flow_file
from tests.support.flows import write_flow


def arguments_in(path, **values):
    return [call.args for call in flow_file.load(path).resolve(values)]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("tapp: Add", 'There is no step "tapp". Did you mean tap?'),
        ("tap: {txt: Add}", 'tap has no argument "txt". Did you mean text?'),
        ("tap: {ref: e3}", "Refs and app names last for one run"),
        ("long_press: {text: Add, duration: soon}", "duration must be a whole number"),
        ("enter_text: {text: Add, input: '${UNSET_VARIABLE}'}", "The variable UNSET_VARIABLE has no value"),
        ("tap: {text: Add, within: {ref: e3}}", "Refs and app names last for one run"),
        ("tap: {text: Add, within: '${EMPTY}'}", "within is empty, because EMPTY is"),
        ("swipe: {direction: '${WAY}'}", "direction must be one of"),
        ("press_back_button: now", "takes no bare text"),
        ("tap: [", "not valid YAML"),
        ("tap: {text: &a [x, x], key: [*a, *a]}", "Aliases are not allowed"),
        ("tap: " + "[" * 5000, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, mistake, message):
    bad = write_flow(tmp_path / "bad.yaml", "tap: Add", mistake)
    with pytest.raises(BadInput) as refused:
        arguments_in(bad, EMPTY="", WAY="round")
    assert str(refused.value).startswith((f"{bad}:4: ", f"{bad}:5: This is not valid YAML"))
    assert message in str(refused.value)


def test_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "f.yaml").write_bytes("\ufeffVersion: 1\r\n\r\nSteps:\r\n  - Tap:\r\n      Text: Add\r\n".encode())
    assert arguments_in(tmp_path / "f.yaml") == [{"text": "Add"}]


def test_a_variable_may_stand_for_any_argument(tmp_path):
    steps = ["set_display: {size: '${SIZE}', locale: '${LANG}'}", "wait_for: {text: a, state: '${STATE}'}"]
    assert arguments_in(write_flow(tmp_path / "f.yaml", *steps), SIZE="phone", LANG="de", STATE="Gone") == [
        {"size": "phone", "locale": "de"},
        {"text": "a", "state": "gone"},
    ]


def test_an_included_flow_brings_its_steps_paths_and_seed(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/logo.png").touch()
    write_flow(tmp_path / "parts/in.yaml", "stub_request: {url: /logo, file: logo.png}", head="seed: 4\n")
    flow = flow_file.load(write_flow(tmp_path / "a.yaml", "include: parts/in.yaml", "tap: Add", head="tags: A, b\n"))
    assert (flow.seed, flow.tags) == (4, ("a", "b"))
    stub, tap = flow.resolve({})
    assert (str(stub.args["file"]), tap.args) == (str(tmp_path / "parts/logo.png"), {"text": "Add"})


def test_a_flow_that_includes_itself_is_refused_with_its_line(tmp_path):
    write_flow(tmp_path / "b.yaml", "include: a.yaml")
    with pytest.raises(BadInput, match=r"a\.yaml:4: .*b\.yaml:3: a\.yaml includes itself"):
        flow_file.load(write_flow(tmp_path / "a.yaml", "tap: Add", "include: b.yaml"))
