"""Put an outcome into words: each paper's reasons, the interests' names, and what was learned."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import sentences, shorten
from recommender.ranking import arrays, facets, tokens
from recommender.ranking.arrays import best
from recommender.ranking.explanation import Explanation, Part, as_phrases, telling
from recommender.ranking.feedback import Examples
from recommender.ranking.outcome import Outcome
from recommender.ranking.weights import Weights

RESEMBLES = 0.045  # the least kernel value at which a liked paper is named as similar
_PHRASE_AS_NAME = 2.5  # a phrase names a subject so much better than a word does


class Reasons:
    """Nothing is worked out until it is asked for."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._index, self._papers = outcome.ranker.index, outcome.papers
        self._prior, self._learned = outcome.prior, outcome.learned

    def explain(self, row: int) -> Explanation:
        """With the closest sentence, which takes a run of the model for each sentence."""
        (explanation,) = self.explain_all([row])
        meaning, direction = self._outcome.meaning, self._weights_for(row).direction
        if not meaning or direction is None:
            return explanation
        candidates = sentences(self._papers[row].abstract)[:30] or [self._papers[row].title]
        closest = max(candidates, key=lambda sentence: float(meaning.embed(sentence) @ direction))
        return replace(explanation, sentence=closest)

    def explain_all(self, rows: Sequence[int]) -> list[Explanation]:
        if not rows:
            return []
        outcome, explanations = self._outcome, []
        for row, interest, resembles in zip(
            rows, self._served(rows), self._resembled(rows), strict=True
        ):
            weights, is_match = self._weights_for(row), bool(outcome.matches[row])
            columns, values = weights.term_parts(self._index, row)
            names = self._index.vocabulary.names(columns, as_in=self._papers[row].text)
            explanations.append(
                Explanation(
                    terms=tuple(map(Part, names, values.tolist())),
                    meaning=self._meaning_part(row),
                    balance=outcome.lifts.get(row, 0.0),
                    no_match=0.0 if is_match else outcome.sunk,
                    interest=interest if is_match else "",
                    resembles=resembles,
                    _typed=self._typed_for(row),
                )
            )
        return explanations

    def _best_fit(self, row: int) -> int:
        fits = [interest.scores[row] for interest in self._prior.interests]
        return int(np.argmax(fits)) if fits else 0

    def _weights_for(self, row: int) -> Weights:
        return self._weights_by_interest[self._best_fit(row)]

    def _typed_for(self, row: int) -> frozenset[str]:
        """Empty for a paper that is there for the likes, whatever words it happens to have."""
        fit, interests = self._best_fit(row), self._prior.interests
        is_off_subject = interests and interests[fit].scores[row] < interests[fit].bar
        has_likes = self._learned and self._learned.liked
        return frozenset() if is_off_subject and has_likes else self._typed[fit]

    def _meaning_part(self, row: int) -> float:
        part = self._learned.meaning_part(row) if self._learned else 0.0
        if interests := self._prior.interests:
            part += interests[self._best_fit(row)].weights.meaning_part(self._outcome.meaning, row)
        return part

    @cached_property
    def _typed(self) -> list[frozenset[str]]:
        """Each interest's terms."""
        texts = [interest.text for interest in self._prior.interests] or [""]
        return [frozenset(tokens.content_terms(text)) for text in texts]

    @cached_property
    def _weights_by_interest(self) -> list[Weights]:
        shared = self._shared_weights
        return [shared + interest.weights for interest in self._prior.interests] or [shared]

    @cached_property
    def _shared_weights(self) -> Weights:
        return self._prior.unwanted + (self._learned.weights if self._learned else Weights())

    def _served(self, rows: Sequence[int]) -> list[str]:
        if len(self._outcome.facets) < 2:
            return [""] * len(rows)
        owed = self._outcome.affinities(np.array(rows))
        return [self.facet_names[shares.argmax()] if shares.max() > 0 else "" for shares in owed]

    def _resembled(self, rows: Sequence[int]) -> list[tuple[Paper, ...]]:
        if not self._learned or not (liked := self._learned.liked):
            return [()] * len(rows)
        papers = [self._papers[row] for row in rows]
        these = self._outcome.ranker.examples(papers, rows, self._learned.examples.meaning)
        closeness = self._learned.examples.similarity_to(these)[: len(liked)].T
        # In a small collection a paper is much of the centre, which makes all others less alike.
        least = RESEMBLES - 1 / len(self._papers)
        return [
            tuple(liked[i] for i in best(c, 4) if c[i] > least and liked[i] is not paper)[:3]
            for paper, c in zip(papers, closeness, strict=True)
        ]

    @cached_property
    def facet_names(self) -> list[str]:
        liked = self._outcome.sampled_likes[0]
        papers, names = self._learned.liked if self._learned else [], []
        for facet in self._outcome.facets:
            if facet.interest or not liked:
                names.append(shorten(facet.interest.text if facet.interest else "", 48))
            elif len(facet.likes) < 3:  # too few for the words that they share to mean much
                title = papers[facets.sample_of(len(papers))[facet.likes[0]]].title
                names.append(f"more like “{shorten(without_math(title), 40)}”")
            else:
                names.append(f"likes on {self._subject_of(liked.subset(np.array(facet.likes)))}")
        return names

    def _subject_of(self, field: Examples) -> str:
        """The words and, above all, the phrases that a field's papers share."""
        words, vocabulary = field.words, self._index.vocabulary
        columns, places, uses = np.unique(words.indices, return_inverse=True, return_counts=True)
        strength = np.bincount(places, words.data) * np.sqrt(uses)
        strength *= np.where(columns < len(vocabulary.terms), 1, _PHRASE_AS_NAME)
        strength *= self._index.papers_having[columns] > 1
        order = best(strength, 60)
        parts = map(Part, vocabulary.names(columns[order]), strength[order].tolist())
        strongest = telling(parts, 30, frozenset())
        return " and ".join(as_phrases(strongest[:3], {part.name for part in strongest})[:2])

    def profile_terms(self, count: int) -> list[Part]:
        """The terms that raise papers most, then those that lower them most."""
        weights = sum((i.weights for i in self._prior.interests), self._shared_weights)
        raising = self._strongest(weights, count, 1)
        lowering = self._strongest(weights, count // 2, -1)
        floor = max((abs(part.value) for part in raising + lowering), default=0) / 6
        lowering = [part for part in lowering if -part.value > floor]
        return sorted(raising + lowering, key=lambda part: -part.value)

    def _strongest(self, weights: Weights, count: int, sign: int) -> list[Part]:
        """Terms by what they typically add to a paper that has them."""
        index = self._index
        having = index.papers_having
        worth = np.zeros(len(having), np.float32)
        if weights.tfidf is not None:
            worth += weights.tfidf * index.centre * len(index) / np.maximum(having, 1)
        for column, weight in weights.bm25.items():
            worth[column] += weight * arrays.row(index.bm25, column)[1].mean()
        # A word that hardly any other paper has is strong, but moves next to nothing.
        order = best(sign * worth * np.sqrt(having, dtype=np.float32), 10 * count)
        order = order[(having[order] > 0) & (sign * worth[order] > 0)]
        liked = self._learned.liked[:10] if self._learned else []
        as_in = " ".join([*self._prior.texts, *(paper.text for paper in liked)])
        names = index.vocabulary.names(order, as_in)
        return telling(
            map(Part, names, worth[order].tolist()), count, frozenset().union(*self._typed)
        )
