"""What is asked of a ranker, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.papers import Paper
from recommender.papers.lists import Papers
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.examples import Examples
from recommender.ranking.features import Embeddings
from recommender.ranking.feedback import Model
from recommender.ranking.grouping import Grouping
from recommender.ranking.interests import TextScores
from recommender.ranking.matching import papers_with
from recommender.ranking.query.facets import Edit, Facet, Query
from recommender.ranking.query.lists import is_known_subject
from recommender.ranking.subjects import History, Subject
from recommender.text.tokens import content_terms

NONE = -1  # in place of a subject's or a model's position

# The papers that each filter keeps out, by words that describe them, such as "already saved".
FilteredOut = Mapping[str, Mask]


@dataclass(frozen=True, eq=False)
class Request:
    interest: str = ""
    liked: Sequence[Paper] = ()  # these may be from outside the corpus
    disliked: Sequence[Paper] = ()
    muted: Sequence[str] = ()
    filtered_out: FilteredOut = field(default_factory=dict)
    edits: Sequence[Edit] = ()  # to what is read from the interest text
    history: History = field(default_factory=History)
    constraints: Sequence[Facet] = ()  # filters and +/- words, besides those of the text
    with_retracted: bool = False  # for looking a paper up; they are never proposed
    chosen_from: int = 0  # how many papers pass the filters, if the corpus is only the best of them

    def passing(self, papers: int) -> Mask:
        """Find which of so many papers no filter keeps out."""
        return ~reduce(np.logical_or, self.filtered_out.values(), np.zeros(papers, bool))


@dataclass(frozen=True, eq=False)
class Result:
    """Scores for every paper of a corpus. Its arrays have a value for each row."""

    request: Request
    text: TextScores
    grouping: Grouping
    subjects: list[Subject]  # the written ones, then the groups of likes
    removed_groups: list[Subject]
    models: list[Model]
    best_model: Ints
    relevance: Floats  # under that model, with authors and refusals
    fit: Floats  # the same without those, and before its subject's weight lowers it
    matches: Mask
    unrated: Mask
    retracted: Mask  # those that are kept off the list for it
    listed: Mask  # unrated, not retracted, and allowed by the filters and the +/- words
    balance: dict[int, float] = field(default_factory=dict)  # added for a fair share, by row

    @property
    def config(self) -> RankingConfig:
        return self.text.config

    @property
    def query(self) -> Query:
        return self.text.query

    @property
    def corpus(self) -> Corpus:
        return self.text.features.corpus

    @property
    def papers(self) -> Papers:
        return self.corpus.papers

    @property
    def embeddings(self) -> Embeddings | None:
        return self.text.features.embeddings

    @property
    def is_guided(self) -> bool:
        """Whether the reader has said what they want, and not only what they do not."""
        return bool(self.query.subjects or self.subjects)

    @cached_property
    def no_match(self) -> float:
        """Give what is added to the papers that match nothing, to put them below all that match."""
        others, matching = self.listed & ~self.matches, self.listed & self.matches
        if not (others.any() and matching.any()):
            return 0.0
        highest = self.relevance.take(np.flatnonzero(others)).max()
        overlap = float(highest - self.relevance.take(np.flatnonzero(matching)).min())
        return -1.001 * overlap - 1e-6 if overlap >= 0 else 0.0

    @cached_property
    def totals(self) -> Floats:
        """Give the scores that the list is sorted by, and that explanations add up to."""
        totals = self.relevance + self.no_match * ~self.matches
        totals[list(self.balance)] += list(self.balance.values())
        return totals

    @property
    def unshared(self) -> "Result":
        """The same without fair shares, which are no reason where papers are not in one list."""
        return replace(self, balance={})

    def top(self, limit: int | None = None) -> Ints:
        """List the listed papers' rows, best first; none at all if none of them matches."""
        if not (self.listed & self.matches).any():
            return np.zeros(0, int)
        return best_among(self.totals, self.listed, len(self.papers) if limit is None else limit)

    @cached_property
    def ranks(self) -> Ints:
        """Give each paper's place, from 1; 0 for those that are not listed."""
        ranks, order = np.zeros(len(self.papers), int), self.top()
        ranks[order] = np.arange(1, len(order) + 1)
        return ranks

    def model_at(self, row: int) -> Model | None:
        return None if self.best_model[row] == NONE else self.models[self.best_model[row]]

    @cached_property
    def is_on_subject(self) -> Mask:
        least = self.config.on_subject
        found = self.matches & (self.fit >= least)
        for number, model in enumerate(self.models):
            if model.interest and model.scores is not model.interest.scores:
                # Dislikes lower a subject's papers, but do not take them off it.
                found |= (self.best_model == number) & (model.interest.scores >= least)
        return found

    def subject_at(self, row: int) -> Subject | None:
        """Find the subject that a paper's card names. A thumb on it counts there."""
        return None if self._subject_of[row] == NONE else self.subjects[self._subject_of[row]]

    def subject_with(self, key: str) -> Subject | None:
        return next((subject for subject in self.subjects if subject.key == key), None)

    def papers_on(self, subject: Subject) -> Mask:
        """Find the papers whose cards would name a subject, whether or not they are listed."""
        return np.asarray(self._subject_of == self.subjects.index(subject))

    @cached_property
    def _subject_of(self) -> Ints:
        return self.assign(np.arange(len(self.listed)))[0]

    def assign(self, rows: Ints) -> tuple[Ints, Floats]:
        """Find the position of each paper's subject and, among groups, how like it the paper is."""
        found, likeness = np.full(len(rows), NONE), np.zeros(len(rows))
        best_model = np.where(self.is_on_subject[rows], self.best_model[rows], NONE)
        for number, model in enumerate(self.models):
            is_its, positions = best_model == number, list(map(self.subjects.index, model.subjects))
            if len(positions) == 1:
                found[is_its] = positions[0]
            elif positions and is_its.any():
                centres = self.grouping.centres(tuple(group.seeds for group in model.subjects))
                papers = Examples.at(self.text.features, rows[is_its])
                alike = papers.resemblance(centres, self.config)
                found[is_its] = np.take(positions, alike.argmax(axis=1))
                likeness[is_its] = alike.max(axis=1) / max(alike.max(), 1e-6)
        for position, subject in enumerate(self.subjects):
            if subject.interest and subject.is_author:
                found[subject.interest.matches[rows]] = position
        return found, likeness

    def has_papers_left(self, subject: Subject, among: Mask) -> bool:
        """Tell whether any of these papers is on a subject's own text.

        Thumbs would always find more.
        """
        if not (interest := subject.interest):
            return True
        is_on = interest.facet.is_author or interest.scores >= self.config.on_subject
        return bool((among & interest.matches & is_on).any())

    def has_run_out(self, subject: Subject) -> bool:
        has_left = self.has_papers_left(subject, self.listed)
        return not (has_left and (self.papers_on(subject) & self.listed).any())

    def has_papers(self, facet: Facet) -> bool:
        """Tell whether any paper is on this subject, or has these words."""
        if facet.kind == "subject":
            return any(i.facet == facet and not i.is_far for i in self.text.interests)
        if facet.kind == "filter":
            return bool(facet.passing(self.papers).any())
        if facet.kind == "refusal" and not facet.is_author:
            return any(map(self.corpus.has, content_terms(facet.text)))
        return bool(papers_with(self.corpus, facet).any())

    @property
    def suggestions(self) -> list[Facet]:
        """List the doubtful wishes, and the left-out passages that papers are about."""
        taken = {facet.name.lower() for facet in self.query.facets}
        found = [facet for facet in self.query.left_out if facet.kind == "filter"]
        for facet in self.query.left_out:
            is_open = facet.kind == "subject" and facet.standing != "aside"
            is_new = is_open and facet.name.lower() not in taken
            if is_new and is_known_subject(facet.name, self.corpus):
                found.append(facet)
                taken.add(facet.name.lower())
        return found
