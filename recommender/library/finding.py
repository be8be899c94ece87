"""Look for papers by the starts of their words."""

from collections.abc import Iterable
from functools import lru_cache

from recommender.papers.identity import plain_words


def matches(search: str, texts: Iterable[str]) -> bool:
    """Whether the texts have all its words, or words that start so."""
    if not (starts := plain_words(search)):
        return True
    words = "".join(map(spaced, texts))
    return all(f" {start}" in words for start in starts)


@lru_cache(maxsize=2**15)
def spaced(text: str) -> str:
    """Its plain words, each between spaces, so that a search can ask for whole ones."""
    return " ".join(["", *plain_words(text), ""])
