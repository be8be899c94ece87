"""The formulas, against independent implementations."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from rank_bm25 import BM25Plus
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender.papers.lists import PaperList
from recommender.ranking.config import BEST, WEIGHTING
from recommender.ranking.corpus import Corpus
from recommender.ranking.pipeline import Request, rank
from recommender.text import tokens
from recommender.text.counting import tokenize
from tests.helpers import corpus_of, made_up_papers


@pytest.fixture(scope="module")
def titled(sample):
    papers = [replace(paper, title_derived=False) for paper in sample]
    return [replace(p, abstract=p.abstract.replace("(", "")) for p in papers]  # no acronyms


def test_bm25_equals_rank_bm25(titled):
    documents = [
        WEIGHTING.title_weight * tokens.content_terms(p.title) + tokens.content_terms(p.abstract)
        for p in titled
    ]
    query = tokens.content_terms("models of language models for decoding")
    theirs = BM25Plus(documents, k1=WEIGHTING.k1, b=WEIGHTING.b, delta=0).get_scores(query)
    assert theirs.any() and corpus_of(titled).search(Counter(query)) == pytest.approx(theirs, 1e-5)


def test_tfidf_equals_scikit_learns(titled):
    def terms_and_phrases(paper):
        terms = tokens.terms(paper.text)
        return [*filter(None, terms), *(f"{a} {b}" for a, b in pairwise(terms) if a and b)]

    plain = replace(WEIGHTING, title_weight=1, phrase_weight=1)
    ours = Corpus.build(PaperList(titled), tokenize(titled), plain).tfidf
    theirs = TfidfVectorizer(analyzer=terms_and_phrases, sublinear_tf=True).fit_transform(titled)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-5)


def test_thumbs_weigh_terms_as_rocchio_does():
    papers = made_up_papers({"birds": 200, "boats": 100})
    corpus, config = corpus_of(papers), replace(BEST, guesses=0)
    (profile,) = rank(corpus, Request("", papers[:2], papers[-20:]), config).scores.profiles
    rows = corpus.tfidf.toarray()
    caution = config.dislikes_weight * 20 / (20 + config.near_misses)
    expected = rows[:2].mean(axis=0) - caution * rows[-20:].mean(axis=0)
    assert profile.learned.tfidf == pytest.approx(expected, abs=1e-6)
