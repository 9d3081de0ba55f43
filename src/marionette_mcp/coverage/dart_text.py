"""As much of Dart's syntax as it takes to tell code from comments, and to name a function."""

import re

_OPENING = re.compile(r"""//[^\n]*|/\*|(?<![\w$])r(?:'''|\"\"\"|'|")|'''|\"\"\"|['"{}]""")
_COMMENT_MARK = re.compile(r"/\*|\*/")
_DIRECTIVE = re.compile(r"^[ \t]*(?:(?:import|export|part)\s+(?:of\b|\")|library\b)[^;]*;", re.MULTILINE)
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^()]*\))?")
_DECLARED = re.compile(r"\b(?!Function\b|static\b)(operator\s*[^\s(]+|[\w$.]+)\s*(?:<[^()]*>)?\s*(?:async\b\s*)?[(={]")
_WORD = re.compile(r'[\w$"]')
# A file's header is all that stands before its first declaration, but for that declaration's own documentation.
_HEADER = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/|(?:import|export|part|library)\b[^;]*;)*+", re.DOTALL)
# Some generators, such as `flutter gen-l10n`, only switch all lints off.
_GENERATOR_MARK = re.compile(
    r"generated (?:code|file|by)|auto-?generated|do not (?:\w+ )?(?:edit|modify)|coverage:ignore-file"
    r"|ignore_for_file:.*\btype=lint",
    re.IGNORECASE,
)


def lines_of(source: str) -> list[str]:
    """Without their endings, so that a change of those is no change."""
    return source.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")


def code_of(source: str) -> str:
    """The source with spaces for its comments and `"` for its strings' text. Offsets are the VM's, in UTF-16 units."""
    text = source if source.isascii() else re.sub("[\U00010000-\U0010ffff]", "__", source)
    parts: list[str] = []
    # For each open brace: the quote of the string that it interrupts, if it does.
    braces: list[str | None] = []
    at = 0
    while found := _OPENING.search(text, at):
        parts.append(text[at : found.start()])
        mark, at, filler = found[0], found.end(), '"'
        quote = mark if mark[-1] in "'\"" else None
        if mark.startswith("/"):
            at, filler, quote = _comment_end(text, at) if mark == "/*" else at, " ", None
        elif mark == "{":
            braces.append(None)
        elif mark == "}" and braces:
            quote = braces.pop()
        if quote:
            at, is_interrupted = _string_end(text, at, quote)
            if is_interrupted:
                braces.append(quote)
        piece = text[found.start() : at]
        parts.append(piece if mark in "{}" and not quote else re.sub(r"[^\n]", filler, piece))
    return "".join([*parts, text[at:]])


def _comment_end(text: str, at: int) -> int:
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, at):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


def _string_end(text: str, at: int, quote: str) -> tuple[int, bool]:
    """Where the string's text stops, and whether that is at a `${`."""
    marks = quote[1:] if quote.startswith("r") else rf"\\.|\$\{{|{quote}"
    for mark in re.compile(marks, re.DOTALL).finditer(text, at):
        if not mark[0].startswith("\\"):
            return mark.end(), mark[0] == "${"
    return len(text), False


def code_lines(source: str) -> set[int]:
    """The numbers of the lines that hold more than comments, imports, annotations and punctuation."""
    code = code_of(source)
    for pattern in (_DIRECTIVE, _ANNOTATION):
        code = pattern.sub(lambda found: "\n" * found[0].count("\n"), code)
    return {number for number, line in enumerate(code.split("\n"), 1) if _WORD.search(line)}


def declared_name(code: str) -> str | None:
    """The name of the function or variable whose declaration `code` begins with."""
    found = _DECLARED.search(_ANNOTATION.sub("", code[:1000]))
    return found[1] if found else None


def is_generated(source: str) -> bool:
    """Whether the file's header says so."""
    header = _HEADER.match(source)
    lines = header[0].splitlines() if header else []
    while lines and lines[-1].startswith("///"):
        lines.pop()
    return any(map(_GENERATOR_MARK.search, lines))
