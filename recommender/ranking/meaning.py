"""Sentence embeddings, as the ranking sees them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recommender.ranking.arrays import Floats, Ints
from recommender.ranking.index import Index
from recommender.ranking.neighbours import Neighbourhoods

# A bare title is closer to a short query than an abstract is, for its brevity alone.
TITLE_ONLY_LENGTH = 0.9


@dataclass(frozen=True, eq=False)
class Meaning:
    """A collection's unit vectors, and the means to place other text among them."""

    vectors: Floats
    embed: Callable[[str], Floats]  # zeros for text that the model cannot read
    knows: Callable[[str], bool]  # tells words from gibberish
    centre: Floats
    lengths: Floats
    neighbourhoods: Neighbourhoods
    blur: float = 0.0  # how far each paper is moved from its own vector to its neighbourhood's

    @classmethod
    def build(
        cls,
        index: Index,
        vectors: Floats,
        embed: Callable[[str], Floats],
        knows: Callable[[str], bool],
    ) -> Self:
        centre = vectors.sum(axis=0) / max(1, len(vectors))
        lengths = np.where(index.title_only, TITLE_ONLY_LENGTH, 1).astype(np.float32)
        neighbourhoods = Neighbourhoods.build(index, vectors, centre)
        return cls(vectors, embed, knows, centre, lengths, neighbourhoods)

    def blurred(self, blur: float) -> Self:
        return replace(self, blur=blur)

    def places(self, rows: Ints) -> Floats:
        return self._blur(self.vectors, rows)

    def cosines(self, direction: Floats) -> Floats:
        cosines: Floats = self._blur(self.vectors @ direction, slice(None)) * self.lengths
        return cosines

    def scores(self, direction: Floats) -> Floats:
        """How much further along a direction papers lie than the average paper does."""
        return self.cosines(direction) - np.float32(self.centre @ direction)

    def score(self, direction: Floats, position: int) -> float:
        place = self.places(np.array([position]))[0] * self.lengths[position]
        return float((place - self.centre) @ direction)

    def _blur(self, values: Floats, rows: Ints | slice) -> Floats:
        if not self.blur:
            return values[rows]
        return (1 - self.blur) * values[rows] + self.blur * self.neighbourhoods.mix(values, rows)
