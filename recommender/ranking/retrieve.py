"""Choose the papers to score: all of a conference, and the best few thousand of a million."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from recommender.arrays import Mask, best_among
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Collection, Corpus
from recommender.ranking.query.facets import Query
from recommender.ranking.query.lists import is_known_subject
from recommender.ranking.tfidf import tf
from recommender.text import tokens

T = TypeVar("T")


_terms_of_likes = WeakKeyDictionary[Collection, dict[Paper, dict[str, float]]]()


@dataclass(frozen=True, eq=False)
class Candidates:
    corpus: Corpus
    chosen: Mask  # the papers of that corpus that can be listed


def retrieve(
    collection: Collection,
    query: Query,
    liked: Sequence[Paper],
    within: Mask | None,
    config: RankingConfig,
) -> Candidates:
    size = len(collection.papers)
    within = np.ones(size, bool) if within is None else within
    if isinstance(collection, Corpus):
        return Candidates(collection, within)

    passages = [subject for subject in query.subjects if not subject.is_author]
    likely = [  # a page's small talk would take most of the candidates
        passage
        for passage in passages
        if passage.standing in ("stated", "asked")
        or is_known_subject(passage.text, collection.typical)
    ]
    searches: list[Mapping[str, float]] = [
        Counter(tokens.content_terms(passage.text)) for passage in likely or passages
    ]
    if liked:
        searches.append(_shared_terms(collection, evenly(liked, config.likes_sampled), config))
    # Papers at random show what is ordinary, which the best ones alone cannot.
    found = np.zeros(size, bool)
    found[collection.papers.sample(config.background)] = True
    for facet in query.facets:
        if facet.is_author and facet.kind in ("subject", "required"):
            found[collection.papers.by_author(facet.text)[: config.candidates]] = True
    for terms in searches or [{}]:
        count = config.candidates // max(1, len(searches))
        scores = collection.search(terms)
        hits = within & (scores > 0)  # ties at 0 are slow to choose among
        found[best_among(scores, hits if np.count_nonzero(hits) >= count else within, count)] = True
    corpus, rows = collection.load(np.flatnonzero(found))
    return Candidates(corpus, (found & within)[rows])


def evenly(items: Sequence[T], most: int) -> list[T]:
    return [items[i] for i in np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]


def _shared_terms(
    collection: Collection, liked: Sequence[Paper], config: RankingConfig
) -> dict[str, float]:
    """The liked papers' strongest terms by TF-IDF."""
    known, total = _terms_of_likes.setdefault(collection, {}), Counter[str]()
    idf = collection.typical.idf
    for paper in liked:
        if paper not in known:
            counts = Counter(tokens.content_terms(paper.text))
            weights = Counter({t: float(tf(n)) * idf(t) for t, n in counts.items()})
            known[paper] = dict(weights.most_common(config.search_terms // 3))
        total.update(known[paper])
    return dict(total.most_common(config.search_terms))
