"""What counts as a credential in an app's text."""

import json

import pytest

from marionette_mcp import catalog
from marionette_mcp.results import ActionResult
from marionette_mcp.secrets.credentials import hide_credentials
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.steps.recorder import Performed, Recorder, Recording


@pytest.mark.parametrize("spelling", ['é "x" y!', "%C3%A9%20%22x%22%20y!", "%C3%A9+%22x%22+y%21", r"é \"x\" y!"])
def test_a_password_is_known_however_it_is_encoded(spelling):
    secrets = Secrets()
    secrets.add('é "x" y!')
    assert secrets.hide(f"sent {spelling}.") == "sent [hidden]."


def test_a_log_line_loses_its_credentials_and_keeps_what_explains_a_fault():
    line = 'code=404 key=theme {"access_token": "abc", "tokenCount": 3} Authorization: Bearer abcdefgh1'
    kept = 'code=404 key=theme {"access_token": "[hidden]", "tokenCount": 3} Authorization: Bearer [hidden]'
    assert hide_credentials(line, in_prose=True) == kept


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("{user: ada, password: my X1, age: 3}", "{user: ada, password: [hidden], age: 3}"),
        ("{'password': 'X1'}", "{'password': [hidden]}"),
        ("Authorization: Basic X1==", "Authorization: Basic [hidden]"),
        ("Sending: token: X1 now", "Sending: token: [hidden] now"),
        ("User(name: ada, apiKey: X1)", "User(name: ada, apiKey: [hidden]"),
        ('{"tokens": {"access": "X1", "ttl": 5}, "a": "b"}', '{"tokens": {"access": "[hidden]", "ttl": 5}, "a": "b"}'),
        ("{tokens: [X1, X2], id: 7}", "{tokens: [[hidden], [hidden]], id: 7}"),
        (
            "<user>ada</user><a:password t='x'>X1</a:password>",
            "<user>ada</user><a:password t='x'>[hidden]</a:password>",
        ),
        (
            "Failed, uri=http://a/me?access_token=X1&n=2",
            "Failed, uri=http://a/me?access_token=[hidden]&n=2",
        ),
        (
            "GET http://a/map?key=X1&sig=X2 key=theme",
            "GET http://a/map?key=[hidden]&sig=[hidden] key=theme",
        ),
        ('<login password="my X1" user="ada"/>', '<login password="[hidden]" user="ada"/>'),
        ("{privateKey: X1, sortKey: name}", "{privateKey: [hidden], sortKey: name}"),
        ("token: null, status: 404", "token: null, status: 404"),
    ],
)
def test_a_credential_is_hidden_in_each_form_that_apps_print(line, kept):
    assert hide_credentials(line, in_prose=True) == kept


def test_a_body_is_still_json_once_its_credentials_are_hidden():
    body = json.dumps({"tokens": [{"access": 'a"}', "scopes": ["x"]}], "secret": {}, "name": "Ada"})
    hidden = {"tokens": [{"access": "[hidden]", "scopes": ["[hidden]"]}], "secret": {}, "name": "Ada"}
    assert json.loads(hide_credentials(body)) == hidden


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        ("https://a.test/x.png?token=X1", "https://a.test/x.png?token=[hidden]"),
        ("https://a.test/x.png?token=", "https://a.test/x.png?token=[hidden]"),
        ('<img src="/x?sig=X1">', '<img src="/x?sig=[hidden]">'),
        (json.dumps({"token": 'X"1', "id": "a"}), json.dumps({"token": "[hidden]", "id": "a"})),
    ],
)
def test_hiding_a_credential_inside_a_text_of_a_body_leaves_the_rest(value, kept):
    body = json.dumps({"value": value, "name": "Ada Lovelace"}, separators=(",", ":"))
    assert json.loads(hide_credentials(body)) == {"value": kept, "name": "Ada Lovelace"}


def test_a_links_credential_is_recorded_as_a_variable():
    recorder = Recorder(Secrets(), Recording())
    recorder(Performed(catalog.ALL["open_link"], {"url": "shop://in?token=X1&tab=2"}, ActionResult()))
    assert [step.args for step in recorder.recording.steps] == [{"url": "shop://in?token=${TOKEN}&tab=2"}]
    assert recorder.values == {"TOKEN": "X1"}
