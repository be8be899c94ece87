"""The peers' methods, written from their published settings. Each builds a scorer for papers."""

import re
from collections.abc import Sequence

import bm25s
import numpy as np
import Stemmer
from rank_bm25 import BM25Okapi
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from recommender import Paper
from recommender.arrays import Floats
from recommender.evaluation import Scorer


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def okapi(papers: Sequence[Paper]) -> BM25Okapi:
    return BM25Okapi([words(paper.text) for paper in papers])


def rank_bm25(papers: Sequence[Paper]) -> Scorer:
    model = okapi(papers)
    return lambda interest, liked, disliked: model.get_scores(words(interest))


def bm25s_with_stems(papers: Sequence[Paper]) -> Scorer:
    """Liked papers' texts are added to the query."""
    stemmer = Stemmer.Stemmer("english")

    def tokens(texts: list[str]) -> list[list[str]]:
        return bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)

    model = bm25s.BM25()
    model.index(tokens([paper.text for paper in papers]), show_progress=False)

    def score(interest: str, liked: list[int], disliked: list[int]) -> Floats:
        return model.get_scores(tokens([" ".join([interest, *(papers[i].text for i in liked)])])[0])

    return score


def plain_tfidf(papers: Sequence[Paper]) -> Scorer:
    """Score by the cosine with the whole text, and learn from thumbs by Rocchio's feedback."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    features = vectorizer.fit_transform(paper.text for paper in papers)

    def score(interest: str, liked: list[int], disliked: list[int]) -> Floats:
        query = vectorizer.transform([interest]).toarray()[0]
        for rows, weight in ((liked, 0.75), (disliked, -0.15)):
            if rows:
                query += weight * features[rows].toarray().mean(axis=0)
        return features @ query

    return score


def arxiv_sanity(papers: Sequence[Paper]) -> Scorer:
    """Liked papers against all others."""
    features = TfidfVectorizer(
        sublinear_tf=True,
        ngram_range=(1, 2),
        stop_words="english",
        min_df=5,
        max_df=0.1,
        max_features=20_000,
    ).fit_transform(paper.text for paper in papers)

    def score(interest: str, liked: list[int], disliked: list[int]) -> Floats:
        is_liked = np.isin(np.arange(len(papers)), liked)
        model = LinearSVC(
            C=0.01, class_weight="balanced", max_iter=10_000, tol=1e-6, random_state=0
        )
        return model.fit(features, is_liked).decision_function(features)

    return score


def asreview(papers: Sequence[Paper]) -> Scorer:
    """ELAS u4: a margin classifier on the rated papers alone."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), max_df=0.95)
    features = vectorizer.fit_transform(paper.text for paper in papers)

    def score(interest: str, liked: list[int], disliked: list[int]) -> Floats:
        is_liked = np.arange(len(liked) + len(disliked)) < len(liked)
        weights = np.where(is_liked, 1, len(liked) / (9.8 * len(disliked)))
        model = LinearSVC(C=0.11, random_state=0)
        model.fit(features[liked + disliked], is_liked, weights / weights.mean())
        return model.decision_function(features)

    return score
