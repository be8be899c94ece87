"""Find the papers that a refusal lowers, and those that a +/- word or a name selects."""

from functools import reduce
from itertools import pairwise

import numpy as np

from recommender.arrays import Floats, Mask
from recommender.ranking import bm25
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.facets import Facet, holds
from recommender.text import spelling, tokens

_IN_PASSING, _ABOUT = 1.5, 3  # uses of a word in a paper of usual length; in its title, it has 3


def about(corpus: Corpus, text: str, wanted: set[str]) -> Floats:
    """Say how far each paper is about the text: 0 if it only mentions it, and up to 1.

    "Language models, not diffusion models" has nothing against the wanted term "models".
    """
    found = np.zeros(len(corpus), np.float32)
    least, full = (bm25.saturation(uses, 1, corpus.weighting) for uses in (_IN_PASSING, _ABOUT))
    for wording in _wordings(corpus, text):
        terms = set(tokens.content_terms(wording))
        terms = (terms - wanted) or terms
        saturation = corpus.search(dict.fromkeys(terms, 1)) / (sum(map(corpus.idf, terms)) or 1)
        found = np.maximum(found, (saturation - least) / (full - least))
    return np.minimum(found, 1)


def having(corpus: Corpus, facet: Facet) -> Mask:
    """Find the papers by its author, or with its words in any spelling."""
    if facet.is_author:
        return np.isin(np.arange(len(corpus)), corpus.papers.by_author(facet.text))
    return reduce(np.logical_or, (_containing(corpus, w) for w in _wordings(corpus, facet.text)))


def _wordings(corpus: Corpus, text: str) -> list[str]:
    return [text] if " " in text else [text, *spelling.variants(text, corpus.usage)]


def _containing(corpus: Corpus, words: str) -> Mask:
    terms = list(filter(None, tokens.terms(words)))
    phrases = [corpus.vocabulary.column(*pair) for pair in pairwise(terms)]
    found = np.ones(len(corpus), bool)
    for column in {*map(corpus.vocabulary.column, terms), *filter(None, phrases)}:
        found &= corpus.having_column(column)
    if len(terms) > 2 or not all(phrases):  # the index has only phrases of two that papers share
        rows = np.flatnonzero(found)
        found[rows] = [holds(paper.text, words) for paper in corpus.papers.at(rows)]
    return found
