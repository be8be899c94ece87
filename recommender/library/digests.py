"""Which papers a digest has to look at, and what it uses up."""

from collections.abc import Iterable

from recommender.arrays import Mask
from recommender.library.adding import SAMPLE
from recommender.library.core import Library
from recommender.library.workspace import Workspace
from recommender.papers.identity import digest
from recommender.storage import marks
from recommender.storage.collections import Collection

_WINDOWS_KEPT = 10


def covered(library: Library) -> list[Collection]:
    """Every collection, so that nothing done on a page changes what a scheduled digest is about."""
    every = library.collections()
    return [collection for collection in every if collection.name != SAMPLE] or every


def unseen(workspace: Workspace, interests: str, in_this_one: Iterable[str] = ()) -> Mask:
    """The papers that arrived since the last digest, and that no digest has named."""
    with workspace.library.database.reading() as db:
        named = {*marks.rows(db, "shown", workspace.profile.id), *in_this_one}
    is_new: Mask = workspace.papers.arrivals > _start(workspace, interests)
    return is_new & ~workspace.papers.mask_of(named)


def note(workspace: Workspace, interests: str, named: Iterable[str]) -> None:
    with workspace.changing() as db:
        window = (_start(workspace, interests), workspace.papers.latest_arrival)
        others = [item for item in _windows(workspace).items() if item[0] != digest(interests)]
        marks.show(db, [workspace.place(db, key) for key in named], "digest")
        workspace.prefer("digests", dict([*others[-_WINDOWS_KEPT:], (digest(interests), window)]))


def _windows(workspace: Workspace) -> dict[str, tuple[float, float]]:
    """For each interest text, the arrival times that its last digest covered. The latest last."""
    windows: dict[str, tuple[float, float]] = workspace.preferences.get("digests", {})
    return windows


def _start(workspace: Workspace, interests: str) -> float:
    """New text starts where the latest digest did, since that one may have been a mistake."""
    windows = _windows(workspace)
    if own := windows.get(digest(interests)):
        return own[1]
    return next(reversed(windows.values()), (0.0,))[0]
