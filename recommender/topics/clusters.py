"""Group papers into topics, name each, and lay them out on a map. All is reproducible."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.manifold import TSNE
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from recommender.arrays import Floats, Ints, best_among, evenly_spaced
from recommender.papers.labels import shorten
from recommender.ranking.corpus import Corpus
from recommender.ranking.naming import (
    distinctive_terms,
    terminology,
)
from recommender.text import tokens
from recommender.topics import sample
from recommender.topics.names import Candidates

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
_MOST_NAMES = 3
_MOST_OF_THEM = 0.6  # of a topic's papers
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


def label_topics(corpus: Corpus, topics: Ints) -> list[str]:
    """Label each topic. No name is the first in two labels: the larger topic gets it."""
    labels: list[str] = []
    taken: set[frozenset[str]] = set()
    names = terminology(corpus)
    for topic in range(int(topics.max()) + 1):
        rows = np.flatnonzero(topics == topic)
        read = np.array(evenly_spaced(rows.tolist(), _PAPERS_READ))
        candidates = Candidates.among(corpus, names, read)
        chosen = _covering(candidates, len(rows), taken)
        taken.update(candidates.names[number].meaning for number in chosen[:1])
        label = " · ".join(map(candidates.spelled, chosen)) or _shared_term(corpus, rows)
        label = label or shorten(corpus.papers[rows[0]].title, _LONGEST)
        labels.append(label if label not in labels else f"{label} ({topic + 1})")
    return labels


def _covering(candidates: Candidates, papers: int, taken: set[frozenset[str]]) -> list[int]:
    """Choose up to three names, until most of a topic's papers are on one of them."""
    uses, names = candidates.uses, candidates.names
    precision = candidates.mentions * papers / len(uses) / [name.papers + 1 for name in names]
    merit = np.sqrt(np.minimum(precision, 1) * candidates.aptness)
    merit[[len(tokens.terms(name.text)) > 1 for name in names]] *= 1.5  # a phrase says more
    is_free = np.array([name.meaning not in taken for name in names], bool)
    chosen: list[int] = []
    is_named = np.zeros(len(uses), bool)
    while len(chosen) < _MOST_NAMES and is_named.mean() < _MOST_OF_THEM:
        new = uses[~is_named].sum(axis=0)
        if not (gain := new * (new > 1) * merit * (is_free | bool(chosen))).any():
            break
        chosen.append(int(gain.argmax()))
        is_named |= uses[:, chosen[-1]]
        merit[candidates.like(chosen[-1])] = 0
    return chosen


def _shared_term(corpus: Corpus, rows: Ints) -> str:
    """Find a word or phrase of any kind, for a topic whose few titles share no name."""
    vocabulary, vectors = corpus.vocabulary, corpus.tfidf[rows[:_PAPERS_READ]]
    inside = np.bincount(vectors.indices, minlength=len(vocabulary))
    strength = np.ones(vectors.shape[0]) @ vectors * inside / (corpus.frequencies + 1)
    strength *= vocabulary.is_content & (inside >= min(2, len(rows)))
    strength[len(vocabulary.terms) :] *= 2  # a phrase says more than a word
    for text in vocabulary.names(best_among(strength, strength > 0, _CANDIDATES)):
        terms = tokens.terms(text)
        is_telling = len(text) > 1 and not text.isdigit() and tokens.STOCK_TERMS.isdisjoint(terms)
        if is_telling and distinctive_terms(corpus, terms):
            return text
    return ""
