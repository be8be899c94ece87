"""Shortlist: a reading-list recommender for research papers.

The names below are the public interface. Every submodule is internal and may change.
"""

from recommender.api import Ranking, Recommendation, Recommender
from recommender.errors import ShortlistError
from recommender.formats.reader import ReadResult, read_papers
from recommender.formats.records import Problem
from recommender.papers import Paper, Slot
from recommender.ranking.explanation import Explanation, Part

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
