"""A reader's separate interests, and a fair share of the top of the list for each."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import linkage

from recommender.ranking.arrays import Floats, Ints, best
from recommender.ranking.feedback import Examples
from recommender.ranking.interests import Interest

# Liked papers are one field while their mean similarity, around the collection's centre, is
# above this. The median is 0.03 for two papers on one ICML topic, and below 0 for two topics.
SAME_FIELD = 0.01
GUARANTEED = 0.75  # of the top places are shared out evenly; the rest go by score alone
WRITTEN_BESIDE_FIELDS = 0.5  # so that a big library cannot drown what was just typed
BALANCED_PLACES = 40
# Fields are inferred and may be wrong, so they are owed nothing among the first places.
HEAD_START = 8
CAUGHT_UP = 20  # the place by which they have their full share
SAMPLED_LIKES = 64  # enough to find the fields of a library of any size
POOL = 150  # of the best papers are sorted into facets
_SERVING = 20
_DROWNING_LIKES = 5
_ABOVE_THE_BEST = 0.1  # room for papers that are lifted to the very top


@dataclass(eq=False)
class Facet:
    """A written interest or a field of liked papers."""

    interest: Interest | None
    likes: list[int] = field(default_factory=list)  # positions among the sampled likes
    share: float = 1.0  # the most that it is guaranteed


def sample_of(likes: int) -> Ints:
    """The positions of the liked papers that fields are found among."""
    return np.linspace(0, likes - 1, min(likes, SAMPLED_LIKES)).astype(int)


def find_facets(
    interests: Sequence[Interest], liked: Examples | None, interest_scores: Floats
) -> list[Facet]:
    """`interest_scores` holds each liked paper's score (columns) under each interest (rows)."""
    facets = [Facet(interest) for interest in interests]
    if not liked:
        return facets
    others: list[int] = []
    bars = np.array([interest.bar / 2 for interest in interests])  # a like needs less proof
    for position, fit in enumerate(interest_scores.T / bars):
        is_written = len(fit) and fit.max() >= 1
        (facets[int(fit.argmax())].likes if is_written else others).append(position)
    if others:
        similarity = liked.similarity_to(liked)[np.ix_(others, others)]
        for members in _fields(similarity):
            share = len(members) / interest_scores.shape[1]
            facets.append(Facet(None, [others[member] for member in members], share))
    return facets


def _fields(similarity: Floats) -> list[list[int]]:
    if (count := len(similarity)) == 1:
        return [[0]]
    distances = np.maximum(2 - similarity[np.triu_indices(count, 1)], 0).astype(float)
    fields = {like: [like] for like in range(count)}
    for joined, (a, b, distance, _) in enumerate(linkage(distances, "average").tolist(), count):
        if 2 - distance >= SAME_FIELD:
            fields[joined] = sorted(fields.pop(int(a)) + fields.pop(int(b)))
    return sorted(fields.values(), key=lambda members: (-len(members), members))


def affinities(
    facets: Sequence[Facet], liked: Examples | None, pulls: Floats, rows: Ints
) -> Floats:
    """How much of each paper's score (rows) is owed to each facet (columns); -inf if none is."""
    owed = np.zeros((len(rows), len(facets)), np.float32)
    membership = np.zeros((len(pulls), len(facets)), np.float32)
    for number, facet in enumerate(facets):
        membership[facet.likes, number] = pulls[facet.likes]
        if facet.interest:
            owed[:, number] = facet.interest.scores[rows]
    if liked:
        owed += liked.kernel_with(rows, membership)
    for number, facet in enumerate(facets):
        if facet.interest:  # being like a paper on the subject does not put a paper on it
            owed[facet.interest.scores[rows] < facet.interest.bar, number] = -np.inf
    return owed


def _dues(facets: Sequence[Facet], is_disputed: bool) -> Floats:
    """How many papers each facet (columns) is owed by each place (rows)."""
    places = np.arange(1, BALANCED_PLACES + 1)[:, None]
    is_written = np.array([facet.interest is not None for facet in facets])
    for_written = GUARANTEED if is_written.all() else WRITTEN_BESIDE_FIELDS * is_written.any()
    even = (GUARANTEED - for_written) / max(1, (~is_written).sum())
    late = np.minimum(places, (places - HEAD_START) * CAUGHT_UP / (CAUGHT_UP - HEAD_START))
    # A lone written interest is forced to the very top only against many likes, and only while no
    # thumb down says that its words are not quite what is wanted.
    few_likes = sum(len(facet.likes) for facet in facets) < _DROWNING_LIKES
    waits = is_written.sum() == 1 and (is_disputed or few_likes)
    written = (late if waits else places) * for_written / max(1, is_written.sum()) + 0.5
    return np.where(is_written, written, late * np.minimum([f.share for f in facets], even))


def balance(
    facets: Sequence[Facet], queues: Sequence[Ints], scores: Floats, is_disputed: bool
) -> dict[int, float]:
    """What to add to some papers' scores so that no facet falls behind its share of the places.

    Each queue holds one facet's papers, best first. `is_disputed` says that a paper on a written
    interest was disliked.
    """
    dues = _dues(facets, is_disputed)
    # Only a facet's own best papers count as serving it.
    owner = {
        paper: number for number, queue in enumerate(queues) for paper in queue[:_SERVING].tolist()
    }
    waiting = [deque(queue.tolist()) for queue in queues]
    by_score = deque(best(scores, BALANCED_PLACES + 1).tolist())
    placed: set[int] = set()
    served = [0] * len(queues)
    lifts, previous = {}, float(scores[by_score[0]]) + _ABOVE_THE_BEST
    for due in dues[: len(by_score)].tolist():
        for queue in (by_score, *waiting):
            while queue and queue[0] in placed:
                queue.popleft()
        debts = [due[facet] - served[facet] if queue else 0 for facet, queue in enumerate(waiting)]
        paper = waiting[debts.index(max(debts))][0] if max(debts) >= 1 else by_score[0]
        if scores[paper] == -np.inf:
            break
        if paper == by_score[0]:
            previous = float(scores[paper])
        else:
            previous = (previous + float(scores[by_score[0]])) / 2
            lifts[paper] = previous - float(scores[paper])
        placed.add(paper)
        if paper in owner:
            served[owner[paper]] += 1
    return lifts
