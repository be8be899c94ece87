"""Refine a subject by its thumbs, with relevance feedback (Rocchio 1971):

    weights = the text's + the mean of the likes − the mean of what is not wanted

Each term and the embedding get one weight, so scoring costs the same however many papers are rated.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Examples, Rated, text_fits
from recommender.ranking.interests import Interest, TextScores
from recommender.ranking.neighbours import estimated, smoothed
from recommender.ranking.scope import Scope
from recommender.ranking.weights import Features, Weights

_GUESSED_AT_MOST = 1 / 5  # of a small collection
_FEW_PAPERS = 100  # the average of so few has the quirks of each, and counts half


@dataclass(frozen=True, eq=False)
class Profile:
    """What scores papers for one subject. Its best unrated papers get about 1."""

    interest: Interest | None  # None if it rests on thumbs alone
    scores: Floats
    matches: Mask
    features: Features  # those that `learned` applies to
    learned: Weights = field(default_factory=Weights)
    text_weight: float = 1
    scale: float = 1

    @property
    def weight(self) -> float:
        """Give the share of their score that its papers keep in the list."""
        return self.interest.weight if self.interest else 1

    def by_text(self, row: int) -> Weights:
        weights = self.interest.weights_at(row) if self.interest else Weights()
        return weights * (self.text_weight * self.scale * self.weight)

    @cached_property
    def by_thumbs(self) -> Weights:
        return self.learned * (self.scale * self.weight)


def refine(
    text: TextScores,
    interest: Interest | None,
    liked: Sequence[Rated],
    disliked: Sequence[Rated],
    within: bytes | None,
    config: RankingConfig,
) -> Profile:
    """With `within`, the bytes of a mask, it scores only the likeliest of those papers."""
    corpus, rated = text.features.corpus, [*liked, *disliked]
    features = text.features if disliked else _with_neighbours(text.features, config)
    examples, is_liked = Examples.of(features, rated), np.arange(len(rated)) < len(liked)

    # Likes alone point to a subject, and its text is taken at its word. Dislikes beside them show
    # that the reader draws a finer line, which only the thumbs can find.
    doubt = min(1, len(disliked) / len(liked) / config.doubted_from) if liked else 0
    meaning = _between(config.meaning_weight, config.doubted_meaning_weight, doubt)
    likes = _like_votes(examples, is_liked, meaning)
    votes = likes - ~is_liked * _dislike_vote(len(liked), len(disliked), config)
    learned = examples.mean(votes, meaning)
    if liked and doubt < 1:
        learned += _ordinary(examples, likes, meaning, config) * (doubt - 1)
    learned = learned.without(text.muted)

    unrated = np.ones(len(corpus), bool)
    unrated[[row for _, row in rated if row is not None]] = False
    scope = Scope.whole(features)
    if within is not None:
        among, count = unrated & np.frombuffer(within, bool), _share_of_candidates(text, config)
        scope = Scope.likeliest(features, learned, interest, among, count, config)
    unrated = unrated[scope.rows]
    text_weight = config.text_weight * (1 + 1 / max(1, len(liked)))  # likes take over in part
    scores = scope.scores(learned)
    if interest:
        borne_out = max(0, text_fits(text.features, [interest], rated)[0] @ votes)
        text_weight = _between(text_weight, config.doubted_text_weight * borne_out, doubt)
        scores += text_weight * interest.scores[scope.rows]

    # The best unrated papers are guessed to be liked too. That evens out the quirks of a few likes.
    count = min(config.guesses, int(_GUESSED_AT_MOST * len(corpus)))
    if doubt and len(guesses := scope.rows[best_among(scores, unrated, count)]):
        share = doubt * config.guesses_worth / (config.guesses_worth + len(liked))
        guessed = Examples.at(features, guesses).mean(
            np.ones(len(guesses)) * share / len(guesses), meaning
        )
        change = (guessed + examples.mean(-share * likes, meaning)).without(text.muted)
        learned, scores = learned + change, scores + scope.scores(change)

    top = text_weight if interest else 0  # dislikes alone only lower papers
    if liked and unrated.any():
        top = float(scores[best_among(scores, unrated, config.leaders)].mean())
    scale = 1 / top if top > 1e-6 else 1
    matches = _matches(interest, examples, len(liked), text.muted)
    scores = scope.spread(scores * scale)
    return Profile(interest, scores, matches, features, learned, text_weight, scale)


def _share_of_candidates(text: TextScores, config: RankingConfig) -> int:
    return max(config.candidates // (2 * len(text.interests) or 1), 2 * config.guesses)


def _between(sure: float, doubted: float, doubt: float) -> float:
    return float(sure + doubt * (doubted - sure))


def _with_neighbours(features: Features, config: RankingConfig) -> Features:
    """They show a paper's subject better than it does alone, but blur the lines within one."""
    corpus, embeddings = features.corpus, features.embeddings
    if embeddings and embeddings.is_complete:
        return Features(corpus, corpus.remember(smoothed, embeddings, config))
    if embeddings and len(corpus) <= config.scored_whole:
        return Features(corpus, corpus.remember(estimated, embeddings))
    return features


def _like_votes(examples: Examples, is_liked: Mask, meaning: float) -> Floats:
    """They add up to 1. Likes that say the same thing share a vote."""
    each = is_liked.astype(np.float32)
    echoes = examples.tfidf @ (each @ examples.tfidf)
    echoes += meaning * (examples.vectors @ (each @ examples.vectors))
    votes = each / np.maximum(echoes, 1)
    return np.asarray(votes / (votes.sum() or 1))


def _dislike_vote(likes: int, dislikes: int, config: RankingConfig) -> float:
    """Most dislikes are near misses, so the first few must not outweigh the likes."""
    doubted = config.near_misses if likes else dislikes  # without likes, they weigh half in all
    return config.dislikes_weight / max(1, dislikes + doubted)


def _ordinary(examples: Examples, likes: Floats, meaning: float, config: RankingConfig) -> Weights:
    """The average paper, which stands for what is not wanted until there are enough dislikes."""
    features, readable = examples.features, float(likes @ examples.vectors.any(axis=1))
    direction = features.centre * (readable * meaning * config.centring)
    trust = len(features.corpus) / (len(features.corpus) + _FEW_PAPERS)
    return Weights(tfidf=features.corpus.centre * np.float32(trust), direction=direction)


def _matches(interest: Interest | None, examples: Examples, likes: int, muted: Ints) -> Mask:
    corpus = examples.features.corpus
    if interest and (interest.facet.is_author or not likes):
        return interest.matches
    if examples.vectors[:likes].any():
        return np.ones(len(corpus), bool)  # every paper is nearer or further in meaning
    columns = examples.tfidf.indices[: examples.tfidf.indptr[likes]]
    by_words = corpus.having_any(np.setdiff1d(columns, muted))
    return by_words | interest.matches if interest else by_words
