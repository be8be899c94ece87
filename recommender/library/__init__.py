"""What a reader does: the one door for the dashboard and the command."""

from recommender.embedding.model import DOWNLOAD_NOTICE
from recommender.library.adding import Receipt
from recommender.library.core import Library
from recommender.library.embedder import DAMAGE_NOTICE, Waiting
from recommender.library.filters import Filters
from recommender.library.topics import Topics
from recommender.library.workspace import Workspace
from recommender.ranking.config import Method
from recommender.ranking.explanation import NO_MATCH, Explanation, Part
from recommender.ranking.notices import (
    has_typing_error,
    notices,
    search_notices,
    understood,
    why_no_papers,
)
from recommender.ranking.pipeline import Request, Result
from recommender.ranking.query.facets import Facet
from recommender.ranking.unlisted import Obstacles, left_out_as_retracted, why_none, why_unranked
from recommender.sources import Fetched
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Damaged
from recommender.storage.marks import STATUSES
from recommender.storage.papers import Version
from recommender.storage.profiles import Profile

__all__ = [
    "DAMAGE_NOTICE",
    "DOWNLOAD_NOTICE",
    "NO_MATCH",
    "STATUSES",
    "Collection",
    "Damaged",
    "Explanation",
    "Facet",
    "Fetched",
    "Filters",
    "Import",
    "Library",
    "Method",
    "Obstacles",
    "Part",
    "Profile",
    "Receipt",
    "Request",
    "Result",
    "Topics",
    "Version",
    "Waiting",
    "Workspace",
    "has_typing_error",
    "left_out_as_retracted",
    "notices",
    "search_notices",
    "understood",
    "why_no_papers",
    "why_none",
    "why_unranked",
]
