"""Which papers a digest has to look at, and what it uses up."""

from collections.abc import Iterable

import numpy as np

from recommender.library.adding import SAMPLE
from recommender.library.core import Library
from recommender.library.desk import Desk
from recommender.papers.identity import digest
from recommender.ranking.arrays import Mask
from recommender.storage import marks
from recommender.storage.collections import Collection

_WINDOWS_KEPT = 10


def covered(library: Library) -> list[Collection]:
    """Every collection, so that nothing done on a page changes what a scheduled digest is about."""
    every = library.collections()
    return [collection for collection in every if collection.name != SAMPLE] or every


def unseen(desk: Desk, interests: str, in_this_one: Iterable[str] = ()) -> Mask:
    """The papers that arrived since the last digest, and that no digest has named."""
    with desk.library.database.reading() as db:
        named = {*marks.rows(db, "shown", desk.profile.id), *in_this_one}
    is_unnamed = np.array([paper.id not in named for paper in desk.shelf.papers], bool)
    return np.asarray((desk.shelf.arrivals > _start(desk, interests)) & is_unnamed)


def note(desk: Desk, interests: str, named: Iterable[str]) -> None:
    with desk.changing() as db:
        window = (_start(desk, interests), desk.shelf.latest_arrival)
        others = [item for item in _windows(desk).items() if item[0] != digest(interests)]
        marks.show(db, [desk.place(db, key) for key in named], "digest")
        desk.prefer("digests", dict([*others[-_WINDOWS_KEPT:], (digest(interests), window)]))


def _windows(desk: Desk) -> dict[str, tuple[float, float]]:
    """For each interest text, the arrival times that its last digest covered. The latest last."""
    windows: dict[str, tuple[float, float]] = desk.preferences.get("digests", {})
    return windows


def _start(desk: Desk, interests: str) -> float:
    """New text starts where the latest digest did, since that one may have been a mistake."""
    windows = _windows(desk)
    if own := windows.get(digest(interests)):
        return own[1]
    return next(reversed(windows.values()), (0.0,))[0]
