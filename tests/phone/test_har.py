"""Writing and reading HAR files, with no app."""

import base64
import json

import pytest

from marionette_mcp import BadInput
from marionette_mcp.events.requests import Exchange, Side
from marionette_mcp.facts import Request
from marionette_mcp.phone import har, har_text
from marionette_mcp.secrets.hiding import Secrets

CLAIMS = base64.urlsafe_b64encode(b'{"sub": "ada", "exp": 1900000000}').decode().rstrip("=")
JWT = f"eyJhbGciOiJIUzI1NiJ9.{CLAIMS}.signature-secret"


def written(body, sent=b"", headers=(), pin="", **request):
    request = Request(id="r1", method="POST", **{"url": "https://a.test/me?token=abc", "status": 200, **request})
    (secrets := Secrets()).add(pin)
    exchange = Exchange(request, 0, Side([], sent, len(sent)), Side(list(headers), body, len(body)))
    return har_text.text_of([exchange], secrets)


def entry(url="https://a.test/a", status=200, sent=None, headers=(), **content):
    request = {"method": "POST", "url": url, "postData": {"text": sent}} if sent else {"method": "GET", "url": url}
    pairs = [{"name": name, "value": value} for name, value in headers]
    return {"request": request, "response": {"status": status, "headers": pairs, "content": content}}


@pytest.fixture
def load(tmp_path):
    def load(*entries, text=None, encoding="utf-8", newline="\n"):
        text = text or json.dumps({"log": {"entries": entries}})
        (tmp_path / "a.har").write_text(text, encoding=encoding, newline=newline)
        return har.load(str(tmp_path / "a.har"))

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_har_keeps_its_types_and_loses_its_credentials(load, encoding, newline):
    text = written(json.dumps({"token": "abc", "token_ttl": 3.5, "name": "Zoë"}).encode())
    (stub,) = load(text=text, encoding=encoding, newline=newline).stubs
    assert stub.url == "https://a.test/me?token=[hidden]"
    assert json.loads(stub.body) == {"token": "[hidden]", "token_ttl": 0, "name": "Zoë"}


def test_a_har_keeps_bytes(load):
    assert load(text=written(b"\x89PNG")).stubs[0].body == b"\x89PNG"


def test_what_is_hidden_keeps_a_shape_that_the_app_can_read(load):
    body = json.dumps({"access_token": JWT, "token_type": "Bearer", "link": f"/next/{JWT}"}).encode()
    headers = [
        ("set-cookie", "id=cookie-secret; Path=/"),
        ("authorization", f"Bearer {JWT}"),
        ("location", f"/a#{JWT}"),
    ]
    text = written(body, b'{"password": "typed-secret", "user": "ada"}', headers, url=f"https://a.test/{JWT}")
    assert "-secret" not in text
    (stub,) = load(text=text).stubs
    answer = json.loads(stub.body)
    assert (answer["access_token"].split(".")[1], answer["token_type"]) == (CLAIMS, "Bearer")
    assert dict(stub.headers)["set-cookie"] == "id=[hidden]; Path=/"
    assert CLAIMS in dict(stub.headers)["authorization"]


def test_bodies_tell_requests_apart_only_where_they_differ(load):
    stubs = load(entry(sent='{"n": 1}', text="one"), entry(sent='{"n": 2}', text="two")).stubs
    assert {stub.request_body: stub.body for stub in stubs} == {'{"n": 1}': b"one", '{"n": 2}': b"two"}
    assert load(entry(sent='{"n": 1}')).stubs[0].request_body is None
    assert load(entry(sent='{"query": "{tea}"}')).stubs[0].request_body == '{"query": "{tea}"}'


def test_repeated_requests_get_their_answers_in_turn_and_then_the_last(load):
    stubs = load(*(entry(text=text) for text in "abc")).stubs
    assert [(stub.body, stub.times) for stub in reversed(stubs)] == [(b"a", 1), (b"b", 1), (b"c", None)]


def test_what_browsers_save_becomes_what_an_app_would_get(load):
    headers = [("Set-Cookie", "a=1\nb=2"), ("set-cookie", "c=3"), ("Content-Encoding", "br"), (":status", "304")]
    (stub,) = load(entry(status=304, headers=headers, text="cached")).stubs
    assert (stub.status, stub.body) == (200, b"cached")
    assert stub.headers == [("set-cookie", cookie) for cookie in ("a=1", "b=2", "c=3")]


def test_entries_that_cannot_be_used_are_named_and_the_rest_serve(load):
    unanswered = {"request": {"method": "GET", "url": "https://a.test/lost"}}
    loaded = load(
        unanswered,
        entry("https://a.test/big", size=9),
        entry("data:,a"),
        7,
        entry(status=304, size=5),
        entry(_file="gone.txt"),
        entry(text="ok"),
    )
    assert [stub.body for stub in loaded.stubs] == [b"ok"]
    assert {note.name: note.message for note in loaded.notes} == {
        "unanswered": "1 (GET https://a.test/lost)",
        "without its body": "3 (GET https://a.test/big, GET https://a.test/a, GET https://a.test/a)",
        "no HTTP": "1 (GET data:,a)",
        "malformed": "1 (entry 4)",
    }
    with pytest.raises(BadInput, match=r"0 usable responses.*unanswered: 1"):
        load(unanswered)


def test_a_pin_is_hidden_without_breaking_json(load):
    (stub,) = load(text=written(b'{"price": 112340, "n": 1234, "note": "pin 1234"}', pin="1234")).stubs
    assert json.loads(stub.body) == {"price": 112340, "n": 0, "note": "pin [hidden]"}


def test_a_request_that_got_no_answer_gets_none_again(load):
    assert load(text=written(b"", status=None, error="refused")).stubs[0].fail == "offline"
    assert load(text=written(b"", status=None)).stubs[0].fail == "timeout"


def test_a_time_in_a_url_may_differ_once_no_exact_match_is_left(load):
    stubs = load(entry("https://a.test/a?since=1800000000000&page=2")).stubs
    assert [stub.url.partition("?")[2] for stub in stubs] == ["since=[hidden]&page=2", "since=1800000000000&page=2"]
