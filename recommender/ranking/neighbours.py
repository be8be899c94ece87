"""A paper with its closest papers, which together say more of its subject than it does alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.ranking.arrays import Floats, Ints, best, row
from recommender.ranking.index import Index

# Tuned on the likes and pairs sets, as docs/figures.md describes.
NEIGHBOURS = 3
NEIGHBOUR_WEIGHT = 0.5  # times its closeness in meaning; the paper itself weighs 1

# Commoner words say little, and leaving them out keeps the work linear in the collection's size.
_MOST_PAPERS_A_WORD = 200
_BLOCK = 500


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    members: Ints  # for each paper (rows), itself and then its neighbours
    shares: Floats  # of each member; they mix the members' embeddings into a unit vector

    @classmethod
    def build(cls, index: Index, vectors: Floats, centre: Floats) -> Self:
        members = _closest_by_words(index)
        shares = np.ones(members.shape, np.float32)
        for start in range(0, len(members), _BLOCK):
            block = slice(start, start + _BLOCK)
            places = vectors[members[block]]
            closeness = np.vecdot(places[:, :1] - centre, places[:, 1:] - centre)
            shares[block, 1:] = NEIGHBOUR_WEIGHT * np.maximum(closeness, 0)
            shares[block] *= places[:, :1].any(axis=2)  # unread text stays without meaning
            lengths = np.linalg.norm(np.vecmat(shares[block], places), axis=1, keepdims=True)
            shares[block] /= np.maximum(lengths, 1e-6)
        return cls(members, shares)

    def mix(self, values: Floats, rows: Ints | slice) -> Floats:
        """Given a number or a vector for every paper, those of some papers' neighbourhoods."""
        members = values.take(self.members[rows], axis=0)
        mixed: Floats = np.einsum("pm,pm...->p...", self.shares[rows], members)
        return mixed


def _closest_by_words(index: Index) -> Ints:
    """A paper with too few neighbours fills its row up with itself."""
    having = index.papers_having
    words = index.tfidf[:, np.flatnonzero((having > 1) & (having <= _MOST_PAPERS_A_WORD))]
    transposed = words.T.tocsr()
    members = np.tile(np.arange(len(index))[:, None], 1 + NEIGHBOURS)
    for start in range(0, len(index), _BLOCK):
        products = words[start : start + _BLOCK] @ transposed
        for paper in range(start, start + products.shape[0]):
            others, closeness = row(products, paper - start)
            closest = others[best(closeness, 1 + NEIGHBOURS)]
            closest = closest[closest != paper][:NEIGHBOURS]
            members[paper, 1 : 1 + len(closest)] = closest
    return members
