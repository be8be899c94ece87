"""Tell when something that was made from the library is out of date.

Each fingerprint covers everything but what it is told to ignore, so a new input counts by itself.
"""

from collections.abc import Set

from recommender.library.workspace import Workspace
from recommender.papers.identity import digest
from recommender.storage import changes
from recommender.storage.marks import TABLES as MARK_TABLES

# Fields of `Marks`.
THUMBS = frozenset({"ratings", "filed_under", "rated_at", "imported_likes"})
SAVES = frozenset({"listings", "swapped"})
CARD_ACTIONS = THUMBS | SAVES | {"muted", "follows"}  # any other mark starts a list afresh


def of_profile(workspace: Workspace, *more: object, ignoring: Set[str] = frozenset()) -> str:
    """Fingerprint all that a profile asks of a ranking, together with `more`."""
    marks = {name: value for name, value in vars(workspace.marks).items() if name not in ignoring}
    profile = workspace.profile.id, workspace.profile.interests
    return digest(repr((profile, marks, workspace.library.uses_meaning(), more)))


def of_page(workspace: Workspace) -> str:
    """Fingerprint all that a page shows around its list, whichever tab or command changed it."""
    library = workspace.library
    with library.database.reading() as db:
        stored = changes.all_but(db, MARK_TABLES)
    running = library.embedder.is_working, library.database.is_damaged, library.snapshots.fault
    return digest(repr((workspace.profile.id, workspace.collection.id, stored, running)))
