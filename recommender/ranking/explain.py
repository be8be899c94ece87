"""Put scores into words: each paper's reasons, the subjects' names, and what was learned."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recommender import arrays
from recommender.arrays import Floats, Ints, best
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import sentences, shorten
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.explanation import BY, Explanation, Part, as_phrases, telling
from recommender.ranking.feedback import Examples
from recommender.ranking.interests import Interest
from recommender.ranking.score import Scores
from recommender.ranking.subjects import Subject, affinities
from recommender.ranking.weights import Weights
from recommender.text import tokens

_RESEMBLES = 0.045  # the least kernel value at which a liked paper is named as similar
_PHRASE_AS_NAME = 2.5  # a phrase names a subject so much better than a word does


@dataclass(frozen=True, eq=False)
class Explainer:
    """Nothing is worked out until it is asked for."""

    scores: Scores
    subjects: list[Subject]
    balance: dict[int, float]
    config: RankingConfig

    def explain(self, rows: Sequence[int]) -> list[Explanation]:
        if not rows:
            return []
        papers, positions = self._corpus.papers.at(rows), np.array(rows)
        about = zip(rows, papers, self._served(positions), self._resembled(positions), strict=True)
        return [self._explanation(*one) for one in about]

    def explain_fully(self, row: int) -> Explanation:
        """With the closest sentence, which takes a run of the model for each sentence."""
        (explanation,) = self.explain([row])
        embeddings = self.scores.features.embeddings
        direction = self._weights[self._best_fit(row)].direction
        if not embeddings or direction is None:
            return explanation
        paper, embed = self._corpus.papers[row], embeddings.encoder.embed
        candidates = sentences(paper.abstract)[:30] or [paper.title]
        return replace(explanation, sentence=max(candidates, key=lambda s: embed(s) @ direction))

    def _explanation(
        self, row: int, paper: Paper, subject: str, resembles: list[Paper]
    ) -> Explanation:
        corpus, is_match = self._corpus, self.scores.matches[row]
        interest = self._best_fit(row)
        weights = self._weights[interest]
        terms = corpus.terms_at(row)
        values = weights.term_parts(terms)
        order = arrays.best_among(values, values != 0, len(values))
        names = map(corpus.names_at(row).__getitem__, order.tolist())
        parts = list(map(Part, names, values[order].tolist()))
        for name, adds in self.scores.text.authors.items():
            if value := float(adds[row]):
                insort(parts, Part(BY + name, value), key=lambda part: -part.value)
        # A paper that is there for the likes is not explained by typed words that it also has.
        least = self.config.on_subject if self._liked else -np.inf
        typed = interest.facet.text if interest and interest.scores[row] >= least else ""
        return Explanation(
            terms=tuple(parts),
            meaning=self._meaning_part(row, interest),
            balance=self.balance.get(row, 0.0),
            no_match=0.0 if is_match else self.scores.no_match,
            interest=subject if is_match else "",
            resembles=tuple(liked for liked in resembles if liked.id != paper.id)[:3],
            _typed=frozenset(tokens.content_terms(typed)),
            subject=(subject or self._nearest_subject(row)) if is_match else "",
        )

    def _meaning_part(self, row: int, interest: Interest | None) -> float:
        signals = [(interest.weights, self.scores.features)] if interest else []
        if feedback := self.scores.feedback:
            signals.append((feedback.weights, feedback.examples.features))
        rows = np.array([row])
        return float(sum(w.meaning_parts(on.vectors(rows), on.centre)[0] for w, on in signals))

    @property
    def _corpus(self) -> Corpus:
        return self.scores.features.corpus

    @property
    def _liked(self) -> Sequence[Paper]:
        return self.scores.feedback.liked if self.scores.feedback else ()

    def _best_fit(self, row: int) -> Interest | None:
        by_words = (i for i in self.scores.text.interests if not i.facet.is_author)
        return max(by_words, key=lambda interest: interest.scores[row], default=None)

    @cached_property
    def _weights(self) -> dict[Interest | None, Weights]:
        """All that scores a paper, by the interest that it fits best."""
        text, feedback = self.scores.text, self.scores.feedback
        shared = text.unwanted + feedback.weights if feedback else text.unwanted
        return {None: shared, **{i: shared + i.weights for i in text.interests}}

    def _served(self, rows: Ints) -> list[str]:
        if len(self.subjects) < 2:
            return [""] * len(rows)
        owed = affinities(self.subjects, self.scores, rows, self.config)
        return [self.subject_names[each.argmax()] if each.max() > 0 else "" for each in owed]

    def _nearest_subject(self, row: int) -> str:
        """For a paper that no subject claims as its own."""
        written = [i for i in self.scores.text.interests if i.matches[row]]
        if written:
            return max(written, key=lambda interest: interest.scores[row]).facet.name
        return self.subject_names[0] if len(self.subjects) == 1 else ""

    def _resembled(self, rows: Ints) -> list[list[Paper]]:
        if not (feedback := self.scores.feedback):
            return [[] for _ in rows]
        these = Examples.at(feedback.examples.features, rows, self.config)
        closeness = these.similarities(feedback.examples)[: len(feedback.liked)].T
        # In a small corpus a paper is much of the centre, which makes all others less alike.
        least = _RESEMBLES - 1 / len(self._corpus)
        return [[feedback.liked[i] for i in best(c, 4) if c[i] > least] for c in closeness]

    def similar(self, row: int, count: int) -> list[Paper]:
        """The papers most like this one."""
        this = Examples.at(self.scores.features, np.array([row]), self.config)
        scores = this.weights(np.ones(1, np.float32), self.scores.text.muted).scores(this.features)
        scores[row] = 0
        return self._corpus.papers.at(other for other in best(scores, count) if scores[other] > 0)

    @cached_property
    def subject_names(self) -> list[str]:
        return [self._name(subject) for subject in self.subjects]

    def _name(self, subject: Subject) -> str:
        if subject.interest:
            return subject.interest.facet.name
        if len(subject.likes) < 3:  # too few for the words that they share to mean much
            return f"more like “{shorten(without_math(self._liked[subject.likes[0]].title), 40)}”"
        assert self.scores.feedback
        rows = self.scores.feedback.examples.tfidf[subject.likes]
        vocabulary = self._corpus.vocabulary
        columns, places, uses = np.unique(rows.indices, return_inverse=True, return_counts=True)
        strength: Floats = np.sqrt(uses) * np.bincount(places, rows.data)
        strength[columns >= len(vocabulary.terms)] *= _PHRASE_AS_NAME
        strength[self._corpus.frequencies[columns] < 2] = 0
        order = best(strength, 60)
        parts = map(Part, vocabulary.names(columns[order]), strength[order].tolist())
        strongest = telling(parts, 30, frozenset())
        names = as_phrases(strongest[:3], {part.name for part in strongest})
        return f"likes on {' and '.join(names[:2])}"

    def profile_terms(self, count: int) -> list[Part]:
        """The terms that raise papers most, then those that lower them most."""
        corpus, frequencies = self._corpus, self._corpus.frequencies
        weights = sum((i.weights for i in self.scores.text.interests), self._weights[None])
        worth = np.zeros(len(frequencies), np.float32)  # to a typical paper that has the term
        if weights.tfidf is not None:
            worth += weights.tfidf * corpus.centre * len(corpus) / np.maximum(frequencies, 1)
        for column, weight in weights.bm25.items():
            worth[column] += weight * arrays.row(corpus.postings, column)[1].mean()
        text = " ".join(interest.facet.text for interest in self.scores.text.interests)
        as_in = " ".join([text, *(paper.text for paper in self._liked[:10])])
        typed = frozenset(tokens.content_terms(text))

        def strongest(sign: int, most: int) -> list[Part]:
            # A word that hardly any other paper has is strong, but moves next to nothing.
            effect = sign * worth * np.sqrt(frequencies, dtype=np.float32)
            order = arrays.best_among(effect, effect > 0, 10 * most)
            names = corpus.vocabulary.names(order, as_in)
            return telling(map(Part, names, worth[order].tolist()), most, typed)

        raising, lowering = strongest(1, count), strongest(-1, count // 2)
        floor = max((abs(part.value) for part in raising + lowering), default=0) / 6
        lowering = [part for part in lowering if -part.value > floor]
        return sorted(raising + lowering, key=lambda part: -part.value)
