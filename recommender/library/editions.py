"""How far the inbox and the digest have come, and what each of their editions listed."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from recommender.library.workspace import Workspace
from recommender.papers.identity import digest
from recommender.storage import collections, marks, profiles
from recommender.storage.collections import Collection

Windows = dict[str, tuple[float, float]]

_WINDOWS_KEPT = 10


@dataclass(frozen=True)
class Edition:
    at: float  # 0 for all the digests of the first release
    place: str  # "inbox" or "digest"
    headings: dict[str, str]  # by the papers' ids, in their order


def past(workspace: Workspace) -> list[Edition]:
    """List the closed editions, the latest first."""
    editions: dict[float, Edition] = {}
    with workspace.library.database.reading() as db:
        for key, (shown, *_) in marks.rows(db, "shown", workspace.profile.id).items():
            if shown["place"] != marks.OPEN_INBOX:
                edition = Edition(shown["shown_at"], shown["place"], {})
                editions.setdefault(edition.at, edition).headings[key] = shown["subject"]
    return [editions[at] for at in sorted(editions, reverse=True)]


def start(workspace: Workspace, collection: Collection, interests: str) -> float:
    """Return the time after which a paper's arrival is new.

    A text that has no edition yet starts where the last text that was tried did.
    """
    windows = _windows(workspace, collection)
    if own := windows.get(digest(interests)):
        return own[1]
    return next(reversed(windows.values()), (0.0,))[0]


def keep(workspace: Workspace, paper: str, heading: str) -> None:
    """Keep a paper in its week's edition when a rating or a save takes it from the inbox."""
    with workspace.changing() as db:
        marks.show(db, {workspace.place(db, paper): heading}, marks.OPEN_INBOX, time.time())


def close(
    workspace: Workspace,
    place: str,
    interests: str,
    until: Mapping[int, float],
    headings: Mapping[str, str],
    *,
    is_trial: bool = False,
) -> None:
    """End an edition that covered each collection `until` some arrival, and listed these papers.

    After a trial, other interests get to see the same papers.
    """
    with workspace.changing() as db:
        places = {workspace.place(db, key): heading for key, heading in headings.items()}
        marks.show(db, places, place, now := time.time())
        marks.end_open_inbox(db, workspace.profile.id, place, now)
        for collection in (c for c in collections.all_collections(db) if c.id in until):
            first = start(workspace, collection, interests)
            last = max(first, until[collection.id])  # another tab may have come further
            others = _windows(workspace, collection)
            others.pop(digest(interests), None)
            window = (first if is_trial else last, last)
            windows = dict([*list(others.items())[-_WINDOWS_KEPT:], (digest(interests), window)])
            profiles.prefer(db, workspace.profile.id, collection.name, "digests", windows)


def _windows(workspace: Workspace, collection: Collection) -> Windows:
    """Map each interest text to the arrival times that its last edition covered, latest last."""
    with workspace.library.database.reading() as db:
        return dict(
            profiles.preferences(db, workspace.profile.id, collection.name).get("digests", {})
        )
