"""Name a reader's subjects. A group of likes is named as the papers around it name themselves."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import best
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.examples import Examples, Rated
from recommender.ranking.subjects import Subject, founders_of
from recommender.ranking.terminology import as_in_prose, meaning, terminology, weights
from recommender.ranking.weights import Features
from recommender.text import tokens

_NEIGHBOURS_READ = 30


def names_of(subjects: Sequence[Subject], corpus: Corpus, config: RankingConfig) -> list[str]:
    """No two alike. The written ones come first, and keep theirs."""
    written = tuple(subject.interest.facet.name for subject in subjects if subject.interest)
    groups = founders_of(subjects, config)
    return corpus.remember(_with_groups, written, groups) if groups else list(written)


def _with_groups(
    corpus: Corpus, written: Sequence[str], groups: Sequence[Sequence[Rated]]
) -> list[str]:
    names = list(written)
    for likes in groups:
        title = f"“{shorten(without_math(likes[0].paper.title), 40)}”"
        names.append(_name(corpus, likes, names) or title)
    return names


def _name(corpus: Corpus, likes: Sequence[Rated], taken: Sequence[str]) -> str:
    liked = Examples.of(Features(corpus, None), likes).tfidf
    shared = np.ones(len(likes), np.float32) @ liked * corpus.vocabulary.is_content
    rows = best(corpus.tfidf @ shared, _NEIGHBOURS_READ + len(likes))
    used = [meaning(corpus, tokens.terms(name)) for name in taken]
    if not (names := [name for name in terminology(corpus, rows) if name.meaning not in used]):
        return ""
    in_likes, around = weights(liked, names), weights(corpus.tfidf[rows], names) > 0
    precision = around.sum(axis=0) / [name.papers + 2 for name in names]
    merit = in_likes.mean(axis=0) * (in_likes > 0).mean(axis=0) * np.sqrt(around.sum(axis=0))
    merit *= precision**0.25 * [name.aptness for name in names]
    if not merit.any():
        return ""
    return as_in_prose(names[merit.argmax()], corpus, corpus.papers.at(rows))
