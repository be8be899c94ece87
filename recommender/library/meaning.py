"""Rank with as much meaning as is to be had: that of all papers, or of the best candidates."""

from functools import lru_cache

import numpy as np

from recommender.arrays import Ints, best
from recommender.embedding.store import EmbeddingStore
from recommender.library.embedder import Embedder, Waiting
from recommender.papers.lists import PaperList, Papers
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Collection
from recommender.ranking.pipeline import Request, Result, rank
from recommender.ranking.semantic import Embeddings

_ON_THE_SPOT = 5  # rated papers from elsewhere that a page embeds while it is drawn


def rank_with_meaning(
    collection: Collection,
    request: Request,
    config: RankingConfig,
    embedder: Embedder | None,
    waiting: Waiting | None = None,
) -> Result:
    if not embedder or not config.meaning_share:
        return rank(collection, request, config)
    embedder.prepare(collection, waiting)
    if not (store := embedder.store):
        return rank(collection, request, config)

    papers, rated = collection.papers, (*request.liked, *request.disliked)
    outside = PaperList([paper for paper in rated if papers.locate(paper) is None])
    if len(embedder.embed_first(store, outside, np.arange(len(outside)), waiting)) > _ON_THE_SPOT:
        return rank(collection, request, config)
    if embeddings := embedder.complete(papers):
        return rank(collection, request, config, embeddings)

    by_keywords = rank(collection, request, config)
    if not (by_keywords.is_guided or request.disliked):
        return by_keywords
    found = by_keywords.papers
    rows = np.arange(len(found)) if waiting and waiting.for_all else first_to_embed(by_keywords)
    missing = embedder.embed_first(store, found, rows, waiting)
    if 2 * len(missing) > len(rows):  # fewer are missing after a thumb, and meaning then stays
        return by_keywords
    ready = tuple(np.setdiff1d(rows, missing).tolist())
    return rank(collection, request, config, of_some(store, found, ready, config))


def first_to_embed(by_keywords: Result) -> Ints:
    """The best papers, the rated ones, and some at random to show what is ordinary."""
    config, scores = by_keywords.config, by_keywords.scores
    # Whatever the filters, an interest's best papers lend it their meaning.
    leaders = [best(interest.scores, 4 * config.leaders) for interest in scores.text.interests]
    leaders += [best(passage.signal.scores, config.leaders) for passage in scores.text.passages]
    parts = (
        by_keywords.top(config.embedded_first),
        np.flatnonzero(~scores.unrated),
        by_keywords.papers.sample(config.embedded_background),
    )
    return np.unique(np.concatenate([*parts, *leaders]))


@lru_cache(maxsize=2)  # the same object, so that the text's scores are remembered
def of_some(
    store: EmbeddingStore, papers: Papers, rows: tuple[int, ...], config: RankingConfig
) -> Embeddings:
    ordinary = np.intersect1d(papers.sample(config.embedded_background), rows)
    return store.of_some(papers, np.array(rows), ordinary)
