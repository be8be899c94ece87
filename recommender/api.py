"""Ranking for programs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from recommender import settings
from recommender.embeddings import Embeddings
from recommender.model import load_model
from recommender.papers import Paper
from recommender.ranking.explanation import Explanation
from recommender.ranking.index import Index
from recommender.ranking.interests import Method
from recommender.ranking.notices import notices
from recommender.ranking.outcome import Outcome
from recommender.ranking.ranker import Ranker
from recommender.ranking.reasons import Reasons


@dataclass(frozen=True)
class Recommendation:
    paper: Paper
    score: float
    _reasons: Reasons = field(repr=False, compare=False)
    _row: int = field(repr=False, compare=False)

    @cached_property
    def explanation(self) -> Explanation:
        return self._reasons.explain(self._row)


class Ranking(list[Recommendation]):
    """Recommendations, best first."""

    def __init__(self, outcome: Outcome, limit: int | None) -> None:
        reasons = Reasons(outcome)
        super().__init__(
            Recommendation(outcome.papers[row], float(outcome.scores[row]), reasons, row)
            for row in outcome.top(limit).tolist()
        )
        self._outcome = outcome

    @property
    def message(self) -> str:
        """Why the list is empty, and which words no paper has; otherwise nothing."""
        return " ".join(notices(self._outcome))


class Recommender:
    """Ranks a fixed set of papers. With `semantic`, by meaning as well as by keywords.

    That embeds every paper not embedded before, and raises ShortlistError without the model.
    """

    def __init__(self, papers: Iterable[Paper], semantic: bool = False) -> None:
        self.papers = tuple(papers)
        for paper_id, uses in Counter(paper.id for paper in self.papers).most_common(1):
            if uses > 1:
                raise ValueError(f"The id {paper_id!r} is repeated; each paper needs its own.")
        index, meaning = Index.build(self.papers), None
        if semantic:
            embeddings = Embeddings(load_model(), settings.data_folder() / "cache")
            embeddings.complete(self.papers, lambda done, total: None)
            meaning = embeddings.meaning(self.papers, index)
        self._ranker = Ranker(self.papers, index, meaning)

    def rank(
        self,
        interest: str = "",
        liked: Iterable[Paper] = (),
        disliked: Iterable[Paper] = (),
        method: Method = "best",
        limit: int | None = 20,
    ) -> Ranking:
        """The best `limit` papers, or all with None, but for the liked and disliked ones."""
        if limit is not None and limit < 0:
            raise ValueError(f"The limit must be 0 or more, or None, not {limit}.")
        return Ranking(Outcome(self._ranker, interest, liked, disliked, method), limit)
