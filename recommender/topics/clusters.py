"""Group papers into topics, name each, and lay them out on a map. All is reproducible."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.manifold import TSNE
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from recommender.arrays import Floats, Ints, best, best_among
from recommender.papers.labels import shorten
from recommender.ranking.corpus import Corpus
from recommender.ranking.naming import (
    SubjectName,
    as_in_prose,
    distinctive_terms,
    name_weights,
    terminology,
)
from recommender.text import tokens
from recommender.topics import sample

# Chosen by agreement with the topics that ICML 2026's authors gave their papers.
_WORD_DIMENSIONS = 200
_MEANING_SHARE = 0.85
_NEIGHBOURS = 10
_RARE_WORDS = 1.5  # the weight, in finding neighbours, of the words that the reduction drops
_HUB_PENALTY = 0.5  # a paper that is close to everything would join topics that are apart
_SMOOTHINGS = 3
_OWN_SHARE = 0.3  # without it, papers with the same neighbours share one spot on the map
_BLOCK = 100

_CANDIDATES = 15
_PAPERS_READ = 300  # of each topic
_LEAST_PRECISION = 0.12  # of the papers with a name, the share in the topic
_SECOND_NAME = 0.35  # of the first one's strength
_LONGEST = 56


def topic_count(papers: int) -> int:
    return max(1, min(papers // 6, 8), min(int(papers**0.5 / 2), 60))


def positions(corpus: Corpus, embeddings: Floats | None) -> Floats:
    """Make a short unit vector for each paper, averaged with those of its nearest neighbours."""
    columns = np.flatnonzero(corpus.frequencies >= max(2, len(corpus) // 1500))
    dimensions = min(_WORD_DIMENSIONS, len(columns) - 1, len(corpus) - 1)
    if dimensions < 2:
        return np.zeros((len(corpus), 2), np.float32)
    words = normalize(corpus.tfidf[:, columns], copy=False)
    points = _points(words, dimensions, embeddings)
    if not (count := min(_NEIGHBOURS, len(corpus) // 12)):
        return np.asarray(normalize(points))
    links = _links(points, words, count)
    del words  # in a large collection every copy counts, so what follows works in place
    smooth = points
    for _ in range(_SMOOTHINGS):
        smooth = normalize(links @ smooth, copy=False)
    points *= _OWN_SHARE
    points += smooth
    return np.asarray(normalize(points, copy=False))


def _points(words: csr_array, dimensions: int, embeddings: Floats | None) -> Floats:
    """Put the reduced words beside the embeddings, each centred and scaled to its share."""
    with np.errstate(all="ignore"):  # identical papers have no variance to explain
        reduction = TruncatedSVD(dimensions, random_state=0).fit(words[sample(words.shape[0])])
    others = [] if embeddings is None else [embeddings]
    points: Floats = np.hstack([reduction.transform(words), *others], dtype=np.float32)
    points -= points.mean(axis=0)
    shares = 1 - _MEANING_SHARE, _MEANING_SHARE
    for part, share in zip(np.hsplit(points, [dimensions]), shares, strict=True):
        part *= share**0.5 / np.maximum(np.sqrt(np.vecdot(part, part)), 1e-9)[:, None]
    return points


def _links(points: Floats, words: csr_array, count: int) -> csr_array:
    """Link each paper, both ways, to its `count` nearest among the sample."""
    fitted, papers, wide = sample(len(points)), len(points), 3 * count
    anchors, anchor_words = points[fitted].T, words[fitted].T.tocsr()
    candidates, closeness = np.zeros((papers, wide), int), np.zeros((papers, wide))
    for start in range(0, papers, _BLOCK):
        block = slice(start, start + _BLOCK)
        to_all = points[block] @ anchors + _RARE_WORDS * (words[block] @ anchor_words).toarray()
        nearest = np.argpartition(to_all, -wide)[:, -wide:]
        candidates[block] = fitted[nearest]
        closeness[block] = np.take_along_axis(to_all, nearest, axis=1)
    hubness = np.sort(closeness)[:, -count:].mean(axis=1)
    kept = np.argsort(closeness - _HUB_PENALTY * hubness[candidates])[:, -count:]
    ends = np.arange(papers).repeat(count), np.take_along_axis(candidates, kept, axis=1).ravel()
    links = csr_array((np.ones(papers * count, np.float32), ends), shape=(papers, papers))
    return links + links.T


def cluster(points: Floats) -> Ints:
    """Assign each paper a topic; topic 0 is the largest."""
    fitted = points[sample(len(points))]
    count = min(topic_count(len(points)), len(np.unique(fitted.round(4), axis=0)))
    topics = KMeans(count, n_init=8, random_state=0).fit(fitted).predict(points)
    return np.asarray(np.argsort(np.argsort(-np.bincount(topics), kind="stable"))[topics])


def lay_out(points: Floats) -> Floats:
    """Map coordinates. A paper outside the sample takes those of its nearest in the sample."""
    rows = sample(len(points))
    shown = points[rows]
    if len(np.unique(shown.round(4), axis=0)) < 5:
        angles = np.linspace(0, 2 * np.pi, len(points), endpoint=False)
        return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    reduced = PCA(min(40, *shown.shape), random_state=0).fit(shown).transform(points)
    nearest = pairwise_distances_argmin(reduced, reduced[rows])
    nearest[rows] = np.arange(len(rows))
    # The defaults pull a few dozen papers into one spot, or fling some far out.
    exaggeration = min(12, max(1, len(shown) / 100))
    layout = TSNE(
        perplexity=min(30, len(shown) / 4),
        early_exaggeration=exaggeration,
        learning_rate=len(shown) / exaggeration / 4,
        max_iter=450,
        angle=0.8,
        random_state=0,
    )
    return np.asarray(_spaced(layout.fit_transform(reduced[rows]))[nearest], np.float32)


def _spaced(places: Floats) -> Floats:
    """Move apart the papers that t-SNE put on one spot, where one would hide the other."""
    gap = np.ptp(places, axis=0).max() / len(places) ** 0.5 / 10
    for _ in range(5):
        first, second = KDTree(places).query_pairs(gap, output_type="ndarray").T
        between = places[first] - places[second]
        step = between / np.maximum(np.linalg.norm(between, axis=1), 1e-9)[:, None] * gap / 2
        np.add.at(places, first, step)
        np.subtract.at(places, second, step)
    return places


class _Candidate(NamedTuple):
    text: str
    strength: float
    meaning: frozenset[str]


def label_topics(corpus: Corpus, topics: Ints) -> list[str]:
    """Label each topic. No name is in two labels: the larger topic gets it."""
    labels: list[str] = []
    taken: set[frozenset[str]] = set()
    names = terminology(corpus)
    for topic in range(int(topics.max()) + 1):
        rows = np.flatnonzero(topics == topic)
        found = (*_names(corpus, names, rows), *_terms(corpus, rows))
        chosen = _first_and_second([name for name in found if name.meaning not in taken])
        taken.update(name.meaning for name in chosen)
        label = " · ".join(name.text for name in chosen)
        label = label or shorten(corpus.papers[rows[0]].title, _LONGEST)
        labels.append(label if label not in labels else f"{label} ({topic + 1})")
    return labels


def _names(corpus: Corpus, names: list[SubjectName], rows: Ints) -> Iterator[_Candidate]:
    """Yield names for a topic from the titles' terminology, the strongest first."""
    if not names:
        return
    read = rows[:_PAPERS_READ]
    uses = name_weights(corpus.tfidf[read], names) > 0
    coverage = uses.mean(axis=0)
    precision = coverage * len(rows) / [name.papers + 1 for name in names]
    strength = coverage * precision**0.7 * np.sqrt([name.aptness for name in names])
    is_apt = (uses.sum(axis=0) > 1) & (coverage > 0.05) & (precision > _LEAST_PRECISION)
    for number in best_among(strength, is_apt, _CANDIDATES):
        name, using = names[number], corpus.papers.at(read[uses[:, number]][:20])
        yield _Candidate(as_in_prose(name, corpus, using), float(strength[number]), name.meaning)


