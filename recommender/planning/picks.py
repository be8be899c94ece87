"""From a ranking to a reading list of a given size, shared among the reader's subjects."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from recommender.arrays import Ints
from recommender.ranking.diversify import interleave
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject

MAX_PICKS = 500
MAX_LONG_SHOTS = 20  # on the page


@dataclass
class Pick:
    row: int
    subject: Subject
    is_long_shot: bool = False
    twins: list[int] = field(default_factory=list)


def pick(
    result: Result, count: int, long_shots: int = 0, passed: Collection[int] = ()
) -> list[Pick]:
    """Pick papers in the list's balanced order, with near-twins folded, and none of `passed`.

    Long shots are among the `count`: good matches from further down, least like the other picks.
    """
    if not result.subjects:
        return []
    among = result.listed & result.matches
    among[list(passed)] = False
    vectors, picks = result.corpus.tfidf, list[Pick]()
    sure = max(1, count - long_shots)

    def accept(row: int, subject: Subject) -> bool:
        if picks:
            likeness = vectors[[p.row for p in picks]] @ vectors[[row]].toarray()[0]
            if likeness.max() >= result.config.twin:
                picks[int(likeness.argmax())].twins.append(row)
                return False
        picks.append(Pick(row, subject))
        return True

    # All picks are read, so no subject needs to wait for its share.
    config = replace(result.config, balanced_places=max(100, 3 * count), head_start=0)
    for _ in interleave(result, among, config, accept):
        if len(picks) == (2 * count if long_shots else count):
            break
    picks, further = picks[:sure], picks[sure:]
    while further and len(picks) < count:
        likeness = vectors[[p.row for p in further]] @ vectors[[p.row for p in picks]].T
        picks.append(
            replace(further.pop(likeness.toarray().max(axis=1).argmin()), is_long_shot=True)
        )
    return picks


def spare(
    result: Result, taken: Collection[int], subject: str, passed: Collection[int]
) -> Pick | None:
    """Find the best paper that is not picked yet, for the subject with this key if it has one."""
    longer = pick(result, len(taken) + 2 * len(result.subjects), passed=passed)
    others = (chosen for chosen in longer if chosen.row not in taken)
    return min(others, key=lambda chosen: chosen.subject.key != subject, default=None)


def varied(result: Result, count: int) -> Ints:
    """Pick papers from all over the collection, for a reader who has not said what they want."""
    corpus, relevance = result.corpus, result.relevance
    rows = np.flatnonzero(result.listed)
    if len(rows) > 2 * count:  # away from what was turned down, and with something to read
        unrefused = rows[result.text.adjustments[rows] >= 0]
        rows = unrefused if len(unrefused) >= count else rows
        rows = rows[relevance[rows] >= np.median(relevance[rows])]
        rows = rows[~corpus.is_bare[rows]] if (~corpus.is_bare[rows]).sum() >= count else rows
    rows = rows[np.argsort(corpus.papers.digests[rows], kind="stable")[: 5 * count]]  # a shuffle
    likeness = (corpus.tfidf[rows] @ corpus.tfidf[rows].T).toarray()
    chosen: list[int] = []
    nearest = np.zeros(len(rows))
    for _ in range(min(count, len(rows))):
        chosen.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, likeness[chosen[-1]])
        nearest[chosen[-1]] = np.inf
    return rows[chosen]
