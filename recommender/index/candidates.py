"""Choose the papers to rank in a collection that is too large for memory."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among, evenly_spaced
from recommender.index.stored_papers import StoredPapers
from recommender.memo import memo
from recommender.papers import Paper
from recommender.ranking import bm25
from recommender.ranking.config import WEIGHTING, RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.matching import filtered_by
from recommender.ranking.query.facets import Edit, Query
from recommender.ranking.query.lists import is_known_subject
from recommender.ranking.query.parser import parse
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request
from recommender.ranking.tfidf import tf
from recommender.text import tokens

_CANDIDATES = 2000
_BACKGROUND = 500  # papers at random, which show what is ordinary as the best ones alone cannot
_SAMPLE = 5000  # papers that stand for all when interest text is read
_SEARCH_TERMS = 100  # of the likes


class LargeCollection:
    """Searches the index's postings, and weighs only the papers that it finds."""

    def __init__(
        self, papers: StoredPapers, weigh_sample: Callable[[StoredPapers], Corpus]
    ) -> None:
        self.papers, self._weigh_sample = papers, weigh_sample
        self._texts, lengths = papers.members["text"].astype(np.intp), papers.members["length"]
        self._relative_lengths = np.full(self._texts.max() + 2, -1, np.float32)  # -1: not ours
        self._relative_lengths[self._texts] = lengths / (lengths.mean() or 1)
        self.queries = memo(self._parse, 6)
        self.rankers = memo(self._ranker, 3)
        self.term_scores = memo(self._term_scores, 256)
        self.strongest_terms = memo(self._strongest_terms, 2000)

    @cached_property
    def sample(self) -> Corpus:
        return self._weigh_sample(self.papers.subset(self.papers.sample(_SAMPLE)))

    def candidates(self, request: Request, config: RankingConfig) -> tuple[Ranker, Request]:
        """Give a ranker of the best few thousand papers, and the request in terms of its rows."""
        query = self.queries(request.interest, tuple(request.muted), tuple(request.edits), config)
        passing = request.passing(len(self.papers))
        for out in filtered_by(self.papers, [*query.constraints, *request.constraints]).values():
            passing &= ~out
        found = np.zeros(len(self.papers), bool)
        found[self.papers.sample(_BACKGROUND)] = True
        for facet in query.facets:
            if facet.is_author and facet.kind in ("subject", "required"):
                found[self.papers.by_author(facet.text)[:_CANDIDATES]] = True
        searches = self._searches(query, request.liked, config) or [{}]
        for terms in searches:
            count, scores = _CANDIDATES // len(searches), self.search(terms)
            hits = passing & (scores > 0)  # ties at 0 are slow to choose among
            found[best_among(scores, hits if hits.sum() >= count else passing, count)] = True
        rows = np.flatnonzero(found)
        filtered_out = {name: mask[rows] for name, mask in request.filtered_out.items()}
        request = replace(request, filtered_out=filtered_out, chosen_from=int(passing.sum()) or 1)
        return self.rankers(tuple(rows.tolist())), request

    def has(self, term: str) -> bool:
        return len(self.term_scores(term)[0]) > 0

    def with_term(self, term: str) -> Mask:
        """Find the papers with a term. For a stop word, only titles are read."""
        return self.search({term: 1}) > 0

    def search(self, terms: Mapping[str, float]) -> Floats:
        """Score every paper by BM25 for these weighted terms."""
        scores = np.zeros(len(self._relative_lengths), np.float32)
        for term, weight in terms.items():
            texts, values = self.term_scores(term)
            scores[texts] += np.float32(weight) * values
        return scores[self._texts]

    def _searches(
        self, query: Query, liked: Sequence[Paper], config: RankingConfig
    ) -> list[Mapping[str, float]]:
        """List the terms of each likely subject, and those that the likes share."""
        passages = [subject for subject in query.subjects if not subject.is_author]
        likely = [  # a page's small talk would take most of the candidates
            passage
            for passage in passages
            if passage.standing in ("stated", "asked")
            or is_known_subject(passage.text, self.sample)
        ]
        searches: list[Mapping[str, float]] = [
            Counter(tokens.content_terms(passage.text)) for passage in likely or passages
        ]
        shared = Counter[str]()
        for paper in evenly_spaced(sorted(liked, key=lambda p: p.id), config.likes_sampled):
            shared.update(self.strongest_terms(paper))
        return [*searches, dict(shared.most_common(_SEARCH_TERMS))] if liked else searches

    def _strongest_terms(self, paper: Paper) -> dict[str, float]:
        counts = Counter(tokens.content_terms(paper.text))
        weights = Counter({t: float(tf(n)) * self.sample.idf(t) for t, n in counts.items()})
        return dict(weights.most_common(_SEARCH_TERMS // 3))

    def _parse(
        self, text: str, muted: tuple[str, ...], edits: tuple[Edit, ...], config: RankingConfig
    ) -> Query:
        return parse(text, self.sample, muted, edits, config, whole=self)

    def _term_scores(self, term: str) -> tuple[Ints, Floats]:
        texts, counts = self.papers.index.postings(term)
        lengths = self._relative_lengths.take(texts, mode="clip")
        is_ours = lengths >= 0
        idf = np.float32(bm25.idf(len(self.papers), is_ours.sum()))
        saturated = bm25.saturation(counts[is_ours].astype(np.float32), lengths[is_ours], WEIGHTING)
        return texts[is_ours].astype(np.int32), idf * saturated

    def _ranker(self, rows: tuple[int, ...]) -> Ranker:
        papers = self.papers.subset(np.array(rows))
        return Ranker(Corpus.build(papers, papers.texts()), self.queries)
