"""One profile's scores for one collection, and their order."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from recommender.papers import Paper
from recommender.ranking import facets
from recommender.ranking.arrays import Floats, Ints, Mask, best
from recommender.ranking.facets import Facet
from recommender.ranking.feedback import Examples, Feedback
from recommender.ranking.interests import Method
from recommender.ranking.ranker import Ranker


class Outcome:
    """The one ranking function, behind the dashboard, the command, the API and the evaluation."""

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
        self.meaning = ranker.meaning_for(method)
        self.prior = ranker.prior(interest, method, tuple(muted))
        self.has_text = bool(interest.strip())
        self.learned: Feedback | None = None
        self.unrated: Mask = np.ones(len(self.papers), bool)
        self.scores: Floats = self.prior.scores.astype(np.float64)

        liked, disliked = _in_fixed_order(liked), _in_fixed_order(disliked)
        if (liked or disliked) and self.papers:
            rated = liked + disliked
            rows = [ranker.locate(paper) for paper in rated]
            self.unrated[[row for row in rows if row is not None]] = False
            self.learned = ranker.feedback(self.prior, rated, rows, len(liked), method)
            self.scores += self.learned.scores()
        self.listed: Mask = self.unrated & self.prior.allowed & (True if within is None else within)
        self.is_guided = bool(self.prior.texts or liked)  # by more than what is not wanted
        self.matches: Mask = self._find_matches(bool(disliked) or self.has_text)
        self.merit: Floats = self.scores.copy()  # before the two adjustments to the order
        self.sunk = self._sink_non_matches()
        self.lifts = self._lift_small_interests()

    def _find_matches(self, has_input: bool) -> Mask:
        prior, index = self.prior, self.ranker.index
        if not self.is_guided:
            return np.full(len(index), has_input and (self.scores.any() or not prior.allowed.all()))
        matches = np.zeros(len(index), bool)
        for interest in prior.interests:
            matches |= interest.matches
        if self.learned and self.learned.liked:
            examples, likes = self.learned.examples, len(self.learned.liked)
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
        learned = self.learned
        is_disputed = learned is not None and any(
            (fit[len(learned.liked) :] >= interest.bar).any()
            for interest, fit in zip(self.prior.interests, learned.interest_scores, strict=True)
        )
        lifts = facets.balance(self.facets, self.queues(facets.POOL), scores, is_disputed)
        self.scores[list(lifts)] += list(lifts.values())
        return lifts

    @cached_property
    def sampled_likes(self) -> tuple[Examples | None, Floats, Floats]:
        """At most a few dozen liked papers, their pulls, and their scores under each interest."""
        learned = self.learned
        if not learned or not learned.liked:
            return None, np.zeros(0), np.zeros((len(self.prior.interests), 0))
        chosen = facets.sample_of(len(learned.liked))
        pulls = learned.pulls[chosen] * (len(learned.liked) / len(chosen))
        return learned.examples.subset(chosen), pulls, learned.interest_scores[:, chosen]

    @cached_property
    def facets(self) -> list[Facet]:
        """The reader's separate interests, written or shown by likes."""
        liked, _, interest_scores = self.sampled_likes
        return facets.find_facets(self.prior.interests, liked, interest_scores)

    def affinities(self, rows: Ints) -> Floats:
        """How much of each paper's score (rows) is owed to each facet (columns)."""
        liked, pulls, _ = self.sampled_likes
        return facets.affinities(self.facets, liked, pulls, rows)

    def queues(self, depth: int) -> list[Ints]:
        """Each facet's own papers, best first, from the top `depth` and each interest's top."""
        is_open = self.listed & self.matches
        pool = [best(np.where(is_open, self.merit, -np.inf), depth)]
        for interest in self.prior.interests:
            pool.append(best(np.where(is_open, interest.scores, -np.inf), depth // 4))
        rows = np.unique(np.concatenate(pool))
        owed = self.affinities(rows)
        # In a tiny collection, every score may lie below 0.
        floor = min(0, np.median(self.merit[rows]))
        is_good = (self.merit[rows] >= floor) | (self.prior.scores[rows] > 0.5)
        is_good &= is_open[rows]
        is_good &= owed.max(axis=1) > -np.inf
        rows, owed = rows[is_good], owed[is_good]
        # A paper must earn its place through this facet, and not through a bit of each.
        order = np.argsort(-np.minimum(owed.max(axis=1), self.merit[rows]), kind="stable")
        rows, owners = rows[order], owed[order].argmax(axis=1)
        return [rows[owners == number] for number in range(len(self.facets))]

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


def _in_fixed_order(papers: Iterable[Paper]) -> list[Paper]:
    """Each once, in an order that does not depend on the order of rating."""
    distinct = {(paper.id, paper.title, paper.abstract): paper for paper in papers}
    return [distinct[key] for key in sorted(distinct)]
