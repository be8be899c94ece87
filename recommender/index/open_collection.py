"""Rank a set of papers with as much meaning as is ready: that of all, or of the best matches."""

from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from recommender.arrays import Ints, best
from recommender.embedding.embedder import Embedder, MeaningStatus, Waiting
from recommender.embedding.store import EmbeddingStore
from recommender.index.candidates import LargeCollection
from recommender.memo import memo
from recommender.papers.lists import PaperList, Papers
from recommender.ranking.config import BEST, PRESETS, Method, RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings
from recommender.ranking.naming import SubjectName, terminology
from recommender.ranking.query.facets import Query
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request, Result

OwnPapers = TypeVar("OwnPapers", bound=Papers, covariant=True)

# The two sizes at which a collection is treated differently, in papers.
MOST_PREPARED = 20_000  # are embedded, mapped, or weighed with other collections, unasked
MOST_IN_MEMORY = 100_000  # at 6 kB each; of more, only candidates are ranked

_ON_THE_SPOT = 5  # rated papers from elsewhere that a page embeds while it is drawn


class OpenCollection(Generic[OwnPapers]):
    """Papers as they were at one moment, ready to be ranked. Threads can share it."""

    def __init__(
        self, papers: OwnPapers, corpus: Corpus | LargeCollection, embedder: Embedder
    ) -> None:
        self.papers, self.corpus, self.embedder = papers, corpus, embedder
        self._source = Ranker(corpus) if isinstance(corpus, Corpus) else corpus
        self._embeddable = papers if isinstance(corpus, Corpus) else PaperList([])
        # The ranker knows embeddings by their identity, so the same rows must give the same object.
        self._some_embeddings = memo(_some_embeddings, 2)

    @property
    def sample(self) -> Corpus:
        """Give all of the papers or, of too many, enough to show how they use words."""
        return self.corpus if isinstance(self.corpus, Corpus) else self.corpus.sample

    @cached_property
    def terminology(self) -> list[SubjectName]:
        return terminology(self.sample)

    def rank(
        self,
        request: Request,
        method: Method = "best",
        *,
        by_meaning: bool = True,
        waiting: Waiting | None = None,
    ) -> Result:
        """Rank the papers. Without `waiting`, what meaning lacks is started in the background."""
        config, ranker = PRESETS[method], self._source
        if isinstance(ranker, LargeCollection):
            ranker, request = ranker.candidates(request, config)
        wants_meaning = by_meaning and config.meaning_share
        embeddings = self._embeddings(ranker, request, config, waiting) if wants_meaning else None
        return ranker.rank(request, config, embeddings)

    def query(self, request: Request) -> Query:
        """Read a request's text, without ranking by it."""
        muted, edits = tuple(request.muted), tuple(request.edits)  # as the ranker keeps it
        return self._source.queries(request.interest, muted, edits, BEST)

    def prepare_meaning(self, waiting: Waiting | None = None) -> MeaningStatus:
        """Load the model, and embed all papers if they are few enough."""
        most = MOST_PREPARED
        if waiting:
            most = len(self.papers) if waiting.for_all else BEST.embedded_first
        self.embedder.prepare(self._embeddable, most, waiting)
        return self.embedder.status(self._embeddable)

    def _embeddings(
        self, ranker: Ranker, request: Request, config: RankingConfig, waiting: Waiting | None
    ) -> Embeddings | None:
        self.prepare_meaning(waiting)
        embedder, papers = self.embedder, ranker.corpus.papers
        if not (store := embedder.store):
            return None
        rated = (*request.liked, *request.disliked)
        outside = PaperList([paper for paper in rated if papers.locate(paper) is None])
        if (
            len(embedder.embed_first(store, outside, np.arange(len(outside)), waiting))
            > _ON_THE_SPOT
        ):
            return None
        if embeddings := embedder.complete(papers):
            return embeddings
        by_keywords = ranker.rank(request, config)
        if not (by_keywords.is_guided or request.disliked):
            return None
        rows = (
            np.arange(len(papers)) if waiting and waiting.for_all else first_to_embed(by_keywords)
        )
        missing = embedder.embed_first(store, papers, rows, waiting)
        if 2 * len(missing) > len(rows):  # fewer are missing after a thumb, and meaning then stays
            return None
        return self._some_embeddings(store, papers, tuple(np.setdiff1d(rows, missing).tolist()))


def first_to_embed(by_keywords: Result) -> Ints:
    """Choose the best papers, the rated ones, and some at random to show what is ordinary."""
    config, text, count = by_keywords.config, by_keywords.text, by_keywords.config.feedback_papers
    parts = (
        by_keywords.top(config.embedded_first),
        np.flatnonzero(~by_keywords.unrated),
        by_keywords.papers.sample(config.embedded_background),
        # Whatever the filters, a subject's best papers add their meaning to it.
        *(best(interest.scores, 4 * count) for interest in text.interests),
        *(best(passage.signal.scores, count) for passage in text.passages),
    )
    return np.unique(np.concatenate(parts))


def _some_embeddings(store: EmbeddingStore, papers: Papers, rows: tuple[int, ...]) -> Embeddings:
    ordinary = np.intersect1d(papers.sample(BEST.embedded_background), rows)
    return store.of_some(papers, np.array(rows), ordinary)
