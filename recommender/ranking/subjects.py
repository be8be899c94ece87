"""A reader's separate subjects: each written interest, and each group of the other likes."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.ranking.config import RankingConfig
from recommender.ranking.feedback import Examples
from recommender.ranking.interests import Interest
from recommender.ranking.retrieve import evenly
from recommender.ranking.score import Scores


@dataclass(frozen=True, eq=False)
class Subject:
    interest: Interest | None  # None if it is known only from likes
    likes: list[int]  # positions among the liked papers


def find_subjects(scores: Scores, config: RankingConfig) -> list[Subject]:
    feedback, interests = scores.feedback, scores.text.interests
    subjects = [Subject(interest, []) for interest in interests]
    if not feedback:
        return subjects
    others = []
    for like in evenly(range(len(feedback.liked)), config.likes_sampled):
        fits = feedback.interest_scores[:, like].tolist()
        if max(fits, default=0) >= config.on_subject / 2:  # a like is half the proof
            subjects[fits.index(max(fits))].likes.append(like)
        else:
            others.append(like)
    if others:
        unexplained = feedback.examples.take(others)
        for group in _groups(unexplained.similarities(unexplained), config.same_subject):
            subjects.append(Subject(None, [others[member] for member in group]))
    return subjects


def _groups(similarity: Floats, least: float) -> list[list[int]]:
    """Average-linkage clusters, the largest first."""
    from scipy.cluster.hierarchy import linkage  # slow to load, and text alone never needs it

    groups = {member: [member] for member in range(len(similarity))}
    if (count := len(groups)) > 1:
        distances = np.maximum(2 - similarity[np.triu_indices(count, 1)], 0).astype(float)
        for joined, (a, b, distance, _) in enumerate(linkage(distances, "average").tolist(), count):
            if 2 - distance >= least:
                groups[joined] = sorted(groups.pop(int(a)) + groups.pop(int(b)))
    return sorted(groups.values(), key=lambda members: (-len(members), members))


def affinities(
    subjects: list[Subject], scores: Scores, rows: Ints, config: RankingConfig
) -> Floats:
    """How much of each paper's score (rows) it owes to each subject (columns); -inf if none."""
    owed = np.zeros((len(rows), len(subjects)), np.float32)
    if (feedback := scores.feedback) and feedback.liked:
        mixes = np.zeros((len(feedback.coefficients), len(subjects)), np.float32)
        stands_for = max(1, len(feedback.liked) / config.likes_sampled)
        for number, subject in enumerate(subjects):
            mixes[subject.likes, number] = feedback.coefficients[subject.likes] * stands_for
        papers = Examples.at(feedback.examples.features, rows, config)
        owed += feedback.examples.kernel(papers)(mixes)
    for number, subject in enumerate(subjects):
        if interest := subject.interest:  # being like a paper on it does not put a paper on it
            own = interest.scores[rows]
            owed[:, number] += np.where(own >= config.on_subject, own, -np.inf)
    return owed
