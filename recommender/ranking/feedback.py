"""Fit a model to each subject's text and thumbs.

Most learn by relevance feedback (Rocchio 1971):

    weights = the text's + the mean of the likes − the mean of what is not wanted

Each term and the embedding get one weight, so scoring costs the same however many papers are rated.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among, evenly_spaced
from recommender.memo import memo
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Example, Examples
from recommender.ranking.features import Features, Weights
from recommender.ranking.interests import Interest, TextScores, interest_scores
from recommender.ranking.subjects import Subject, Thumb

_MOST_PSEUDO_LIKES = 1 / 5  # of a small collection
_FEW_PAPERS = 100  # the average of so few has the quirks of each, and counts half

Rated = tuple[Example, ...]


@dataclass(frozen=True, eq=False)
class Model:
    """Every paper's score for some subjects, and the weights behind it. The best get about 1."""

    interest: Interest | None  # None if it rests on thumbs alone
    scores: Floats
    matches: Mask
    features: Features  # those that `learned` applies to
    learned: Weights = field(default_factory=Weights)
    text_weight: float = 1
    scale: float = 1
    subjects: tuple[Subject, ...] = ()  # one, or several groups of likes that learn together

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

    def lowered(self, share: float) -> Self:
        return replace(self, scores=self.scores * share, scale=self.scale * share)


class Learner:
    """Fits models beside one interest text. A thumb changes one, and the others are kept."""

    def __init__(self, text: TextScores, with_neighbours: Callable[[], Features]) -> None:
        self._text, self._config, self._with_neighbours = text, text.config, with_neighbours
        self.models = memo(self._fit, 2 * len(text.interests) + 16)

    def fit(self, subjects: Sequence[Subject], thumbs: Sequence[Thumb]) -> list[Model]:
        """Give each written subject a model of its own, and a group once its cards are rated.

        The other groups learn together, since a paper that is like several is the better for it.
        """
        if not len(self._text.features.corpus):
            return []
        if not subjects:
            dislikes = [thumb for thumb in thumbs if not thumb.is_like]
            return [self._model_of((), dislikes)] if dislikes else []
        alone = [s for s in subjects if s.interest or any(t.is_filed for t in s.thumbs)]
        models = [self._model_of((subject,), subject.thumbs) for subject in alone]
        together = tuple(subject for subject in subjects if subject not in alone)
        if pooled := [thumb for group in together for thumb in group.thumbs]:
            models.append(self._model_of(together, pooled))
        likes, lower = sum(thumb.is_like for thumb in pooled), self._config.small_group_score
        for group in together:
            # So small a group hardly moves what they learn together, and would have no papers.
            if len(group.liked) < self._config.small_group * likes:
                models.append(self._model_of((group,), group.thumbs).lowered(lower))
        if any(subject.is_inferred for subject in subjects):  # whose first places go by score
            return [model if model.interest else model.lowered(lower) for model in models]
        return models

    def _model_of(self, subjects: tuple[Subject, ...], thumbs: Sequence[Thumb]) -> Model:
        liked = tuple(thumb.example for thumb in thumbs if thumb.is_like)
        disliked = tuple(thumb.example for thumb in thumbs if not thumb.is_like)
        interest = subjects[0].interest if subjects else None
        return replace(self.models(interest, liked, disliked), subjects=subjects)

    def _fit(self, interest: Interest | None, liked: Rated, disliked: Rated) -> Model:
        text = self._text
        if interest and not (liked or disliked):
            return Model(interest, interest.scores, interest.matches, text.features)
        if interest and interest.facet.standing != "stated":
            return _ridge_regression(text, interest, liked, disliked)
        # Neighbours show a paper's subject better than it does alone, but blur lines within one.
        features = text.features if disliked else self._with_neighbours()
        return _rocchio(text, features, interest, liked, disliked)


