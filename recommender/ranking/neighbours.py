"""A paper's closest papers say more of its subject than it does alone."""

import numpy as np

from recommender.arrays import best, row
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.semantic import Embeddings

# Commoner words say little, and leaving them out keeps the work linear in the corpus's size.
_MOST_PAPERS_A_TERM = 200
_BLOCK = 500


def smoothed(corpus: Corpus, embeddings: Embeddings, config: RankingConfig) -> Embeddings:
    """Each embedding, mixed with those of the papers that share most of its uncommon terms."""
    is_uncommon = (corpus.frequencies > 1) & (corpus.frequencies <= _MOST_PAPERS_A_TERM)
    terms = corpus.tfidf[:, np.flatnonzero(is_uncommon)]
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
