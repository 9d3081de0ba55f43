"""HAR files and the simulated plugins' variations, with no app."""

import base64
import json

import pytest
from marionette_mcp.phone.native import Native

from marionette_mcp.facts import Request
from marionette_mcp.phone import har
from marionette_mcp.secrets.hiding import Secrets


def har_of(body):
    request = Request(id="r1", method="GET", url="https://a.test/me?token=abc", status=200)
    return har.text_of([har.Exchange(0, request, {}, body)], Secrets().hide)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_har_keeps_its_types_and_loses_its_credentials(tmp_path, encoding, newline):
    text = har_of(json.dumps({"token": "abc", "token_ttl": 3.5, "name": "Zoë"}).encode())
    (tmp_path / "a.har").write_text(text, encoding=encoding, newline=newline)
    (stub,) = har.stubs_in(str(tmp_path / "a.har"), None)
    assert stub["url"] == "https://a.test/me?token=*"
    assert json.loads(base64.b64decode(stub["body"])) == {"token": "[hidden]", "token_ttl": 0, "name": "Zoë"}


def test_a_har_keeps_bytes(tmp_path):
    (tmp_path / "a.har").write_text(har_of(b"\x89PNG"), encoding="utf-8")
    assert base64.b64decode(har.stubs_in(str(tmp_path / "a.har"), None)[0]["body"]) == b"\x89PNG"


@pytest.fixture
def native(tmp_path):
    native = Native(tmp_path)
    native.start(None)
    yield native
    native.wipe()


def test_a_database_cannot_reach_the_developers_files(native, tmp_path):
    def call(method, **args):
        return native.answer("com.tekartik.sqflite", method, args)

    assert "outside" in call("openDatabase", path=str(tmp_path / "mine.db"))["message"]
    number = call("openDatabase", path="own.db")["result"]["id"]
    for sql in (f"ATTACH '{tmp_path}/mine.db' AS mine", f"VACUUM INTO '{tmp_path}/mine.db'"):
        assert call("execute", id=number, sql=sql)["error"] == "sqlite_error"
    assert not (tmp_path / "mine.db").exists()


def test_a_method_or_arguments_that_we_do_not_know_get_no_answer(native):
    assert native.answer("plugins.flutter.io/url_launcher", "teleport", {}) == {}
    assert native.answer("plugins.flutter.io/url_launcher", "launch", {"address": "a"}) == {}
