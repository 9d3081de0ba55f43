"""Keeps passwords and credentials out of the app's text."""

import json
import re
from urllib.parse import quote_plus

HIDDEN = "[hidden]"
SHORTEST = 4  # Shorter ones would blot out ordinary text, and so give themselves away.
MOST = 64

_WORDS = (
    r"passw(?:or)?d|passphrase|pwd|secret|token|api[-_]?key|authorization|cookie|credential|signature|session[-_]?id"
)
_NAME = re.compile(rf"{_WORDS}|^(?:pass|pin|otp|key|sig|auth|jwt|code|cvv|cvc)$|[-_](?:key|auth|jwt)$", re.IGNORECASE)
_JSON_MEMBER = re.compile(r'"([^"\\]{1,80})"(\s*:\s*)("(?:[^"\\]|\\.)*"?|\d+)')
_FORM_FIELD = re.compile(r"(?<![\w.\[\]%-])([\w.\[\]%-]{1,80})=([^&\s]*)")
_MULTIPART = re.compile(r'(name="([^"]{1,80})"[^\n]*\n(?:[^\r\n]+\r?\n){0,4}\r?\n)[^\r\n]*')


def is_credential(name: str) -> bool:
    return bool(_NAME.search(name))


def hide_credentials(text: str) -> str:
    """Blanks values with telling names in a URL, a form or JSON."""
    text = re.sub(r"(?<=://)[^/@\s]{1,200}@", f"{HIDDEN}@", text)
    text = _MULTIPART.sub(lambda m: m[1] + HIDDEN if is_credential(m[2]) else m[0], text)

    def member(match: re.Match[str]) -> str:
        is_status = match[1].lower() in ("code", "key")  # In a body these are rarely secrets.
        return f'"{match[1]}"{match[2]}"{HIDDEN}"' if is_credential(match[1]) and not is_status else match[0]

    text = _JSON_MEMBER.sub(member, text)
    return _FORM_FIELD.sub(lambda m: f"{m[1]}={HIDDEN}" if is_credential(m[1]) else m[0], text)


class Secrets:
    """The passwords that have stood in the app's fields."""

    def __init__(self) -> None:
        self._known: dict[str, None] = {}
        self._pattern: re.Pattern[str] | None = None

    def __contains__(self, text: object) -> bool:
        return text in self._known

    def add(self, password: str) -> None:
        if SHORTEST <= len(password) <= 1000 and password not in self._known:
            self._known[password] = None
            if len(self._known) > MOST:
                del self._known[next(iter(self._known))]
            forms = {form for known in self._known for form in (known, quote_plus(known), json.dumps(known)[1:-1])}
            self._pattern = re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))))

    def scrub(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text) if self._pattern else text
