"""Name each topic by the names that its papers use and other papers do not."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recommender.arrays import Ints, best, best_among
from recommender.papers.labels import shorten
from recommender.ranking.corpus import Corpus
from recommender.ranking.terminology import as_in_prose, meaning, terminology, weights
from recommender.text import tokens

_CANDIDATES = 15
_PAPERS_READ = 300  # of each topic
_LEAST_PRECISION = 0.12  # of the papers with a name, the share in the topic
_SECOND_NAME = 0.35  # of the first one's strength
_LONGEST = 56


class _Candidate(NamedTuple):
    text: str
    strength: float
    meaning: frozenset[str]


def label_topics(corpus: Corpus, topics: Ints) -> list[str]:
    """No name is in two labels. The larger topic gets it."""
    labels: list[str] = []
    taken: set[frozenset[str]] = set()
    for topic in range(int(topics.max()) + 1):
        rows = np.flatnonzero(topics == topic)
        found = (*_names(corpus, rows), *_terms(corpus, rows))
        chosen = _first_and_second([name for name in found if name.meaning not in taken])
        taken.update(name.meaning for name in chosen)
        label = " · ".join(name.text for name in chosen)
        label = label or shorten(corpus.papers[rows[0]].title, _LONGEST)
        labels.append(label if label not in labels else f"{label} ({topic + 1})")
    return labels


def _names(corpus: Corpus, rows: Ints) -> Iterator[_Candidate]:
    """From the titles' terminology, the strongest first."""
    if not (names := corpus.remember(terminology)):
        return
    read = rows[:_PAPERS_READ]
    uses = weights(corpus.tfidf[read], names) > 0
    coverage = uses.mean(axis=0)
    precision = coverage * len(rows) / [name.papers + 1 for name in names]
    strength = coverage * precision**0.7 * np.sqrt([name.aptness for name in names])
    is_apt = (uses.sum(axis=0) > 1) & (coverage > 0.05) & (precision > _LEAST_PRECISION)
    for number in best_among(strength, is_apt, _CANDIDATES):
        name, using = names[number], corpus.papers.at(read[uses[:, number]][:20])
        yield _Candidate(as_in_prose(name, corpus, using), float(strength[number]), name.meaning)


def _terms(corpus: Corpus, rows: Ints) -> Iterator[_Candidate]:
    """Words and phrases of any kind, for a collection whose few titles share no names."""
    vocabulary, vectors = corpus.vocabulary, corpus.tfidf[rows[:_PAPERS_READ]]
    inside = np.bincount(vectors.indices, minlength=len(vocabulary))
    strength = np.ones(vectors.shape[0]) @ vectors * inside / (corpus.frequencies + 1)
    strength *= vocabulary.is_content & (inside >= min(2, len(rows)))
    strength[len(vocabulary.terms) :] *= 2  # a phrase says more than a word
    columns = [column for column in best(strength, _CANDIDATES).tolist() if strength[column]]
    for text in vocabulary.names(np.array(columns, int)):
        terms = tokens.terms(text)
        is_telling = len(text) > 1 and not text.isdigit() and tokens.STOCK_TERMS.isdisjoint(terms)
        if is_telling and (own := meaning(corpus, terms)):
            yield _Candidate(text, 0, own)


def _first_and_second(names: list[_Candidate]) -> list[_Candidate]:
    """The second only if it is strong too, and says something else."""
    for first in names[:1]:
        for second in names[1:]:
            fits = len(f"{first.text} · {second.text}") <= _LONGEST
            is_strong = second.strength >= _SECOND_NAME * first.strength
            if fits and is_strong and first.meaning.isdisjoint(second.meaning):
                return [first, second]
    return names[:1]
