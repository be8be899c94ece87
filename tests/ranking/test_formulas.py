"""The formulas, against independent implementations."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import bm25s
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender.papers.lists import PaperList
from recommender.ranking.config import BEST, WEIGHTING
from recommender.ranking.corpus import Corpus
from recommender.ranking.result import Request
from recommender.text import tokens
from recommender.text.vocabulary import tokenize
from tests.helpers import made_up_papers, rank


@pytest.fixture(scope="module")
def titled(sample):
    papers = [replace(paper, title_derived=False) for paper in sample]
    return [replace(p, abstract=p.abstract.replace("(", "")) for p in papers]  # no acronyms


def test_bm25_equals_that_of_bm25s(titled):
    documents = [
        WEIGHTING.title_weight * tokens.content_terms(p.title) + tokens.content_terms(p.abstract)
        for p in titled
    ]
    query = tokens.content_terms("models of language models for decoding")
    reference = bm25s.BM25(k1=WEIGHTING.k1, b=WEIGHTING.b, delta=0, method="bm25+")
    reference.index(documents, show_progress=False)
    theirs = reference.get_scores(query)
    assert theirs.any() and Corpus.of(titled).search(Counter(query)) == pytest.approx(theirs, 1e-5)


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
    corpus, config = Corpus.of(papers), replace(BEST, pseudo_likes=0)
    (model,) = rank(corpus, Request("", papers[:2], papers[-20:]), config).models
    rows = corpus.tfidf.toarray()
    caution = config.dislikes_weight * 20 / (20 + config.near_misses)
    expected = rows[:2].mean(axis=0) - caution * rows[-20:].mean(axis=0)
    assert model.learned.tfidf == pytest.approx(expected, abs=1e-6)
