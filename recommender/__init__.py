"""Shortlist: a reading-list recommender for research papers.

The names below are the public interface. Every submodule is internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recommender.api import Ranking, Recommendation, Recommender
    from recommender.errors import ShortlistError
    from recommender.explain.explanation import Explanation, Part
    from recommender.formats.folders import read_papers
    from recommender.formats.reader import ReadResult
    from recommender.formats.records import Problem
    from recommender.papers import Paper, Slot

__all__ = [
    "Explanation",
    "Paper",
    "Part",
    "Problem",
    "Ranking",
    "ReadResult",
    "Recommendation",
    "Recommender",
    "ShortlistError",
    "Slot",
    "read_papers",
]
_MODULES = ["errors", "papers", "formats.folders", "explain.explanation", "api"]


def __getattr__(name: str) -> Any:
    """Load a public name when it is first used, so that the command starts at once."""
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
