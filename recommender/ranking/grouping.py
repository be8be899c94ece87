"""Where thumbs belong that are on no subject's text: to each other, or near a subject.

These take a text's scores first, so that it can remember them: a new thumb seldom changes them.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Examples, Rated
from recommender.ranking.interests import TextScores
from recommender.ranking.retrieve import evenly


class Group(NamedTuple):
    members: list[int]  # positions among the likes
    closeness: Floats  # to each interest that is not an author


def group_likes(text: TextScores, likes: Sequence[Rated], config: RankingConfig) -> list[Group]:
    """The largest first."""
    examples = Examples.of(text.features, likes)
    to_interests = _to_interests(text, examples, config)
    return [Group(own, to_interests[own].mean(axis=0)) for own in _clusters(examples, config)]


def closeness(
    text: TextScores,
    papers: Sequence[Rated],
    groups: Sequence[Sequence[Rated]],
    config: RankingConfig,
) -> Floats:
    """Of each paper (rows) to each interest that is not an author, and then to each group."""
    examples = Examples.of(text.features, papers)
    to_interests = _to_interests(text, examples, config)
    if not groups:
        return to_interests
    to_groups = examples.closeness(text.remember(group_centres, groups), config)
    return np.hstack([to_interests, to_groups])


def _to_interests(text: TextScores, examples: Examples, config: RankingConfig) -> Floats:
    if not (leaders := text.remember(_leaders, config)):
        return np.zeros((len(examples), 0))
    return examples.closeness(text.remember(group_centres, leaders), config)


def _leaders(text: TextScores, config: RankingConfig) -> tuple[tuple[Rated, ...], ...]:
    """Each interest's best papers."""
    worded = (interest for interest in text.interests if not interest.facet.is_author)
    each = (best_among(i.scores, i.matches, config.leaders).tolist() for i in worded)
    return tuple(tuple(map(Rated, text.features.corpus.papers.at(rows), rows)) for rows in each)


def group_centres(text: TextScores, groups: Sequence[Sequence[Rated]]) -> Examples:
    ends = list(accumulate(map(len, groups), initial=0))
    every = Examples.of(text.features, [paper for group in groups for paper in group])
    return every.centres([range(start, end) for start, end in pairwise(ends)])


def _clusters(examples: Examples, config: RankingConfig) -> list[list[int]]:
    """By average linkage in a sample. The others, and the smallest clusters, join the nearest."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to load, and text never needs it

    if len(examples) == 1:
        return [[0]]
    sampled = np.array(evenly(range(len(examples)), config.likes_sampled))
    sample = examples.take(sampled.tolist())
    pairs = sample.closeness(sample, config)[np.triu_indices(len(sample), 1)].astype(float)
    most = max(1.0, pairs.max())
    labels = fcluster(linkage(most - pairs, "average"), most - 1, "distance")
    found = [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels.tolist())]
    kept = sorted(found, key=len, reverse=True)[: config.most_groups]
    if sum(map(len, kept)) == len(examples):
        return kept
    cluster_of = examples.closeness(sample.centres(kept), config).argmax(axis=1)
    for number, own in enumerate(kept):
        cluster_of[sampled[own]] = number
    return [np.flatnonzero(cluster_of == number).tolist() for number in range(len(kept))]
