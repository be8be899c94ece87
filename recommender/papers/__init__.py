"""The Paper record, text cleaning, identity and merging."""

from recommender.papers.paper import Paper, Slot

__all__ = ["Paper", "Slot"]
