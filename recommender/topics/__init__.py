"""Topics of a collection, their names, and their map."""

import numpy as np

from recommender.arrays import Ints

VERSION = 5  # raise it when topics, labels or the layout change, so that stored ones are remade
MAP_SIZE = 8000  # more points slow the browser, and add nothing that the eye can see


def sample(papers: int) -> Ints:
    """Choose the rows that topics are fitted on and that the map shows."""
    return np.sort(np.random.default_rng(0).permutation(papers)[:MAP_SIZE])
