"""Correct a subject that was read out of prose by its thumbs, with kernel ridge regression.

The text predicts each thumb, and the regression learns where that was wrong. Unlike `refine`, it
leaves the scores on their scale, so a subject whose best papers are gone gives way to the others.
"""

from collections.abc import Sequence

import numpy as np

from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Examples, Rated, text_fits
from recommender.ranking.feedback import Profile
from recommender.ranking.interests import Interest, TextScores
from recommender.ranking.retrieve import evenly
from recommender.ranking.weights import Weights


def correct(
    text: TextScores,
    interest: Interest,
    liked: Sequence[Rated],
    disliked: Sequence[Rated],
    config: RankingConfig,
) -> Profile:
    liked, disliked = (evenly(rated, config.thumbs_sampled) for rated in (liked, disliked))
    features, rated = text.features, [*liked, *disliked]
    # In the list, where the subject's weight applies, a like should have scored `like_target`.
    targets = (np.arange(len(rated)) < len(liked)) * config.like_target / interest.weight
    errors = targets - text_fits(features, [interest], rated)[0]

    examples, meaning = Examples.of(features, rated), config.corrected_meaning_weight
    centred = examples.centred_vectors
    kernel = examples.word_cosines(examples) + meaning * centred @ centred.T
    votes = np.linalg.solve(kernel + config.ridge * np.eye(len(rated)), errors).astype(np.float32)
    learned = Weights(tfidf=votes @ examples.tfidf, direction=meaning * votes @ centred)
    learned = learned.without(text.muted)
    scores = interest.scores + learned.scores(features)
    matches = interest.matches | (scores >= config.on_subject)
    return Profile(interest, scores, matches, features, learned)
