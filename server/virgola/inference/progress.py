"""How slow steps, such as a download, tell the user that they are under way."""

from collections.abc import Callable

Report = Callable[[str, float], None]
"""Told what is being done, and how much of it is done, from 0 to 1."""


def quietly(message: str, done: float) -> None:
    """The Report of a caller that shows no progress."""
