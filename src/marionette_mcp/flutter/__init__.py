"""The user's Flutter: its SDK, its running apps, `flutter run`, and loading our code into an app."""

from collections.abc import Awaitable, Callable

Progress = Callable[[str], Awaitable[None]]


async def quietly(message: str) -> None:
    """Reports progress to no one."""
