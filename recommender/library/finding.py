"""Look papers up by the starts of the words in their titles and authors' names."""

from collections.abc import Iterable

from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.identity import plain_words


class Finder:
    def __init__(self, papers: Iterable[Paper]) -> None:
        self._words = [_spaced(" ".join([without_math(p.title), *p.authors])) for p in papers]

    def find(self, text: str) -> list[int]:
        """The positions of the papers that have all these words, or words that start so."""
        if not (starts := _starts(text)):
            return []
        return [row for row, words in enumerate(self._words) if all(s in words for s in starts)]


def _starts(text: str) -> list[str]:
    return [f" {word}" for word in plain_words(text)]


def _spaced(text: str) -> str:
    return " ".join(["", *plain_words(text), ""])
