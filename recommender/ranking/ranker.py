"""The one ranker, behind the page, the command, the API and the evaluation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.memo import memo
from recommender.papers import Paper
from recommender.ranking.config import BEST, RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.diversify import diversify
from recommender.ranking.examples import Example
from recommender.ranking.features import Embeddings, with_neighbours
from recommender.ranking.feedback import Learner, Model
from recommender.ranking.grouping import Grouping
from recommender.ranking.interests import TextScores, score_text
from recommender.ranking.naming import name_group
from recommender.ranking.query.facets import Edit, Query
from recommender.ranking.query.parser import parse
from recommender.ranking.result import NONE, Request, Result
from recommender.ranking.subjects import Subject, Thumb, find_subjects

Parse = Callable[[str, tuple[str, ...], tuple[Edit, ...], RankingConfig], Query]

_TEXTS_KEPT = 6


class Ranker:
    """Ranks one corpus in memory. Any number of threads can share one.

    Its fields keep all that the next thumb needs again, each by the arguments that it came from.
    """

    def __init__(self, corpus: Corpus, parse: Parse | None = None) -> None:
        """Take a corpus; if that is only candidates, `parse` reads text by their collection."""
        self.corpus = corpus
        self.queries = parse or memo(self._parse, _TEXTS_KEPT)
        self.text_scores = memo(partial(score_text, corpus), _TEXTS_KEPT)
        self.groupings = memo(Grouping, _TEXTS_KEPT)
        self.learners = memo(self._learner, _TEXTS_KEPT)
        self.neighbours = memo(with_neighbours, 2)
        self.group_names = memo(partial(name_group, corpus), 64)

    def rank(
        self, request: Request, config: RankingConfig = BEST, embeddings: Embeddings | None = None
    ) -> Result:
        """Score every paper. Without `embeddings`, keywords rank alone."""
        query = self.queries(request.interest, tuple(request.muted), tuple(request.edits), config)
        query = replace(query, facets=(*query.facets, *request.constraints))
        text = self.text_scores(embeddings, query, config)
        thumbs = self._thumbs(request.liked, True) + self._thumbs(request.disliked, False)
        grouping = self.groupings(text)
        subjects = find_subjects(text, grouping, thumbs, request.history)
        for position, subject in enumerate(subjects):
            subject.name_group = partial(self._name_group, subject, subjects[:position])
        models = self.learners(text).fit([s for s in subjects if not s.is_removed], thumbs)
        result = _combine(request, text, grouping, subjects, models, thumbs)
        return replace(result, balance=diversify(result))

    def _parse(
        self, text: str, muted: tuple[str, ...], edits: tuple[Edit, ...], config: RankingConfig
    ) -> Query:
        return parse(text, self.corpus, muted, edits, config)

    def _learner(self, text: TextScores) -> Learner:
        return Learner(text, partial(self.neighbours, text.features, text.config))

    def _thumbs(self, papers: Iterable[Paper], is_like: bool) -> list[Thumb]:
        """Find each paper once, in an order that does not depend on the order of rating."""
        distinct = {(paper.id, paper.title, paper.abstract): paper for paper in papers}
        in_order, locate = map(distinct.__getitem__, sorted(distinct)), self.corpus.papers.locate
        return [Thumb(Example(paper, locate(paper)), is_like) for paper in in_order]

    def _name_group(self, group: Subject, earlier: Sequence[Subject]) -> str:
        return self.group_names(group.seeds, tuple(subject.name for subject in earlier))


def _combine(
    request: Request,
    text: TextScores,
    grouping: Grouping,
    subjects: list[Subject],
    models: list[Model],
    thumbs: Sequence[Thumb],
) -> Result:
    """Score each paper by its best model, and find which papers match and which are listed."""
    papers, wanted = text.features.corpus.papers, [s for s in subjects if not s.is_removed]
    best_model, weighted = _best_models(models, len(papers))
    relevance = np.where(best_model == NONE, 0, weighted).astype(np.float64) + text.adjustments
    if text.query.subjects or wanted:
        matches = np.logical_or.reduce([np.zeros(len(papers), bool), *(m.matches for m in models)])
    else:  # only what is not wanted is known, so every paper is as good a match as any
        matches = np.full(len(papers), relevance.any() or not text.allowed.all())
    unrated = np.ones(len(papers), bool)
    unrated[[thumb.example.row for thumb in thumbs if thumb.example.row is not None]] = False
    retracted = papers.retracted & (not request.with_retracted)
    return Result(
        request,
        text,
        grouping,
        subjects=wanted,
        removed_groups=[subject for subject in subjects if subject.is_removed],
        models=models,
        best_model=best_model,
        relevance=relevance,
        fit=weighted / np.array([*(model.weight for model in models), 1]).take(best_model),
        matches=matches,
        unrated=unrated,
        retracted=retracted,
        listed=request.passing(len(papers)) & unrated & text.allowed & ~retracted,
    )


def _best_models(models: list[Model], papers: int) -> tuple[Ints, Floats]:
    """Find each paper's best model and its score there. An author's takes only their own papers."""
    best_model, best = np.full(papers, NONE, np.int16), np.full(papers, -np.inf, np.float32)
    for number, model in enumerate(models):
        scores = model.scores * np.float32(model.weight)
        if model.interest and model.interest.facet.is_author:
            scores = np.where(model.matches, scores, -np.inf)
        np.putmask(best_model, scores > best, number)
        best = np.maximum(best, scores)
    return best_model, best
