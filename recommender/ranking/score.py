"""Add up what the text and the thumbs say of each paper, and find which papers match at all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Mask
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.feedback import Feedback, learn
from recommender.ranking.interests import TextScores, score_text
from recommender.ranking.neighbours import smoothed
from recommender.ranking.query.facets import Query
from recommender.ranking.retrieve import Candidates
from recommender.ranking.semantic import Embeddings
from recommender.ranking.weights import Features, Weights


@dataclass(frozen=True, eq=False)
class Scores:
    features: Features
    text: TextScores
    feedback: Feedback | None
    relevance: Floats  # the text's score and the thumbs' together
    chosen: Mask  # by the filters and, in a large collection, by retrieval
    unrated: Mask
    listed: Mask  # chosen, unrated, and allowed by the query
    matches: Mask
    no_match: float  # added to every paper that matches nothing, so that it comes last

    @property
    def values(self) -> Floats:
        return np.where(self.matches, self.relevance, self.relevance + self.no_match)


def score(
    candidates: Candidates,
    embeddings: Embeddings | None,
    query: Query,
    liked: Sequence[Paper],
    disliked: Sequence[Paper],
    config: RankingConfig,
) -> Scores:
    corpus = candidates.corpus
    features = Features(corpus, embeddings)
    text: TextScores = corpus.remember(score_text, embeddings, query, config)
    relevance, feedback = text.scores.astype(np.float64), None
    unrated = np.ones(len(corpus), bool)
    if (rated := [*liked, *disliked]) and len(corpus):
        rows = [corpus.papers.locate(paper) for paper in rated]
        unrated[[row for row in rows if row is not None]] = False
        learned_on = features
        # Likes alone point to a subject. Dislikes draw lines within it, which smoothing would blur.
        if embeddings and embeddings.is_complete and not disliked:
            learned_on = Features(corpus, corpus.remember(smoothed, embeddings, config))
        feedback = learn(learned_on, text, rated, rows, len(liked), config)
        relevance += _by_thumbs(feedback.weights, learned_on, candidates)

    if query.subjects or liked:
        matches = _matches(features, text, feedback)
    else:  # only what is not wanted is known, so every paper is as good a match as any
        matches = np.full(len(corpus), relevance.any() or not text.allowed.all())
    listed = candidates.chosen & unrated & text.allowed
    no_match = _sinking(relevance[listed & matches], relevance[listed & ~matches])
    return Scores(
        features, text, feedback, relevance, candidates.chosen, unrated, listed, matches, no_match
    )


def _by_thumbs(weights: Weights, features: Features, candidates: Candidates) -> Floats:
    if candidates.is_whole:
        return weights.scores(features)
    rows, scores = np.flatnonzero(candidates.chosen), np.zeros(len(features.corpus), np.float32)
    scores[rows] = features.corpus.tfidf[rows] @ weights.tfidf
    scores[rows] += weights.meaning_parts(features.vectors(rows), features.centre)
    return scores


def _matches(features: Features, text: TextScores, feedback: Feedback | None) -> Mask:
    matches = np.zeros(len(features.corpus), bool)
    for interest in text.interests:
        matches |= interest.matches
    if feedback and (likes := len(feedback.liked)):
        examples = feedback.examples
        if examples.vectors[:likes].any():
            return np.ones_like(matches)  # every paper is nearer or further in meaning
        columns = examples.tfidf.indices[: examples.tfidf.indptr[likes]]
        matches |= features.corpus.having_any(np.setdiff1d(columns, text.muted))
    return matches


def _sinking(matching: Floats, others: Floats) -> float:
    """What puts all the others just below the lowest match."""
    overlap = others.max(initial=-np.inf) - matching.min(initial=np.inf)
    return -1.001 * float(overlap) - 1e-6 if overlap >= 0 else 0.0
