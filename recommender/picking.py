"""From a ranking to a reading list of a given size, shared among the reader's interests."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from recommender.ranking.arrays import Floats, Ints
from recommender.ranking.facets import Facet
from recommender.ranking.outcome import Outcome

MAX_PICKS = 500
MAX_LONG_SHOTS = 20  # on the page
# A product of TF-IDF rows. About one ICML paper in fifty has a neighbour this close. A bare
# title's row is too short to reach it, and says too little to be called a twin.
TWIN = 0.3
GUARANTEED = 0.6  # of the picks are shared out among the interests; the rest go to the best papers
_DEPTH = 10  # candidates looked at for each pick


@dataclass
class Pick:
    row: int
    facet: int
    is_long_shot: bool = False
    twins: list[int] = field(default_factory=list)


def pick(
    outcome: Outcome, count: int, long_shots: int = 0, passed: Collection[int] = ()
) -> list[Pick]:
    """The interests take turns until each has its share. Rows in `passed` are never picked.

    Long shots are among the `count`: good matches from further down, least like the other picks.
    """
    if not outcome.facets:
        return []
    queues = [
        [row for row in queue.tolist() if row not in passed]
        for queue in outcome.queues(max(300, _DEPTH * count))
    ]
    candidates = np.array([row for queue in queues for row in queue], int)
    if not len(candidates):
        return []
    place = {row: position for position, row in enumerate(candidates.tolist())}
    words = outcome.ranker.index.tfidf[candidates]
    owed = _owed(outcome.facets, count)

    picks: list[Pick] = []
    likeness: list[Floats] = []  # of each pick to every candidate
    served = [0] * len(queues)
    while len(picks) < count and any(queues):
        waiting = [f for f, queue in enumerate(queues) if queue]
        if short := [f for f in waiting if served[f] < owed[f]]:
            facet = min(short, key=lambda f: (served[f] + 0.5) / owed[f])
        else:
            facet = max(waiting, key=lambda f: float(outcome.merit[queues[f][0]]))
        is_long_shot = bool(picks) and len(picks) >= count - long_shots
        queue = queues[facet]
        row = queue.pop(_least_alike(queue[:count], place, likeness) if is_long_shot else 0)
        to_picks = [float(alike[place[row]]) for alike in likeness]
        if to_picks and max(to_picks) >= TWIN:
            picks[int(np.argmax(to_picks))].twins.append(row)
        else:
            picks.append(Pick(row, facet, is_long_shot))
            likeness.append(words @ words[[place[row]]].toarray()[0])
            served[facet] += 1
    return picks


def _owed(facets: list[Facet], count: int) -> list[int]:
    """Written interests share evenly, and fields by their likes; beside the written, by half."""
    written = sum(facet.interest is not None for facet in facets)
    shared = GUARANTEED * count
    for_fields = shared / 2 if written else shared
    shares = [shared / written if facet.interest else for_fields * facet.share for facet in facets]
    # Stray likes, which a big library is full of, are owed nothing.
    return [
        math.ceil(share) if facet.interest or share >= 1 else 0
        for facet, share in zip(facets, shares, strict=True)
    ]


def spare(outcome: Outcome, picks: list[Pick], leaving: Pick, passed: set[int]) -> Pick | None:
    """The next best paper for a pick's place, for the same interest if there is one."""
    taken, gone = {chosen.row for chosen in picks}, {leaving.row, *leaving.twins}
    longer = pick(outcome, len(picks) + 2 * len(outcome.facets), passed=passed | gone)
    others = (chosen for chosen in longer if chosen.row not in taken)
    return min(others, key=lambda chosen: chosen.facet != leaving.facet, default=None)


def _least_alike(rows: list[int], place: dict[int, int], likeness: list[Floats]) -> int:
    return int(np.array(likeness)[:, [place[row] for row in rows]].max(axis=0).argmin())


def varied(outcome: Outcome, count: int) -> Ints:
    """Papers from all over the collection, for a reader who has not said yet what they want."""
    index = outcome.ranker.index
    rows = np.flatnonzero(outcome.listed)
    if len(rows) > 2 * count:  # away from what was turned down, and with something to read
        rows = rows[outcome.merit[rows] >= np.median(outcome.merit[rows])]
        rows = rows[~index.title_only[rows]] if (~index.title_only[rows]).sum() >= count else rows
    rows = rows[np.argsort(rows * 2654435761 % 2**32)[: 5 * count]]  # a fixed shuffle
    words = index.tfidf[rows]
    likeness = (words @ words.T).toarray()
    chosen: list[int] = []
    nearest = np.zeros(len(rows))
    for _ in range(min(count, len(rows))):
        chosen.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, likeness[chosen[-1]])
        nearest[chosen[-1]] = np.inf
    return rows[chosen]
