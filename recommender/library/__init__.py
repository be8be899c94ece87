"""What a reader does: the one door to ranking and storage for the dashboard and the command."""

from recommender.embedding.embedder import DAMAGE_NOTICE, Waiting
from recommender.embedding.model import DOWNLOAD_NOTICE
from recommender.library.library import Library
from recommender.library.workspace import Workspace
from recommender.ranking.config import Method
from recommender.ranking.query.facets import Facet
from recommender.ranking.result import Request, Result
from recommender.ranking.subjects import Subject
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Damaged
from recommender.storage.editions import DIGEST, INBOX, Edition
from recommender.storage.marks import STATUSES
from recommender.storage.papers import Version
from recommender.storage.profiles import Profile

__all__ = [
    "DAMAGE_NOTICE",
    "DIGEST",
    "DOWNLOAD_NOTICE",
    "INBOX",
    "STATUSES",
    "Collection",
    "Damaged",
    "Edition",
    "Facet",
    "Import",
    "Library",
    "Method",
    "Profile",
    "Request",
    "Result",
    "Subject",
    "Version",
    "Waiting",
    "Workspace",
]
