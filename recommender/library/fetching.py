"""Sources, as the front ends know them."""

from recommender.papers.venues import CONFERENCE_SITES
from recommender.sources import Days, acl, fetch, grouped, is_source
from recommender.sources.arxiv_categories import has_subjects as is_arxiv_archive
from recommender.sources.arxiv_categories import names as arxiv_categories
from recommender.sources.arxiv_search import ids_in as arxiv_ids_in
from recommender.sources.biorxiv import CATEGORIES as PREPRINT_CATEGORIES
from recommender.sources.feeds import today

CONFERENCES = [*CONFERENCE_SITES, *acl.VENUES]

__all__ = [
    "CONFERENCES",
    "PREPRINT_CATEGORIES",
    "Days",
    "arxiv_categories",
    "arxiv_ids_in",
    "fetch",
    "grouped",
    "is_arxiv_archive",
    "is_source",
    "today",
]
