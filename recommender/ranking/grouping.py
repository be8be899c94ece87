"""Cluster the likes that are on no written subject, and measure how near papers are to subjects."""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, best_among, evenly_spaced
from recommender.memo import memo
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Example, Examples
from recommender.ranking.interests import TextScores

Seeds = tuple[Example, ...]  # a sample of the likes that started a group


class Group(NamedTuple):
    members: list[int]  # positions among the likes
    closeness: Floats  # to each interest that is not an author


class Grouping:
    """Groups thumbs beside one interest text. A new thumb changes few of its results."""

    def __init__(self, text: TextScores) -> None:
        self._text = text
        self.groups = memo(self._groups, 4)
        self.centres = memo(self._centres, 8)
        self.closeness = memo(self._closeness, 4)

    def _groups(self, likes: tuple[Example, ...]) -> list[Group]:
        """Cluster likes, the largest group first."""
        examples = Examples.of(self._text.features, likes)
        to_interests = self._to_interests(examples)
        clusters = _clusters(examples, self._text.config)
        return [Group(members, to_interests[members].mean(axis=0)) for members in clusters]

    def _centres(self, groups: tuple[Seeds, ...]) -> Examples:
        ends = list(accumulate(map(len, groups), initial=0))
        every = Examples.of(self._text.features, [paper for group in groups for paper in group])
        return every.centres([range(start, end) for start, end in pairwise(ends)])

    def _closeness(self, papers: tuple[Example, ...], groups: tuple[Seeds, ...]) -> Floats:
        """Compare each paper (rows) with each interest that is no author, and then each group."""
        examples = Examples.of(self._text.features, papers)
        to_interests = self._to_interests(examples)
        if not groups:
            return to_interests
        to_groups = examples.closeness(self.centres(groups), self._text.config)
        return np.hstack([to_interests, to_groups])

    def _to_interests(self, examples: Examples) -> Floats:
        if not self._interest_centres:
            return np.zeros((len(examples), 0))
        return examples.closeness(self._interest_centres, self._text.config)

    @cached_property
    def _interest_centres(self) -> Examples | None:
        """Average each interest's best papers."""
        text, groups = self._text, []
        for interest in (i for i in text.interests if not i.facet.is_author):
            rows = best_among(interest.scores, interest.matches, text.config.feedback_papers)
            groups.append(tuple(map(Example, text.features.corpus.papers.at(rows), rows.tolist())))
        return self._centres(tuple(groups)) if groups else None


def _clusters(examples: Examples, config: RankingConfig) -> list[list[int]]:
    """Cluster a sample by average linkage. The rest, and the smallest clusters, join others."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to load, and text never needs it

    if len(examples) == 1:
        return [[0]]
    sampled = np.array(evenly_spaced(range(len(examples)), config.likes_sampled))
    sample = examples if len(sampled) == len(examples) else examples.take(sampled.tolist())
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
