"""Every failure that we foresee. The edges turn these into tool errors and exit codes; anything else is a bug."""


class MarionetteError(Exception):
    """What was asked was not done. The message names the cause and the next step."""

    exit_code = 1


class BadInput(MarionetteError):
    """An argument or a file is wrong, and nothing reached the app."""

    exit_code = 2


class Unreachable(MarionetteError):
    """There is no app to talk to, or it cannot answer."""

    exit_code = 3


class OutcomeUnknown(MarionetteError):
    """The action reached the app, but what came of it is not known."""

    exit_code = 4