def _rocchio(
    text: TextScores, features: Features, interest: Interest | None, liked: Rated, disliked: Rated
) -> Model:
    config, rated = text.config, liked + disliked
    examples, is_liked = Examples.of(features, rated), np.arange(len(rated)) < len(liked)
    # Likes alone point to a subject, and its text is taken at its word. Dislikes beside them show
    # that the reader draws a finer line, which only the thumbs can find.
    doubt = min(1, len(disliked) / len(liked) / config.doubted_from) if liked else 0
    meaning = _between(config.meaning_weight, config.doubted_meaning_weight, doubt)
    likes = _like_votes(examples, is_liked, meaning)
    votes = likes - ~is_liked * _dislike_vote(len(liked), len(disliked), config)
    learned = examples.weighted_sum(votes, meaning)
    if liked and doubt < 1:
        learned += _average_paper(examples, likes, meaning, config) * (doubt - 1)
    learned = learned.without(text.muted)

    unrated = np.ones(len(features.corpus), bool)
    unrated[[row for _, row in rated if row is not None]] = False
    text_weight = config.text_weight * (1 + 1 / max(1, len(liked)))  # likes take over in part
    by_text = np.zeros(len(unrated), np.float32)
    if interest:
        borne_out = max(0, interest_scores(text.features, [interest], rated)[0] @ votes)
        text_weight = _between(text_weight, config.doubted_text_weight * borne_out, doubt)
        by_text = text_weight * interest.scores

    scores = learned.scores(features) + by_text

    # Pseudo-relevance feedback: the best unrated papers count as liked, which evens out quirks.
    count = min(config.pseudo_likes, int(_MOST_PSEUDO_LIKES * len(unrated)))
    if doubt and len(rows := best_among(scores, unrated, count)):
        share = doubt * config.pseudo_likes_worth / (config.pseudo_likes_worth + len(liked))
        change = Examples.at(features, rows).weighted_sum(
            np.full(len(rows), share / len(rows)), meaning
        )
        change = (change + examples.weighted_sum(-share * likes, meaning)).without(text.muted)
        learned, scores = learned + change, scores + change.scores(features)

    top = text_weight if interest else 0  # dislikes alone only lower papers
    if liked and unrated.any():
        top = float(scores[best_among(scores, unrated, config.feedback_papers)].mean())
    scale = 1 / top if top > 1e-6 else 1
    matches = _matches(interest, examples, len(liked), text.muted)
    return Model(interest, scores * scale, matches, features, learned, text_weight, scale)


def _between(sure: float, doubted: float, doubt: float) -> float:
    return float(sure + doubt * (doubted - sure))


def _like_votes(examples: Examples, is_liked: Mask, meaning: float) -> Floats:
    """Share a total of 1 among the likes. Those that say the same thing share one vote."""
    each = is_liked.astype(np.float32)
    echoes = examples.tfidf @ (each @ examples.tfidf)
    echoes += meaning * (examples.vectors @ (each @ examples.vectors))
    votes = each / np.maximum(echoes, 1)
    return np.asarray(votes / (votes.sum() or 1))


def _dislike_vote(likes: int, dislikes: int, config: RankingConfig) -> float:
    """Weigh one dislike. Most are near misses, so the first few must not outweigh the likes."""
    doubted = config.near_misses if likes else dislikes  # without likes, they weigh half in all
    return config.dislikes_weight / max(1, dislikes + doubted)


def _average_paper(
    examples: Examples, likes: Floats, meaning: float, config: RankingConfig
) -> Weights:
    """Weigh the average paper, which stands for what is not wanted until there are dislikes."""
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
    by_words = corpus.with_any_column(np.setdiff1d(columns, muted))
    return by_words | interest.matches if interest else by_words


def _ridge_regression(text: TextScores, interest: Interest, liked: Rated, disliked: Rated) -> Model:
    """Correct a subject that was read out of prose, by learning where its text was wrong.

    Unlike Rocchio's method, it leaves the scores on their scale, so a subject whose best papers
    are gone gives way to the others.
    """
    features, config = text.features, text.config
    likes, dislikes = (evenly_spaced(rated, config.thumbs_sampled) for rated in (liked, disliked))
    rated = likes + dislikes
    # In the list, where the subject's weight applies, a like should have scored `like_target`.
    targets = (np.arange(len(rated)) < len(likes)) * config.like_target / interest.weight
    errors = targets - interest_scores(features, [interest], rated)[0]
    examples, meaning = Examples.of(features, rated), config.corrected_meaning_weight
    centred = examples.centred_vectors
    kernel = examples.word_cosines(examples) + meaning * centred @ centred.T
    votes = np.linalg.solve(kernel + config.ridge * np.eye(len(rated)), errors).astype(np.float32)
    learned = Weights(tfidf=votes @ examples.tfidf, direction=meaning * votes @ centred)
    learned = learned.without(text.muted)
    scores = interest.scores + learned.scores(features)
    matches = interest.matches | (scores >= config.on_subject)
    return Model(interest, scores, matches, features, learned)
