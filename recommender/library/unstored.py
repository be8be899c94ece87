"""Ranking papers that are not in the library. Only caches are written."""

from collections.abc import Iterable, Sequence
from functools import partial

from recommender import home
from recommender.library.corpus import weighted
from recommender.library.embedder import Embedder, Waiting
from recommender.library.meaning import rank_with_meaning
from recommender.papers import Paper
from recommender.papers.duplicates.merging import as_known
from recommender.papers.lists import PaperList
from recommender.ranking.config import PRESETS, Method
from recommender.ranking.pipeline import Request, Result
from recommender.storage import cache
from recommender.text.counting import tokenize


class Unstored:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self._cache_folder = home.cache_folder()
        self._papers, listed = papers, PaperList(papers)
        texts = partial(tokenize, papers)
        self.corpus = weighted(listed, texts, self._cache_folder, listed.fingerprint)
        self.embedder = Embedder(self._cache_folder)

    def rank(
        self, request: Request, method: Method, *, by_meaning: bool, waiting: Waiting
    ) -> Result:
        embedder = self.embedder if by_meaning else None
        return rank_with_meaning(self.corpus, request, PRESETS[method], embedder, waiting)

    def request(
        self, interest: str | None, liked: Sequence[Paper], disliked: Sequence[Paper]
    ) -> Request:
        return Request(
            interest or "", as_known(liked, self._papers), as_known(disliked, self._papers)
        )

    def note_printed(self, papers: Iterable[Paper]) -> None:
        """So that `rate` takes these ids for these papers, and not for a stored one's."""
        cache.note_printed(self._cache_folder, papers)
