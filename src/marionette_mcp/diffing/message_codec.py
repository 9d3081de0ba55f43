"""Reads Flutter's `StandardMessageCodec`, in which the simulated plugins store their values."""

import struct

_CONSTANTS = {0: None, 1: True, 2: False}
# By each type's tag, the format of a number, and that of the items of a typed list.
_NUMBERS = {3: "i", 4: "q", 6: "d"}
_ARRAYS = {8: "B", 9: "i", 10: "q", 11: "d", 14: "f"}
_STRING, _LIST, _MAP = 7, 12, 13


def decode(content: bytes) -> object:
    """Raises `ValueError` unless `content` is one message."""
    reader = _Reader(content)
    try:
        value = reader.value()
    except (struct.error, RecursionError) as error:
        raise ValueError(error) from None
    if reader.at != len(content):
        raise ValueError("more follows the message")
    return value


class _Reader:
    def __init__(self, content: bytes) -> None:
        self._content, self.at = content, 0

    def _read(self, kind: str, count: int = 1, *, aligned: bool = False) -> tuple[int, ...]:
        self.at += -self.at % struct.calcsize(f"={kind}") if aligned else 0
        values = struct.unpack_from(f"={count}{kind}", self._content, self.at)
        self.at += struct.calcsize(f"={count}{kind}")
        return values

    def _size(self) -> int:
        (size,) = self._read("B")
        return size if size < 254 else self._read("H" if size == 254 else "I")[0]

    def value(self) -> object:
        (tag,) = self._read("B")
        if tag in _CONSTANTS:
            return _CONSTANTS[tag]
        if tag in _NUMBERS:
            return self._read(_NUMBERS[tag], aligned=_NUMBERS[tag] == "d")[0]
        if tag in _ARRAYS:
            return list(self._read(_ARRAYS[tag], self._size(), aligned=True))
        if tag == _STRING:
            return bytes(self._read("B", self._size())).decode()
        if tag == _LIST:
            return [self.value() for _ in range(self._size())]
        if tag == _MAP:
            return {str(self.value()): self.value() for _ in range(self._size())}
        raise ValueError(f"no type has the tag {tag}")
