"""Choose the sentence of a paper that best answers what the reader asked."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from rank_bm25 import BM25Plus

from recommender.arrays import Floats
from recommender.papers import Paper
from recommender.papers.gists import gist, read_abstract, summary, without_lead_in
from recommender.text import tokens

_BACKGROUND = 0.5  # the weight of a sentence that only states the problem
_content_terms = lru_cache(4096)(tokens.content_terms)  # most cards stay from thumb to thumb


def keyword_scores(texts: Sequence[list[str]], wanted: Sequence[str]) -> Floats:
    """Score a paper's sentences by BM25; 0 for one that has none of the terms."""
    if not any(set(wanted).intersection(terms) for terms in texts):
        return np.zeros(len(texts))
    return np.asarray(BM25Plus(texts, delta=0).get_scores(wanted))


def answer(paper: Paper, wanted: Sequence[str], acronyms: Mapping[str, list[str]]) -> str:
    """Find the best sentence on the wanted terms, if it has some that the paper's gist lacks."""

    def terms(text: str) -> list[str]:
        return [t for term in _content_terms(text) for t in (term, *acronyms.get(term, ()))]

    # Where the title says it too, a sentence on the background adds nothing.
    is_in_title = set(wanted) <= set(terms(paper.title))
    if not (lacking := set(wanted) - set(terms(summary(paper)))):
        return ""
    main = gist(paper.own_title, paper.abstract)
    others = [
        sentence
        for sentence in read_abstract(paper.abstract)
        if sentence.text != main
        and "://" not in sentence.text
        and not (is_in_title and sentence.role == "problem")
    ]
    texts = [terms(sentence.text) for sentence in others]
    if all(map(lacking.isdisjoint, texts)):
        return ""
    scores = keyword_scores(texts, wanted)
    scores *= [_BACKGROUND if sentence.role == "problem" else 1 for sentence in others]
    scores *= [not lacking.isdisjoint(text) for text in texts]
    return without_lead_in(others[scores.argmax()].text)
