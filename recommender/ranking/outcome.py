"""One profile's scores for one collection: their order, and the reasons for each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from recommender.papers import Paper
from recommender.papers.labels import sentences, shorten
from recommender.ranking import arrays, facets, tokens, wording
from recommender.ranking.arrays import Floats, Ints, Mask, best
from recommender.ranking.explanation import Explanation, Part, as_phrases, telling
from recommender.ranking.facets import Facet
from recommender.ranking.feedback import Examples, Feedback
from recommender.ranking.interests import Method
from recommender.ranking.ranker import Ranker
from recommender.ranking.weights import Weights

RESEMBLES = 0.045  # the least kernel value at which a liked paper is named as similar


class Outcome:
    """Scores are worked out at once; names, notices and explanations only when asked for."""

    def __init__(
        self,
        ranker: Ranker,
        interest: str = "",
        liked: Iterable[Paper] = (),
        disliked: Iterable[Paper] = (),
        method: Method = "best",
        muted: Sequence[str] = (),
        within: Mask | None = None,
    ) -> None:
        self.ranker, self.papers = ranker, ranker.papers
        self._meaning = ranker.meaning_for(method)
        self._prior = ranker.prior(interest, method, tuple(muted))
        self._has_text = bool(interest.strip())
        self._learned: Feedback | None = None
        self.listed: Mask = self._prior.allowed & (True if within is None else within)
        self.scores: Floats = self._prior.scores.astype(np.float64)

        liked, disliked = _in_fixed_order(liked), _in_fixed_order(disliked)
        if (liked or disliked) and self.papers:
            rated = liked + disliked
            rows = [ranker.locate(paper) for paper in rated]
            self.listed[[row for row in rows if row is not None]] = False
            self._learned = ranker.feedback(self._prior, rated, rows, len(liked), method)
            self.scores += self._learned.weights.scores(ranker.index, self._meaning)
        self.is_guided = bool(self._prior.texts or liked)  # by more than what is not wanted
        self.matches: Mask = self._find_matches(bool(disliked or interest.strip()))
        self.merit: Floats = self.scores.copy()  # before the two adjustments to the order
        self._sunk = self._sink_non_matches()
        self._lifts = self._lift_small_interests()

    def _find_matches(self, has_input: bool) -> Mask:
        prior, index = self._prior, self.ranker.index
        if not self.is_guided:
            return np.full(len(index), has_input and (self.scores.any() or not prior.allowed.all()))
        matches = np.zeros(len(index), bool)
        for interest in prior.interests:
            matches |= interest.matches
        if self._learned and self._learned.liked:
            examples, likes = self._learned.examples, len(self._learned.liked)
            if examples.vectors[:likes].any():
                return np.ones(len(index), bool)  # every paper is nearer or further in meaning
            columns = examples.words.indices[: examples.words.indptr[likes]]
            matches |= index.having_any(columns[~np.isin(columns, prior.muted)])
        return matches

    def _sink_non_matches(self) -> float:
        if self.matches.all() or not self.matches.any():
            return 0.0
        others = np.flatnonzero(~self.matches)
        overlap = self.scores[others].max() - self.scores[np.flatnonzero(self.matches)].min()
        sunk = -1.001 * float(overlap) - 1e-6 if overlap >= 0 else 0.0
        self.scores[others] += sunk
        return sunk

    def _lift_small_interests(self) -> dict[int, float]:
        if len(self.facets) < 2:
            return {}
        scores = np.where(self.listed & self.matches, self.scores, -np.inf)
        learned = self._learned
        is_disputed = learned is not None and any(
            (fit[len(learned.liked) :] >= interest.bar).any()
            for interest, fit in zip(self._prior.interests, learned.interest_scores, strict=True)
        )
        lifts = facets.balance(self.facets, self.queues(facets.POOL), scores, is_disputed)
        self.scores[list(lifts)] += list(lifts.values())
        return lifts

    @cached_property
    def _sampled_likes(self) -> tuple[Examples | None, Floats, Floats]:
        """At most a few dozen liked papers, their pulls, and their scores under each interest."""
        learned = self._learned
        if not learned or not learned.liked:
            return None, np.zeros(0), np.zeros((len(self._prior.interests), 0))
        likes = len(learned.liked)
        chosen = np.linspace(0, likes - 1, min(likes, facets.SAMPLED_LIKES)).astype(int)
        pulls = learned.pulls[chosen] * (likes / len(chosen))
        return learned.examples.subset(chosen), pulls, learned.interest_scores[:, chosen]

    @cached_property
    def facets(self) -> list[Facet]:
        """The reader's separate interests, written or shown by likes."""
        liked, _, interest_scores = self._sampled_likes
        return facets.find_facets(self._prior.interests, liked, interest_scores)

    def _owed(self, rows: Ints) -> Floats:
        liked, pulls, _ = self._sampled_likes
        return facets.affinities(self.facets, liked, pulls, rows)

    def queues(self, depth: int) -> list[Ints]:
        """Each facet's own papers, best first, from the top `depth` and each interest's top."""
        is_open = self.listed & self.matches
        pool = [best(np.where(is_open, self.merit, -np.inf), depth)]
        for interest in self._prior.interests:
            pool.append(best(np.where(is_open, interest.scores, -np.inf), depth // 4))
        rows = np.unique(np.concatenate(pool))
        owed = self._owed(rows)
        # In a tiny collection, every score may lie below 0.
        floor = min(0, np.median(self.merit[rows]))
        is_good = (self.merit[rows] >= floor) | (self._prior.scores[rows] > 0.5)
        is_good &= is_open[rows]
        is_good &= owed.max(axis=1) > -np.inf
        rows, owed = rows[is_good], owed[is_good]
        # A paper must earn its place through this facet, and not through a bit of each.
        order = np.argsort(-np.minimum(owed.max(axis=1), self.merit[rows]), kind="stable")
        rows, owners = rows[order], owed[order].argmax(axis=1)
        return [rows[owners == number] for number in range(len(self.facets))]

    @cached_property
    def facet_names(self) -> list[str]:
        liked, pulls, _ = self._sampled_likes
        names = []
        for facet in self.facets:
            if facet.interest or not liked:
                names.append(shorten(facet.interest.text if facet.interest else "", 48))
                continue
            weights = liked.subset(np.array(facet.likes)).weights(pulls[facet.likes])
            strongest = self._strongest(weights, 30, 1)
            subjects = as_phrases(strongest[:5], {part.name for part in strongest})[:2]
            names.append(f"likes on {' and '.join(sorted(subjects))}")
        return names

    def top(self, limit: int | None = None) -> Ints:
        """The listed papers' rows, best first. None at all if none of them matches."""
        if not (self.listed & self.matches).any():
            return np.zeros(0, int)
        count = int(self.listed.sum())
        return best(
            np.where(self.listed, self.scores, -np.inf),
            min(count, count if limit is None else limit),
        )

    @cached_property
    def ranks(self) -> Ints:
        """Each paper's place, from 1; 0 for those that are not listed."""
        ranks = np.zeros(len(self.papers), int)
        order = self.top()
        ranks[order] = np.arange(1, len(order) + 1)
        return ranks

    def explain(self, row: int) -> Explanation:
        """With the closest sentence, which takes a run of the model for each sentence."""
        (explanation,) = self.explain_all([row])
        meaning, direction = self._meaning, self._weights_for(row).direction
        if not meaning or direction is None:
            return explanation
        candidates = sentences(self.papers[row].abstract)[:30] or [self.papers[row].title]
        closest = max(candidates, key=lambda sentence: float(meaning.embed(sentence) @ direction))
        return replace(explanation, sentence=closest)

    def explain_all(self, rows: Sequence[int]) -> list[Explanation]:
        if not rows:
            return []
        index = self.ranker.index
        served = [""] * len(rows)
        if len(self.facets) > 1:
            names, owed = self.facet_names, self._owed(np.array(rows))
            served = [names[shares.argmax()] if shares.max() > 0 else "" for shares in owed]
        explanations = []
        for row, interest, resembles in zip(rows, served, self._resembled(rows), strict=True):
            weights, is_match = self._weights_for(row), bool(self.matches[row])
            columns, values = weights.term_parts(index, row)
            names = index.vocabulary.names(columns, as_in=self.papers[row].text)
            explanations.append(
                Explanation(
                    terms=tuple(map(Part, names, values.tolist())),
                    meaning=weights.meaning_part(self._meaning, row),
                    balance=self._lifts.get(row, 0.0),
                    no_match=0.0 if is_match else self._sunk,
                    interest=interest if is_match else "",
                    resembles=resembles,
                )
            )
        return explanations

    def _weights_for(self, row: int) -> Weights:
        fits = [interest.scores[row] for interest in self._prior.interests]
        return self._weights_by_interest[int(np.argmax(fits)) if fits else 0]

    @cached_property
    def _weights_by_interest(self) -> list[Weights]:
        shared = self._prior.unwanted + (self._learned.weights if self._learned else Weights())
        return [shared + interest.weights for interest in self._prior.interests] or [shared]

    def _resembled(self, rows: Sequence[int]) -> list[tuple[Paper, ...]]:
        if not self._learned or not (liked := self._learned.liked):
            return [()] * len(rows)
        these = self.ranker.examples([self.papers[row] for row in rows], rows, self._meaning)
        closeness = self._learned.examples.similarity_to(these)[: len(liked)].T
        # In a small collection a paper is much of the centre, which makes all others less alike.
        least = RESEMBLES - 1 / len(self.papers)
        return [
            tuple(
                liked[i] for i in best(c, 4) if c[i] > least and liked[i] is not self.papers[row]
            )[:3]
            for row, c in zip(rows, closeness, strict=True)
        ]

    def profile_terms(self, count: int) -> list[Part]:
        """The terms that raise papers most, then those that lower them most."""
        learned = [self._learned.weights] if self._learned else []
        weights = sum([*(i.weights for i in self._prior.interests), *learned], self._prior.unwanted)
        raising, lowering = (
            self._strongest(weights, count, 1),
            self._strongest(weights, count // 2, -1),
        )
        floor = max((abs(part.value) for part in raising + lowering), default=0) / 6
        lowering = [part for part in lowering if -part.value > floor]
        return sorted(raising + lowering, key=lambda part: -part.value)

    def _strongest(self, weights: Weights, count: int, sign: int) -> list[Part]:
        """Terms by what they typically add to a paper that has them."""
        index = self.ranker.index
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
        names = index.vocabulary.names(
            order, " ".join([*self._prior.texts, *(p.text for p in liked)])
        )
        parts = map(Part, names, worth[order].tolist())
        return telling(parts, count)

    @cached_property
    def notices(self) -> list[str]:
        """Why the result is empty, if it is, and what is odd about the interest text."""
        notices = [] if len(self.top(1)) else [self._why_empty()]
        for text in self._prior.texts if self.papers else ():
            if language := self.ranker.foreign_language(text):
                papers = " and ".join(self.ranker.languages[:2])
                notices.append(f"Your text is in {language}, but the papers are in {papers}.")
            else:
                notices += wording.spelling_notices(self.ranker.index, text)
        return list(dict.fromkeys(notices))

    def _why_empty(self) -> str:
        if not self.papers:
            return "There are no papers to rank."
        if not self._prior.allowed.any():
            return "No paper passes the words that you required (+) or excluded (-)."
        if not self.listed.any():
            return "No paper is left: all are rated or filtered out."
        if not self._has_text and not self._learned:
            return "There is nothing to rank by yet: give some interests or like a paper."
        if not self._learned and not tokens.content_terms(" ".join(self._prior.texts)):
            return "Nothing matches: the text names no subject to look for."
        if (self.matches & ~self.listed).any() and not self._learned:
            return "The papers that match are all filtered out."
        return "No paper matches your " + ("interests." if self._has_text else "ratings.")


def _in_fixed_order(papers: Iterable[Paper]) -> list[Paper]:
    """Each once, in an order that does not depend on the order of rating."""
    distinct = {(paper.id, paper.title, paper.abstract): paper for paper in papers}
    return [distinct[key] for key in sorted(distinct)]
