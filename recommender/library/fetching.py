"""Sources, as the front ends know them."""

from recommender.papers.venues import CONFERENCE_SITES as SITES
from recommender.sources import fetch, grouped, is_source
from recommender.sources.arxiv import fetch as fetch_from_arxiv
from recommender.sources.arxiv import ids_in as arxiv_ids_in
from recommender.sources.arxiv import today as arxiv_today

__all__ = [
    "SITES",
    "arxiv_ids_in",
    "arxiv_today",
    "fetch",
    "fetch_from_arxiv",
    "grouped",
    "is_source",
]
