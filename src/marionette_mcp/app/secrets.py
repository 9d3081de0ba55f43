"""Keeps passwords and credentials out of the app's text."""

import json
import re
from urllib.parse import quote, quote_plus

HIDDEN = "[hidden]"
SHORTEST = 4  # Shorter ones would blot out ordinary text, and so give themselves away.
MOST = 64

_WORDS = (
    r"passw(?:or)?d|passphrase|pwd|secret|token|api[-_]?key|authorization|cookie|credential|signature|session[-_]?id"
)
_NAME = re.compile(rf"{_WORDS}|^(?:pass|pin|otp|key|sig|auth|jwt|code|cvv|cvc)$|[-_](?:key|auth|jwt)$", re.IGNORECASE)
_PLAINEST = re.compile(rf"(?:{_WORDS})$", re.IGNORECASE)
_JSON_MEMBER = re.compile(r'"([^"\\]{1,80})"(\s*:\s*)("(?:[^"\\]|\\.)*"?|\d+)')
_FORM_FIELD = re.compile(r"(?<![\w.\[\]%-])([\w.\[\]%-]{1,80})=([^&\s]*)")
_MULTIPART = re.compile(r'(name="([^"]{1,80})"[^\n]*\n(?:[^\r\n]+\r?\n){0,4}\r?\n)[^\r\n]*')


def is_credential(name: str) -> bool:
    """For a header or a parameter of a URL."""
    return bool(_NAME.search(name))


def is_secret_field(name: str) -> bool:
    """In a body or an argument, `key` and `code` are nearly always a preference's, a status's or a country's."""
    return is_credential(name) and name.lower() not in ("code", "key")


def hide_credentials(text: str, *, in_prose: bool = False) -> str:
    """Blanks values with telling names in a URL, a form or JSON. In prose, such as a log, only the plainest tell."""
    in_url, in_body = (_PLAINEST.search,) * 2 if in_prose else (is_credential, is_secret_field)
    text = re.sub(r"(?<=://)[^/@\s]{1,200}@", f"{HIDDEN}@", text)
    text = re.sub(r"(?<=\bBearer )[\w.~+/=-]{8,}", HIDDEN, text)
    text = _MULTIPART.sub(lambda m: m[1] + HIDDEN if in_body(m[2]) else m[0], text)
    text = _JSON_MEMBER.sub(lambda m: f'"{m[1]}"{m[2]}"{HIDDEN}"' if in_body(m[1]) else m[0], text)
    return _FORM_FIELD.sub(lambda m: f"{m[1]}={HIDDEN}" if in_url(m[1]) else m[0], text)


def _spellings(password: str) -> set[str]:
    in_json = (json.dumps(password, ensure_ascii=only_ascii)[1:-1] for only_ascii in (True, False))
    return {password, quote_plus(password), quote(password, safe="!*'()"), quote(password, safe=""), *in_json}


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
            forms = {form for known in self._known for form in _spellings(known)}
            self._pattern = re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))))

    def scrub(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text) if self._pattern else text
