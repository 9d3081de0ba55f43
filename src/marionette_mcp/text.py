"""Keeps other people's text from posing as ours, and secrets out of what we write."""

import json
import re
from typing import Any

Json = dict[str, Any]

# Line breaks and direction overrides that JSON leaves bare, and halves of characters, which cannot be encoded.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_AUTH_CODE = re.compile(r"(:\d+/|%3A\d+%2F)[\w-]{11}(=|%3D)", re.IGNORECASE)


def quote(value: object) -> str:
    """`value` as JSON on one line."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def bare(text: str) -> str:
    """A name or a path as it is, unless it needs quotes."""
    return text if re.fullmatch(r"[\w/.:<>$@+-]+", text) else quote(text)


def one_line(message: str) -> str:
    """A message from our Dart code, whose own quoting leaves the characters that `quote` escapes."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", message).replace("\n", "\\n").replace("\r", "\\r")


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… (+{len(text) - most})"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def without_auth_codes(text: str) -> str:
    return _AUTH_CODE.sub(r"\1…", text)
