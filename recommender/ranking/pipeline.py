"""The one ranking function, behind the page, the command, the API and the evaluation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.papers import Paper
from recommender.papers.lists import Papers
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Collection, Corpus
from recommender.ranking.diversify import diversify, papers_left
from recommender.ranking.explain import Explainer
from recommender.ranking.interests import score_text
from recommender.ranking.naming import names_of
from recommender.ranking.progress import Progress, progress
from recommender.ranking.query.facets import Edit, Facet, Query
from recommender.ranking.query.lists import is_known_subject
from recommender.ranking.query.parser import parse
from recommender.ranking.retrieve import retrieve
from recommender.ranking.score import NO_SUBJECT, Scores, score
from recommender.ranking.semantic import Embeddings
from recommender.ranking.subjects import History, Subject, find_subjects, thumbs_on
from recommender.ranking.unwanted import having
from recommender.text.tokens import content_terms


@dataclass(frozen=True, eq=False)
class Request:
    interest: str = ""
    liked: Sequence[Paper] = ()  # these may be from outside the collection
    disliked: Sequence[Paper] = ()
    muted: Sequence[str] = ()
    within: Mask | None = None  # the papers of the collection that may be listed
    edits: Sequence[Edit] = ()  # to what is read from the interest text
    history: History = field(default_factory=History)
    with_retracted: bool = False  # for looking a paper up; they are never proposed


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
    text = candidates.corpus.remember(score_text, embeddings, query, config)
    thumbs, history = thumbs_on(candidates.corpus.papers, liked, disliked), request.history
    found = find_subjects(text, thumbs, history, config)
    subjects = [subject for subject in found if not subject.is_removed]
    retracted = candidates.corpus.papers.retracted & (not request.with_retracted)
    scores = score(candidates, text, subjects, thumbs, retracted, config)
    going = [progress(subject, history, config) for subject in subjects]
    balance = diversify(scores, going, config)
    explainer = Explainer(scores, balance, config)
    set_aside = [subject for subject in found if subject.is_removed]
    return Result(request, config, text.query, scores, going, set_aside, balance, explainer)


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
    progress: list[Progress]  # of each subject
    removed_groups: list[Subject]
    balance: dict[int, float]
    explainer: Explainer

    @property
    def subjects(self) -> list[Subject]:
        return self.scores.subjects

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
        return bool(self.query.subjects or self.subjects)

    @property
    def suggestions(self) -> list[Facet]:
        """List the passages that were left out and name something that papers are about."""
        taken = {facet.name.lower() for facet in self.query.facets}
        found = []
        for facet in self.query.left_out:
            is_open = facet.kind == "subject" and facet.standing != "aside"
            is_new = is_open and facet.name.lower() not in taken
            if is_new and is_known_subject(facet.name, self.corpus):
                found.append(facet)
                taken.add(facet.name.lower())
        return found

    def has_papers(self, facet: Facet) -> bool:
        """Whether any paper is on this subject, or has these words."""
        if facet.kind == "subject":
            return any(i.facet == facet and not i.is_far for i in self.scores.text.interests)
        if facet.kind == "refusal" and not facet.is_author:
            return any(map(self.corpus.has, content_terms(facet.text)))
        return bool(having(self.corpus, facet).any())

    def served(self, rows: Sequence[int]) -> list[Subject | None]:
        """The subject that each paper is on, if any. A thumb on it counts there."""
        numbers = self.scores.subject_of[list(rows)].tolist()
        return [None if number == NO_SUBJECT else self.subjects[number] for number in numbers]

    def papers_on(self, subject: int) -> Mask:
        """Those whose card would name it, whether or not they are listed."""
        return np.asarray(self.scores.subject_of == subject)

    def has_run_out(self, subject: int) -> bool:
        has_left = papers_left(self.scores, subject, self.listed)
        return not (has_left and (self.papers_on(subject) & self.listed).any())

    @property
    def removed_names(self) -> list[str]:
        return names_of(self.removed_groups, self.corpus, self.config)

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
