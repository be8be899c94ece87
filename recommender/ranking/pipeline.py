"""The one ranking function, behind the page, the command, the API and the evaluation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.papers import Paper
from recommender.papers.lists import Papers
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Collection, Corpus
from recommender.ranking.diversify import diversify
from recommender.ranking.explain import Explainer
from recommender.ranking.interests import having
from recommender.ranking.query.facets import Edit, Facet, Query
from recommender.ranking.query.parser import parse
from recommender.ranking.retrieve import retrieve
from recommender.ranking.score import Scores, score
from recommender.ranking.semantic import Embeddings
from recommender.ranking.subjects import Subject, find_subjects
from recommender.text.tokens import content_terms


@dataclass(frozen=True, eq=False)
class Request:
    interest: str = ""
    liked: Sequence[Paper] = ()  # these may be from outside the collection
    disliked: Sequence[Paper] = ()
    muted: Sequence[str] = ()
    within: Mask | None = None  # the papers of the collection that may be listed
    edits: Sequence[Edit] = ()  # to what is read from the interest text


def rank(
    collection: Collection,
    request: Request,
    config: RankingConfig,
    embeddings: Embeddings | None = None,
) -> "Result":
    """Without `embeddings`, keywords rank alone. They are of the corpus that is retrieved."""
    liked, disliked = _in_fixed_order(request.liked), _in_fixed_order(request.disliked)
    query = read(collection, request, config)
    candidates = retrieve(collection, query, liked, request.within, config)
    scores = score(candidates, embeddings, query, liked, disliked, config)
    subjects = find_subjects(scores, config)
    balance = diversify(scores, subjects, config)
    explainer = Explainer(scores, subjects, balance, config)
    return Result(request, config, query, scores, subjects, balance, explainer)


def read(collection: Collection, request: Request, config: RankingConfig) -> Query:
    """Kept a while, since every thumb asks again."""
    arguments = request.interest, collection, tuple(request.muted), tuple(request.edits), config
    query: Query = collection.typical.remember(_parse, *arguments)
    return query


def _parse(_: Corpus, *arguments: Any) -> Query:
    return parse(*arguments)


@dataclass(frozen=True, eq=False)
class Result:
    """Its rows are those of `papers`: the collection's, or the part that was retrieved."""

    request: Request
    config: RankingConfig
    query: Query
    scores: Scores
    subjects: list[Subject]
    balance: dict[int, float]
    explainer: Explainer

    @property
    def corpus(self) -> Corpus:
        return self.scores.features.corpus

    @property
    def papers(self) -> Papers:
        return self.corpus.papers

    @property
    def embeddings(self) -> Embeddings | None:
        return self.scores.features.embeddings

    @property
    def listed(self) -> Mask:
        return self.scores.listed

    @property
    def matches(self) -> Mask:
        return self.scores.matches

    @property
    def is_guided(self) -> bool:
        """Whether the reader has said what they want, and not only what they do not."""
        return bool(self.query.subjects or self.request.liked)

    def has_papers(self, facet: Facet) -> bool:
        """Whether any paper is on this subject, or has these words."""
        if facet.kind == "subject":
            return any(i.facet == facet and not i.is_far for i in self.scores.text.interests)
        if facet.kind == "refusal" and not facet.is_author:  # each of its words lowers a paper
            return any(map(self.corpus.has, content_terms(facet.text)))
        return bool(having(self.corpus, facet).any())

    def on_subject(self, facet: Facet) -> Mask:
        """The papers that are on it, and on no other written subject more."""
        interests = self.scores.text.interests
        for own in (interest for interest in interests if interest.facet == facet):
            others = (i.scores for i in interests if not (i.facet.is_author or facet.is_author))
            least = reduce(np.maximum, others, np.full_like(own.scores, self.config.on_subject))
            return own.matches & (own.scores >= least)
        return np.zeros(len(self.papers), bool)

    @cached_property
    def totals(self) -> Floats:
        """The scores that the list is sorted by, and that explanations add up to."""
        totals = self.scores.values
        totals[list(self.balance)] += list(self.balance.values())
        return totals

    def top(self, limit: int | None = None) -> Ints:
        """The listed papers' rows, best first. None at all if none of them matches."""
        if not (self.listed & self.matches).any():
            return np.zeros(0, int)
        return best_among(self.totals, self.listed, len(self.papers) if limit is None else limit)

    @cached_property
    def ranks(self) -> Ints:
        """Each paper's place, from 1; 0 for those that are not listed."""
        ranks, order = np.zeros(len(self.papers), int), self.top()
        ranks[order] = np.arange(1, len(order) + 1)
        return ranks


def _in_fixed_order(papers: Iterable[Paper]) -> list[Paper]:
    """Each once, in an order that does not depend on the order of rating."""
    distinct = {(paper.id, paper.title, paper.abstract): paper for paper in papers}
    return [distinct[key] for key in sorted(distinct)]
