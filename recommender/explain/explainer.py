"""Take scores apart: each paper's reasons, and the terms that the ranking has learned."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from recommender import arrays, sparse
from recommender.arrays import Ints, Mask, best
from recommender.explain import quotes
from recommender.explain.explanation import BY, Explanation, FromThumbs, Part, informative
from recommender.papers import Paper
from recommender.papers.labels import sentences
from recommender.ranking.examples import Example, Examples
from recommender.ranking.features import Features, Weights
from recommender.ranking.query.facets import wanted_terms
from recommender.ranking.result import Result
from recommender.text import tokens

_RESEMBLES = 0.045  # the least resemblance at which a liked paper is named as similar
_SENTENCES_READ = 30
_LEAST_REPEATED = 0.04  # of the papers that have a word. "Actually" has half of that
_PAPERS_READ = 30  # of the best, and of the rated
_TERMS_SOUGHT = 8  # in a paper's sentences


@dataclass(frozen=True, eq=False)
class Explainer:
    """Explains the papers of one result, and only those that it is asked for."""

    result: Result
    is_of_one_paper: bool = False  # as in "More like this", where the reader has liked nothing
    steering: Sequence[str] = ()  # the terms that were asked for besides that paper

    @classmethod
    def of_similar(cls, alike: Result, steered: Result) -> Self:
        return cls(alike, True, sorted(wanted_terms(steered.query.subjects)))

    def explain(self, rows: Sequence[int]) -> list[Explanation]:
        if not rows:
            return []
        papers, resembled = self.result.papers.at(rows), self._resembled(np.array(rows))
        return list(map(self._explanation, rows, papers, resembled))

    def explain_fully(self, row: int) -> Explanation:
        """Explain a paper with its closest sentence, which takes a run of the model for each."""
        (explanation,) = self.explain([row])
        paper, embeddings = self.result.papers[row], self.result.embeddings
        candidates = sentences(paper.abstract)[:_SENTENCES_READ] or [paper.title]
        if embeddings and (direction := self._weights(row).direction) is not None:
            closest = max(candidates, key=lambda s: embeddings.encoder.embed(s) @ direction)
        else:
            wanted = _terms_of(explanation.reasons_for(_TERMS_SOUGHT))
            scores = quotes.keyword_scores(list(map(tokens.content_terms, candidates)), wanted)
            closest = candidates[scores.argmax()] if scores.any() else ""
        return replace(explanation, sentence=closest)

    def answer(self, row: int, explanation: Explanation) -> str:
        """Quote the paper on the reader's subject, if that says more than its gist does."""
        if not self.result.matches[row]:
            return ""
        wanted, corpus = self.steering or _terms_of(explanation.asked_for()), self.result.corpus
        return quotes.answer(corpus.papers[row], wanted, corpus.acronyms)

    def _explanation(self, row: int, paper: Paper, resembles: list[Paper]) -> Explanation:
        result, model, is_match = self.result, self.result.model_at(row), self.result.matches[row]
        terms = result.corpus.terms_at(row)
        from_text = model.by_text(row) if model else Weights()
        learned = model.by_thumbs.term_parts(terms) if model else np.zeros(len(terms.columns))
        values = from_text.term_parts(terms) + learned
        order = arrays.best_among(values, values != 0, len(values))
        names = map(result.corpus.names_at(row).__getitem__, order.tolist())
        parts = list(map(Part, names, values[order].tolist()))
        for facet, adds in result.text.named.items():
            if value := float(adds[row]):
                part = Part(BY + facet.text if facet.is_author else facet.text, value)
                insort(parts, part, key=lambda part: -part.value)
        by_text, by_thumbs, thumbs = 0.0, 0.0, set()
        if model:
            by_text = _meaning_part(from_text, result.text.features, row)
            by_thumbs = _meaning_part(model.by_thumbs, model.features, row)
            thumbs = {thumb.is_like for subject in model.subjects for thumb in subject.thumbs}
        likes = "that paper" if self.is_of_one_paper else "your likes"
        return Explanation(
            terms=tuple(parts),
            meaning=by_text + by_thumbs,
            balance=result.balance.get(row, 0.0),
            no_match=0.0 if is_match else result.no_match,
            subject=self._subject_name(row) if is_match else "",
            resembles=tuple(liked for liked in resembles if liked.id != paper.id)[:3],
            _text=model.interest.facet.text if model and model.interest else "",
            _thumbs=FromThumbs(float(learned.sum()), by_thumbs, likes if True in thumbs else ""),
            _is_match=bool(is_match),
            _has_aversions=thumbs != {True} or result.text.adjustments[row] < 0,
            _is_among_subjects=len(result.subjects) > 1,
            _filters=tuple(f.name for f in result.query.constraints if f.kind == "filter"),
        )

    def _weights(self, row: int) -> Weights:
        """Give all that scores a paper under its best model."""
        model = self.result.model_at(row)
        return model.by_text(row) + model.by_thumbs if model else Weights()

    def _subject_name(self, row: int) -> str:
        """Name a paper's subject or, if it is on none, the nearest."""
        result = self.result
        if subject := result.subject_at(row):
            return subject.name
        if written := [interest for interest in result.text.interests if interest.matches[row]]:
            return max(written, key=lambda interest: interest.scores[row]).facet.name
        return result.subjects[0].name if len(result.subjects) == 1 else ""

    @cached_property
    def _liked(self) -> list[Example]:
        return [like for subject in self.result.subjects for like in subject.liked]

    @cached_property
    def _likes_by_model(self) -> tuple[Examples, Mask]:
        """Give the likes, and which of them (columns) each model (rows) learned from."""
        result = self.result
        owners = [subject for subject in result.subjects for _ in subject.liked]
        learned_from = np.array([[s in model.subjects for s in owners] for model in result.models])
        return Examples.of(result.text.features, self._liked), learned_from

    def _resembled(self, rows: Ints) -> list[list[Paper]]:
        if not self._liked or self.is_of_one_paper:
            return [[] for _ in rows]
        result, (likes, learned_from) = self.result, self._likes_by_model
        closeness = Examples.at(result.text.features, rows).resemblance(likes, result.config)
        closeness[~learned_from[result.best_model[rows]]] = -np.inf
        # In a small corpus a paper is much of the centre, which makes all others less alike.
        least = _RESEMBLES - 1 / len(result.corpus)
        return [[self._liked[i].paper for i in best(c, 4) if c[i] > least] for c in closeness]

    def learned_terms(self, count: int) -> list[Part]:
        """List the terms that raise papers most, then those that lower them most."""
        result = self.result
        corpus, frequencies = result.corpus, result.corpus.frequencies
        each = (m.by_text(int(m.scores.argmax())) + m.by_thumbs for m in result.models)
        weights = sum(each, Weights())
        worth = np.zeros(len(frequencies), np.float32)  # to a typical paper that has the term
        if weights.tfidf is not None:
            worth += weights.tfidf * corpus.centre * len(corpus) / np.maximum(frequencies, 1)
        for column, weight in weights.bm25.items():
            worth[column] += weight * sparse.row(corpus.postings, column)[1].mean()
        text = " ".join(interest.facet.text for interest in result.text.interests)
        as_in = " ".join([text, *(like.paper.text for like in self._liked[:10])])
        typed = frozenset(tokens.content_terms(text))
        is_used_again = corpus.usage.repetition(np.arange(len(frequencies))) >= _LEAST_REPEATED
        is_used_again[[corpus.vocabulary.column(term) for term in typed]] = True
        dwelt_on = typed | self._dwelt_on()

        def strongest(sign: int, most: int) -> list[Part]:
            # A word that hardly any other paper has is strong, but moves next to nothing.
            effect = sign * worth * np.sqrt(frequencies, dtype=np.float32)
            order = arrays.best_among(effect, (effect > 0) & is_used_again, 10 * most)
            names = corpus.vocabulary.names(order, as_in)
            parts = map(Part, names, worth[order].tolist())
            named = (part for part in parts if dwelt_on.issuperset(_terms_of([part])))
            return informative(named, most, typed)

        raising, lowering = strongest(1, count), strongest(-1, count // 2)
        floor = max((abs(part.value) for part in raising + lowering), default=0) / 6
        lowering = [part for part in lowering if -part.value > floor]
        return sorted(raising + lowering, key=lambda part: -part.value)

    def _dwelt_on(self) -> set[str]:
        """Collect the terms that a rated or a top paper repeats, and does not use in passing."""
        request = self.result.request
        papers = self.result.papers.at(self.result.top(_PAPERS_READ))
        papers += [*request.liked[-_PAPERS_READ:], *request.disliked[-_PAPERS_READ:]]
        uses = (Counter(tokens.content_terms(paper.text)) for paper in papers)
        return {term for counts in uses for term, count in counts.items() if count > 1}


def _meaning_part(weights: Weights, features: Features, row: int) -> float:
    return float(weights.meaning_parts(features.vectors(np.array([row])), features.centre)[0])


def _terms_of(reasons: Sequence[Part]) -> list[str]:
    return [term for reason in reasons for term in tokens.content_terms(reason.name)]
