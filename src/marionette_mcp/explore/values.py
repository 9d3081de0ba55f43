"""What to type into a field."""

import re

from marionette_mcp.protocol.messages import Control

# By what its label or its keyboard says. The first that fits is taken.
_SUITABLE = {
    r"e-?mail": "ada@example.com",
    r"\b(pin|otp|code|cvv|cvc)\b": "123456",
    r"passw": "Correct-horse-9",
    r"(?<!type\.)phone|mobile": "+15555550123",
    r"url|website|link": "https://example.com",
    r"card": "4242424242424242",
    r"zip|postal|postcode": "10115",
    r"year": "2000",
    r"\bdate|birth": "2000-01-31",
    r"number|amount|price|quantity|\bage\b|count\b|weight|height": "3",
    r"city|town": "London",
    r"address|street": "1 High Street",
    r"name": "Ada Lovelace",
    r"search|filter|find": "a",
    # Many an amount asks for a telephone's keyboard too.
    r"type\.phone": "+15555550123",
}
_AWKWARD_NUMBERS = ("", "0", "1.5", "-1", "9" * 20, "abc")
_AWKWARD_TEXTS = ("Long " * 60, "", " 😀 مرحبا <b>'\"%s\\ ", "-1", "0", "9" * 20)


def _about(field: Control) -> str:
    entry = field.entry
    return " ".join(filter(None, [entry.text, entry.hint, entry.key, entry.identifier, field.keyboard])).lower()


def suitable(field: Control) -> str:
    return next((value for words, value in _SUITABLE.items() if re.search(words, _about(field))), "Test entry")


def awkward(field: Control) -> tuple[str, ...]:
    """Those that break most apps come first."""
    return _AWKWARD_NUMBERS if suitable(field).isdigit() else _AWKWARD_TEXTS


def is_awkward(text: str | None) -> bool:
    return text in (*_AWKWARD_NUMBERS, *_AWKWARD_TEXTS)


def narrows(field: Control) -> bool:
    """Whether text in it would take rows off the screen."""
    return bool(re.search("search|filter|find", _about(field)))


def is_empty(field: Control) -> bool:
    return not (field.entry.value or field.entry.hidden)
