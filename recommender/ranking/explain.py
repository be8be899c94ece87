"""Put scores into words: each paper's reasons, the subjects' names, and what was learned."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recommender import arrays
from recommender.arrays import Ints, Mask, best
from recommender.papers import Paper
from recommender.papers.labels import sentences
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.examples import Examples, Rated
from recommender.ranking.explanation import BY, Explanation, FromThumbs, Part, telling
from recommender.ranking.feedback import Profile
from recommender.ranking.naming import names_of
from recommender.ranking.score import NO_SUBJECT, Scores
from recommender.ranking.subjects import Thumb
from recommender.ranking.weights import Features, Weights
from recommender.text import tokens

_RESEMBLES = 0.045  # the least resemblance at which a liked paper is named as similar


@dataclass(frozen=True, eq=False)
class Explainer:
    """Nothing is worked out until it is asked for."""

    scores: Scores
    balance: dict[int, float]
    config: RankingConfig
    is_of_one_paper: bool = False  # as in "More like this", where the reader has liked nothing

    def explain(self, rows: Sequence[int]) -> list[Explanation]:
        if not rows:
            return []
        papers, positions = self._corpus.papers.at(rows), np.array(rows)
        served, resembled = self.scores.subject_of[positions].tolist(), self._resembled(positions)
        return [
            self._explanation(*one) for one in zip(rows, papers, served, resembled, strict=True)
        ]

    def explain_fully(self, row: int) -> Explanation:
        """With the closest sentence, which takes a run of the model for each sentence."""
        (explanation,) = self.explain([row])
        embeddings = self.scores.features.embeddings
        direction = self._weights(row).direction
        if not embeddings or direction is None:
            return explanation
        paper, embed = self._corpus.papers[row], embeddings.encoder.embed
        candidates = sentences(paper.abstract)[:30] or [paper.title]
        return replace(explanation, sentence=max(candidates, key=lambda s: embed(s) @ direction))

    def _explanation(
        self, row: int, paper: Paper, subject: int, resembles: list[Paper]
    ) -> Explanation:
        corpus, is_match = self._corpus, self.scores.matches[row]
        profile = self._profile(row)
        terms = corpus.terms_at(row)
        values = self._weights(row).term_parts(terms)
        order = arrays.best_among(values, values != 0, len(values))
        names = map(corpus.names_at(row).__getitem__, order.tolist())
        parts = list(map(Part, names, values[order].tolist()))
        for facet, adds in self.scores.text.named.items():
            if value := float(adds[row]):
                part = Part(BY + facet.text if facet.is_author else facet.text, value)
                insort(parts, part, key=lambda part: -part.value)
        typed = profile.interest.facet.text if profile and profile.interest else ""
        name = "" if subject == NO_SUBJECT else self.subject_names[subject]
        by_text, by_thumbs = self._meaning_parts(row, profile)
        learned = float(profile.by_thumbs.term_parts(terms).sum()) if profile else 0.0
        thumbs = {thumb.is_like for thumb in self._taught_by(row)}
        likes = "that paper" if self.is_of_one_paper else "your likes"
        return Explanation(
            terms=tuple(parts),
            meaning=by_text + by_thumbs,
            balance=self.balance.get(row, 0.0),
            no_match=0.0 if is_match else self.scores.no_match,
            interest=name if len(self.scores.subjects) > 1 else "",
            resembles=tuple(liked for liked in resembles if liked.id != paper.id)[:3],
            _text=typed,
            subject=(name or self._nearest_subject(row)) if is_match else "",
            _thumbs=FromThumbs(learned, by_thumbs, likes if True in thumbs else ""),
            _is_match=bool(is_match),
            _has_aversions=thumbs != {True} or self.scores.text.adjustments[row] < 0,
        )

    def _meaning_parts(self, row: int, profile: Profile | None) -> tuple[float, float]:
        """What meaning adds through the text, and through the thumbs."""
        if not profile:
            return 0.0, 0.0

        def part(weights: Weights, features: Features) -> float:
            vectors = features.vectors(np.array([row]))
            return float(weights.meaning_parts(vectors, features.centre)[0])

        by_text = part(profile.by_text(row), self.scores.features)
        return by_text, part(profile.by_thumbs, profile.features)

    def _taught_by(self, row: int) -> list[Thumb]:
        """The thumbs of the subjects that its profile scores for."""
        if (number := self.scores.best_profile[row]) == NO_SUBJECT:
            return []
        subjects = (self.scores.subjects[n] for n in self.scores.taught[number].subjects)
        return [thumb for subject in subjects for thumb in subject.thumbs]

    @property
    def _corpus(self) -> Corpus:
        return self.scores.features.corpus

    @cached_property
    def _liked(self) -> list[Rated]:
        return [like for subject in self.scores.subjects for like in subject.liked]

    def _profile(self, row: int) -> Profile | None:
        number = self.scores.best_profile[row]
        return None if number == NO_SUBJECT else self.scores.profiles[number]

    def _weights(self, row: int) -> Weights:
        """Give all that scores a paper under its profile."""
        profile = self._profile(row)
        return profile.by_text(row) + profile.by_thumbs if profile else Weights()

    def _nearest_subject(self, row: int) -> str:
        """For a paper that no subject claims as its own."""
        written = [i for i in self.scores.text.interests if i.matches[row]]
        if written:
            return max(written, key=lambda interest: interest.scores[row]).facet.name
        return self.subject_names[0] if len(self.scores.subjects) == 1 else ""

    @cached_property
    def _likes_by_profile(self) -> tuple[Examples, Mask]:
        """The likes, and which of them (columns) had a part in each profile (rows)."""
        owners = [n for n, subject in enumerate(self.scores.subjects) for _ in subject.liked]
        had_a_part = np.array([np.isin(owners, numbers) for _, numbers in self.scores.taught])
        return Examples.of(self.scores.features, self._liked), had_a_part

    def _resembled(self, rows: Ints) -> list[list[Paper]]:
        if not self._liked or self.is_of_one_paper:
            return [[] for _ in rows]
        likes, had_a_part = self._likes_by_profile
        closeness = Examples.at(self.scores.features, rows).resemblance(likes, self.config)
        closeness[~had_a_part[self.scores.best_profile[rows]]] = -np.inf
        # In a small corpus a paper is much of the centre, which makes all others less alike.
        least = _RESEMBLES - 1 / len(self._corpus)
        return [[self._liked[i].paper for i in best(c, 4) if c[i] > least] for c in closeness]

    @cached_property
    def subject_names(self) -> list[str]:
        return names_of(self.scores.subjects, self._corpus, self.config)

    def profile_terms(self, count: int) -> list[Part]:
        """The terms that raise papers most, then those that lower them most."""
        corpus, frequencies = self._corpus, self._corpus.frequencies
        each = (p.by_text(int(p.scores.argmax())) + p.by_thumbs for p in self.scores.profiles)
        weights = sum(each, Weights())
        worth = np.zeros(len(frequencies), np.float32)  # to a typical paper that has the term
        if weights.tfidf is not None:
            worth += weights.tfidf * corpus.centre * len(corpus) / np.maximum(frequencies, 1)
        for column, weight in weights.bm25.items():
            worth[column] += weight * arrays.row(corpus.postings, column)[1].mean()
        text = " ".join(interest.facet.text for interest in self.scores.text.interests)
        as_in = " ".join([text, *(like.paper.text for like in self._liked[:10])])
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
