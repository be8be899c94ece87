"""Score each paper under the subject that it fits best, and find which papers match at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Examples
from recommender.ranking.feedback import Profile
from recommender.ranking.grouping import group_centres
from recommender.ranking.interests import TextScores
from recommender.ranking.profiles import Taught, teach
from recommender.ranking.retrieve import Candidates
from recommender.ranking.subjects import Subject, Thumb, founders_of
from recommender.ranking.weights import Features

NO_SUBJECT = -1


@dataclass(frozen=True, eq=False)
class Scores:
    text: TextScores
    subjects: list[Subject]  # the written ones, then the groups of likes
    taught: list[Taught]
    best_profile: Ints
    relevance: Floats  # under that profile, with authors and refusals
    fit: Floats  # the same without those, and before its subject's weight lowers it
    is_on_subject: Mask
    chosen: Mask  # by the filters and, in a large collection, by retrieval
    unrated: Mask
    retracted: Mask  # those that are kept off the list for it
    listed: Mask  # chosen, unrated, not retracted, and allowed by the query
    matches: Mask
    no_match: float  # added to every paper that matches nothing, so that it comes last
    config: RankingConfig

    @property
    def features(self) -> Features:
        return self.text.features

    @property
    def profiles(self) -> list[Profile]:
        return [profile for profile, _ in self.taught]

    @property
    def values(self) -> Floats:
        return np.where(self.matches, self.relevance, self.relevance + self.no_match)

    @cached_property
    def subject_of(self) -> Ints:
        """The number of the subject that each paper is there for, or NO_SUBJECT."""
        return self.claims(np.arange(len(self.listed)))[0]

    def claims(self, rows: Ints) -> tuple[Ints, Floats]:
        """These papers' subjects and, among several groups, how like its own each is, up to 1."""
        found, likeness = np.full(len(rows), NO_SUBJECT), np.zeros(len(rows))
        best_profile = np.where(self.is_on_subject[rows], self.best_profile[rows], NO_SUBJECT)
        for profile, (_, numbers) in enumerate(self.taught):
            is_its = best_profile == profile
            if len(numbers) == 1:
                found[is_its] = numbers[0]
            elif numbers and is_its.any():
                founders = founders_of([self.subjects[n] for n in numbers], self.config)
                papers = Examples.at(self.features, rows[is_its])
                alike = papers.resemblance(self.text.remember(group_centres, founders), self.config)
                found[is_its] = np.take(numbers, alike.argmax(axis=1))
                likeness[is_its] = alike.max(axis=1) / max(alike.max(), 1e-6)
        for number, interest in enumerate(self.text.interests):
            if interest.facet.is_author:
                found[interest.matches[rows]] = number
        return found, likeness


def score(
    candidates: Candidates,
    text: TextScores,
    subjects: list[Subject],
    thumbs: Sequence[Thumb],
    retracted: Mask,
    config: RankingConfig,
) -> Scores:
    size = len(candidates.corpus)
    taught = teach(text, subjects, thumbs, candidates.chosen, config)
    profiles = [profile for profile, _ in taught]
    best_profile, weighted = _best(profiles, size)
    is_scored = weighted > -np.inf
    relevance = np.where(is_scored, weighted, 0).astype(np.float64) + text.adjustments
    fit = weighted / np.array([*(profile.weight for profile in profiles), 1])[best_profile]
    is_partial = size > config.scored_whole and any(subject.liked for subject in subjects)
    chosen = candidates.chosen & is_scored if is_partial else candidates.chosen

    unrated = np.ones(size, bool)
    unrated[[thumb.rated.row for thumb in thumbs if thumb.rated.row is not None]] = False
    if text.query.subjects or subjects:
        matches = reduce(np.logical_or, (p.matches for p in profiles), np.zeros(size, bool))
    else:  # only what is not wanted is known, so every paper is as good a match as any
        matches = np.full(size, relevance.any() or not text.allowed.all())
    is_on_subject = matches & (fit >= config.on_subject)
    for number, profile in enumerate(profiles):
        if (interest := profile.interest) and profile.scores is not interest.scores:
            # dislikes lower a subject's papers, but do not take them off it
            is_on_subject |= (best_profile == number) & (interest.scores >= config.on_subject)
    listed = chosen & unrated & text.allowed & ~retracted
    no_match = _sinking(relevance, listed & matches, listed & ~matches)
    return Scores(
        text,
        subjects,
        taught,
        best_profile,
        relevance,
        fit,
        is_on_subject,
        chosen,
        unrated,
        retracted,
        listed,
        matches,
        no_match,
        config,
    )


def _best(profiles: list[Profile], size: int) -> tuple[Ints, Floats]:
    """Each paper's best profile and its score there. An author's takes only their own papers."""
    best_profile, fit = np.full(size, NO_SUBJECT, np.int16), np.full(size, -np.inf, np.float32)
    for number, profile in enumerate(profiles):
        scores = profile.scores * np.float32(profile.weight)
        if profile.interest and profile.interest.facet.is_author:
            scores = np.where(profile.matches, scores, -np.inf)
        np.putmask(best_profile, scores > fit, number)
        fit = np.maximum(fit, scores)
    return best_profile, fit


def _sinking(relevance: Floats, matching: Mask, others: Mask) -> float:
    """What puts all the others just below the lowest match."""
    if not (matching.any() and others.any()):
        return 0.0
    lowest = relevance.take(np.flatnonzero(matching)).min()
    overlap = float(relevance.take(np.flatnonzero(others)).max() - lowest)
    return -1.001 * overlap - 1e-6 if overlap >= 0 else 0.0
