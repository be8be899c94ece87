"""A paper's closest papers say more of its subject than it does alone."""

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import best
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings, Features
from recommender.sparse import row

# Commoner words say little, and leaving them out keeps the work linear in the corpus's size.
_MOST_PAPERS_A_TERM = 200
_BLOCK = 500
_MOST_ESTIMATED = 20_000  # papers; it is done again whenever more are embedded
_RIDGE = 0.3  # Without any estimate: pairs −0.009, while only the first papers are embedded


def with_neighbours(features: Features, config: RankingConfig) -> Features:
    """Mix each paper's embedding with its neighbours', or estimate it from them if it has none."""
    corpus, embeddings = features.corpus, features.embeddings
    if embeddings and embeddings.is_complete:
        return Features(corpus, _smoothed(corpus, embeddings, config))
    if embeddings and len(corpus) <= _MOST_ESTIMATED:
        return Features(corpus, _estimated(corpus, embeddings))
    return features


def _smoothed(corpus: Corpus, embeddings: Embeddings, config: RankingConfig) -> Embeddings:
    """Each embedding, mixed with those of the papers that share most of its uncommon terms."""
    terms = _uncommon_terms(corpus)
    transposed, vectors, centre = terms.T.tocsr(), embeddings.vectors, embeddings.centre
    mixed = vectors.copy()
    for start in range(0, len(corpus), _BLOCK):
        products = terms[start : start + _BLOCK] @ transposed
        for paper in range(start, start + products.shape[0]):
            others, shared = row(products, paper - start)
            closest = others[best(shared, 1 + config.neighbours)]
            near = vectors[closest[closest != paper][: config.neighbours]]
            if vectors[paper].any():  # text that the model cannot read stays without meaning
                closeness = np.maximum((near - centre) @ (vectors[paper] - centre), 0)
                mixed[paper] += config.neighbour_weight * closeness @ near
    mixed[:-1] /= np.maximum(np.linalg.norm(mixed[:-1], axis=1, keepdims=True), 1e-6)
    return Embeddings(embeddings.encoder, mixed, embeddings.slots)


def _estimated(corpus: Corpus, embeddings: Embeddings) -> Embeddings:
    """Estimate the embeddings that are not ready from the papers' terms, by ridge regression."""
    rows, centre = np.flatnonzero(embeddings.slots < len(embeddings.vectors) - 1), embeddings.centre
    terms, known = _uncommon_terms(corpus), embeddings.at(rows)
    likeness = (terms @ terms[rows].T).toarray()
    ridged = likeness[rows] + _RIDGE * np.eye(len(rows), dtype=np.float32)
    vectors = centre + likeness @ np.linalg.solve(ridged, known - centre)
    vectors[rows] = known
    return Embeddings(embeddings.encoder, np.vstack([vectors, centre]), np.arange(len(corpus)))


def _uncommon_terms(corpus: Corpus) -> csr_array:
    is_uncommon = (corpus.frequencies > 1) & (corpus.frequencies <= _MOST_PAPERS_A_TERM)
    return corpus.tfidf[:, np.flatnonzero(is_uncommon)]
