"""Knows credentials by the names that they stand under, in URLs, bodies and logs."""

import re

from marionette_mcp.text import HIDDEN

_WORDS = (
    r"passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|private)[-_]?key|authorization|cookie|credential"
    r"|signature|session[-_]?id"
)
_NAME = re.compile(rf"{_WORDS}|^(?:pass|pin|otp|key|sig|auth|jwt|code|cvv|cvc)$|[-_](?:key|auth|jwt)$", re.IGNORECASE)
_PLAINEST = re.compile(rf"(?:{_WORDS})s?$", re.IGNORECASE)
_JSON_MEMBER = re.compile(r'"([^"\\]{1,80})"(\s*:\s*)("(?:[^"\\]|\\.)*"?|\d[\d.]*)')
# The same in JSON that is itself a text in JSON.
_INNER_MEMBER = re.compile(r'\\"([^"\\]{1,80})\\"(\s*:\s*)\\"(?:[^"\\]|\\\\\\?.|\\[^"\\])*\\"')
_FIELD_NAME = re.compile(r"(?:(?<=\\u0026)|(?<![\w.\[\]%\\-]))([\w.\[\]%-]{1,80})=")
# It ends where the text or the element that it stands in does.
_FIELD_VALUE = re.compile(r'(?:[^&\s"<>\\]|\\/)*')
_QUOTED = re.compile(r'"[^"\n]{0,4000}"')
_MULTIPART = re.compile(r'(name="([^"]{1,80})"[^\n]*\n(?:[^\r\n]+\r?\n){0,4}\r?\n)[^\r\n]*')


_ELEMENT = re.compile(
    r"(<(?:[\w-]{1,40}:)?([\w-]{1,80})(?:\s[^<>]{0,200})?>)(?:<!\[CDATA\[.{0,4000}?\]\]>|[^<]+)(?=</)"
)
# As Dart prints a map, or as one writes a header. In a map, a value may have spaces.
_PRINTED = re.compile(
    r"""(?:([{,] ?)|(?<![\w"-]))'?([\w-]{1,80})'?: +(?:(?:Basic|Bearer|Token) )?"""
    r"""(?=[^\s{\[])('[^']{0,4000}'|"[^"]{0,4000}"|(?(1)[^,}\n]{1,4000}|[^\s,}]{1,4000}))"""
)
_HOLDER = re.compile(r"""(?<![\w-])([\w-]{1,80})["']?\s{0,20}:\s{0,20}(?=[{\[])(?!\[hidden\])""")
_PIECE = re.compile(r"""[{}\[\]]|"(?:[^"\\]|\\.)*"?|[^\s{}\[\],:"]+""")


def is_credential(name: str) -> bool:
    """For a header or a parameter of a URL."""
    return bool(_NAME.search(name))


def is_secret_field(name: str) -> bool:
    """In a body or an argument, `key` and `code` are nearly always a preference's, a status's or a country's."""
    return is_credential(name) and name.lower() not in ("code", "key")


def hide_credentials(text: str, *, in_prose: bool = False) -> str:
    """Blanks values with telling names in a URL, a form or JSON. In prose, such as a log, only the plainest tell."""
    in_body = _PLAINEST.search if in_prose else is_secret_field
    text = re.sub(r"(?<=://)[^/@\s]{1,200}@", f"{HIDDEN}@", text)
    text = re.sub(r"(?<=\bBearer )[\w.~+/=-]{8,}", HIDDEN, text)
    text = _MULTIPART.sub(lambda m: m[1] + HIDDEN if in_body(m[2]) else m[0], text)
    text = _JSON_MEMBER.sub(lambda m: f'"{m[1]}"{m[2]}"{HIDDEN}"' if in_body(m[1]) else m[0], text)
    text = _INNER_MEMBER.sub(lambda m: rf"\"{m[1]}\"{m[2]}\"{HIDDEN}\"" if in_body(m[1]) else m[0], text)
    text = _ELEMENT.sub(lambda m: m[1] + HIDDEN if in_body(m[2]) else m[0], text)
    text = _hide_fields(text, in_prose)
    return _hide_held(_hide_printed(text) if in_prose else text)


def _hide_fields(text: str, in_prose: bool) -> str:
    """Each `name=value`, also in the value of another, as in `uri=https://a/b?token=X`."""
    parts, done, at = [], 0, 0
    while found := _FIELD_NAME.search(text, at):
        at, sign = found.end(), text[found.start() - 1 : found.start()]
        if is_credential(found[1]) if sign in ("?", "&") or not in_prose else _PLAINEST.search(found[1]):
            quoted = _QUOTED.match(text, at) if sign in ("", " ", "(") else None
            value = quoted or _FIELD_VALUE.match(text, at)
            assert value
            parts += [text[done:at], f'"{HIDDEN}"' if quoted else HIDDEN]
            done = at = value.end()
    return "".join([*parts, text[done:]])


def _hide_printed(text: str) -> str:
    parts, done, at = [], 0, 0
    while found := _PRINTED.search(text, at):
        at = found.start(3)  # A harmless value may itself be a name, as in "Sending: token: X".
        if _PLAINEST.search(found[2]) and found[3] not in ("null", "true", "false", "Bearer", "Basic"):
            parts += [text[done:at], HIDDEN]
            done = at = found.end()
    return "".join([*parts, text[done:]])


def _hide_held(text: str) -> str:
    """Every text in an object or a list that has a telling name. JSON stays JSON."""
    parts, done, at = [], 0, 0
    while holder := _HOLDER.search(text, at):
        at, depth = holder.end(), 0
        for piece in _PIECE.finditer(text, at) if _PLAINEST.search(holder[1]) else ():
            at, depth = piece.end(), depth + (piece[0] in "{[") - (piece[0] in "}]")
            is_name = text[at : at + 20].lstrip().startswith(":")
            if depth == 0:
                break
            if not is_name and not re.fullmatch(r"[{}\[\]]|null|true|false|hidden|-?[\d.]+", piece[0]):
                parts += [text[done : piece.start()], f'"{HIDDEN}"' if piece[0][0] == '"' else HIDDEN]
                done = at
    return "".join([*parts, text[done:]])
