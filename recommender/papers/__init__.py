"""The Paper record, text cleaning, names, identity and duplicates."""

from recommender.papers.paper import Paper, Slot

__all__ = ["Paper", "Slot"]