def _terms(corpus: Corpus, rows: Ints) -> Iterator[_Candidate]:
    """Yield words and phrases of any kind, for a collection whose few titles share no names."""
    vocabulary, vectors = corpus.vocabulary, corpus.tfidf[rows[:_PAPERS_READ]]
    inside = np.bincount(vectors.indices, minlength=len(vocabulary))
    strength = np.ones(vectors.shape[0]) @ vectors * inside / (corpus.frequencies + 1)
    strength *= vocabulary.is_content & (inside >= min(2, len(rows)))
    strength[len(vocabulary.terms) :] *= 2  # a phrase says more than a word
    columns = [column for column in best(strength, _CANDIDATES).tolist() if strength[column]]
    for text in vocabulary.names(np.array(columns, int)):
        terms = tokens.terms(text)
        is_telling = len(text) > 1 and not text.isdigit() and tokens.STOCK_TERMS.isdisjoint(terms)
        if is_telling and (own := distinctive_terms(corpus, terms)):
            yield _Candidate(text, 0, own)


def _first_and_second(names: list[_Candidate]) -> list[_Candidate]:
    """Choose the first name, and a second only if it is strong too and says something else."""
    for first in names[:1]:
        for second in names[1:]:
            fits = len(f"{first.text} · {second.text}") <= _LONGEST
            is_strong = second.strength >= _SECOND_NAME * first.strength
            if fits and is_strong and first.meaning.isdisjoint(second.meaning):
                return [first, second]
    return names[:1]
