"""Every failure that we foresee. The edges turn these into tool errors and exit codes; anything else is a bug."""

from typing import Self


class MarionetteError(Exception):
    """What was asked was not done. The message names the cause and the next step; `code` is for programs."""

    exit_code = 1
    code = "failed"
    # PNG files that show the failure.
    pictures: tuple[bytes, ...] = ()

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code

    def saying(self, message: str) -> Self:
        """Gives this failure another message, and keeps its kind and its facts."""
        self.args = (message,)
        return self


class BadInput(MarionetteError):
    """An argument or a file is wrong, and nothing reached the app."""

    exit_code = 2
    code = "bad_input"


class Unreachable(MarionetteError):
    """There is no app to talk to, or it cannot answer."""

    exit_code = 3
    code = "unreachable"


class OutcomeUnknown(MarionetteError):
    """The action reached the app, but what came of it is not known."""

    exit_code = 4
    code = "outcome_unknown"


class InputSent(OutcomeUnknown):
    """Its input is known to have gone out."""


class Unsupported(MarionetteError):
    """This app, build or device cannot do what was asked."""

    code = "unsupported"
