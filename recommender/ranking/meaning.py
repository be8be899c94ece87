"""Sentence embeddings, as the ranking sees them."""

from collections.abc import Callable

import numpy as np

from recommender.ranking.arrays import Floats, Ints, Mask

# A bare title is closer to a short query than an abstract is, for its brevity alone.
TITLE_ONLY_LENGTH = 0.9


class Meaning:
    """A collection's unit vectors, and the means to place other text among them.

    `embed` gives zeros for text that the model cannot read. `knows` tells words from gibberish.
    """

    def __init__(
        self,
        vectors: Floats,
        title_only: Mask,
        embed: Callable[[str], Floats],
        knows: Callable[[str], bool],
    ) -> None:
        self.vectors = vectors
        self.embed = embed
        self.knows = knows
        self.centre: Floats = vectors.sum(axis=0) / max(1, len(vectors))
        self._lengths = np.where(title_only, TITLE_ONLY_LENGTH, 1).astype(np.float32)

    def cosines(self, direction: Floats, rows: Ints | slice = slice(None)) -> Floats:
        cosines: Floats = (self.vectors[rows] @ direction) * self._lengths[rows]
        return cosines

    def scores(self, direction: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """How much further along a direction papers lie than the average paper does."""
        return self.cosines(direction, rows) - np.float32(self.centre @ direction)
