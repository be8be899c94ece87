"""Ranking for programs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from recommender import home
from recommender.embedding.model import load_model
from recommender.embedding.store import EmbeddingStore
from recommender.explain.explainer import Explainer
from recommender.explain.explanation import Explanation
from recommender.explain.messages import notices
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import counted, shorten
from recommender.ranking.config import PRESETS, Method
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.facets import Facet
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request, Result

if TYPE_CHECKING:
    import pandas as pd

_IN_A_REPR = 10
_COLUMNS = ["id", "title", "score", "subject", "why", "authors", "year", "venue", "url", "abstract"]


@dataclass(frozen=True)
class Recommendation:
    paper: Paper
    score: float
    _explainer: Explainer = field(repr=False, compare=False)
    _row: int = field(repr=False, compare=False)

    @cached_property
    def explanation(self) -> Explanation:
        return self._explainer.explain_fully(self._row)

    def __repr__(self) -> str:
        return f"<Recommendation {self.score:.2f} {_short_title(self.paper)!r}>"


class Ranking(list[Recommendation]):
    """Recommendations, best first."""

    def __init__(self, result: Result, limit: int | None) -> None:
        rows, explainer = result.top(limit).tolist(), Explainer(result)
        super().__init__(
            Recommendation(paper, float(result.totals[row]), explainer, row)
            for row, paper in zip(rows, result.papers.at(rows), strict=True)
        )
        self._result = result

    @property
    def subjects(self) -> list[Facet]:
        """The subjects that were read from the interest text, each with a `name`."""
        return self._result.query.subjects

    @property
    def message(self) -> str:
        """Why the list is empty, and which words no paper has; otherwise nothing."""
        return " ".join(notices(self._result))

    def to_frame(self) -> "pd.DataFrame":
        """Make a table with a row for each paper, indexed by its rank from 1."""
        import pandas as pd  # slow to load

        rows = [_table_row(item) for item in self]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="rank"), _COLUMNS).astype(
            {"score": float, "year": "Int64"}
        )

    def __repr__(self) -> str:
        names = ", ".join(subject.name for subject in self.subjects)
        lines = [f"Ranking of {counted(len(self), 'paper')}" + (f" for {names}" if names else "")]
        for place, item in enumerate(self[:_IN_A_REPR], 1):
            lines.append(f"{place:3}. {item.score:5.2f}  {_short_title(item.paper)}")
        if len(self) > _IN_A_REPR:
            lines.append(f"     and {len(self) - _IN_A_REPR:,} more")
        return "\n".join([*lines, self.message]).rstrip()


def _short_title(paper: Paper) -> str:
    return shorten(without_math(paper.title), 80) or paper.id


def _table_row(item: Recommendation) -> dict[str, object]:
    paper = item.paper
    (explanation,) = item._explainer.explain([item._row])  # the closest sentence would be slow
    return {
        "id": paper.id,
        "title": paper.title,
        "score": item.score,
        "subject": explanation.subject,
        "why": str(explanation),
        "authors": "; ".join(paper.authors),
        "year": paper.year,
        "venue": paper.venue,
        "url": paper.link,
        "abstract": paper.abstract,
    }


class Recommender:
    """Ranks a fixed set of papers. With `semantic`, by meaning as well as by keywords.

    That embeds every paper not embedded before, and raises ShortlistError without the model.
    """

    def __init__(self, papers: Iterable[Paper], semantic: bool = False) -> None:
        self.papers = tuple(papers)
        for paper_id, uses in Counter(paper.id for paper in self.papers).most_common(1):
            if uses > 1:
                raise ValueError(f"The id {paper_id!r} is repeated; each paper needs its own.")
        self._ranker = Ranker(Corpus.of(self.papers))
        self._embeddings = None
        if semantic:
            store = EmbeddingStore(load_model(), home.cache_folder())
            self._embeddings = store.of_all(self._ranker.corpus.papers)

    def rank(
        self,
        interest: str = "",
        liked: Iterable[Paper] = (),
        disliked: Iterable[Paper] = (),
        method: Method = "best",
        limit: int | None = 20,
    ) -> Ranking:
        """Rank the unrated papers, and return the best `limit` of them, or all with None."""
        if limit is not None and limit < 0:
            raise ValueError(f"The limit must be 0 or more, or None, not {limit}.")
        if method not in PRESETS:
            raise ValueError(f"The method must be best, bm25 or tfidf, not {method!r}.")
        config = PRESETS[method]
        embeddings = self._embeddings if config.meaning_share else None
        request = Request(interest, list(liked), list(disliked))
        return Ranking(self._ranker.rank(request, config, embeddings), limit)
