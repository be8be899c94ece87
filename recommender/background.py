"""Run work beside the pages."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]  # what is happening, and how much of it is done


def silently(doing: str, done: float | None) -> None:
    pass
