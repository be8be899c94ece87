"""What a reader does: the one door for the dashboard and the command."""

from recommender.library.adding import Receipt
from recommender.library.core import Library
from recommender.library.desk import Desk
from recommender.library.filters import Filters
from recommender.storage.collections import Collection, Import
from recommender.storage.marks import STATUSES
from recommender.storage.papers import Version
from recommender.storage.profiles import Profile

__all__ = [
    "STATUSES",
    "Collection",
    "Desk",
    "Filters",
    "Import",
    "Library",
    "Profile",
    "Receipt",
    "Version",
]
