"""A search of every collection by subject, title or author. No profile has a part in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from recommender.arrays import best_among
from recommender.background import Progress, silently
from recommender.embedding.embedder import Waiting
from recommender.index.opener import EVERYTHING, Opened
from recommender.library.library import Library
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.identity import plain_words
from recommender.ranking.config import Method
from recommender.ranking.matching import filtered_by
from recommender.ranking.query.facets import Facet
from recommender.ranking.result import Request, Result
from recommender.text import tokens

BY_TITLE = "Its title has these words"
_TITLES_READ = 200  # of the best papers by keywords
_SMALL_WORD_TITLES_READ = 3000  # where no word has a score to sort by


class Hit(NamedTuple):
    paper: Paper
    score: float
    row: int | None  # in the result; None for a paper that only its title speaks for


@dataclass(frozen=True, eq=False)
class Search:
    result: Result
    hits: list[Hit]
    total: int


def search(
    library: Library,
    text: str,
    limit: int,
    method: Method = "best",
    constraints: Sequence[Facet] = (),
    *,
    by_meaning: bool = True,
    waiting: Waiting | None = None,
) -> Search:
    """Search all papers. Titles with the words in this order come first, then all other matches."""
    opened = _open_everything(library, waiting.progress if waiting else silently)
    text, by_meaning = _completed(text, opened), by_meaning and library.uses_meaning()
    request = Request(text, constraints=constraints, with_retracted=True)
    result = opened.rank(request, method, by_meaning=by_meaning, waiting=waiting)

    matching = result.listed & result.matches
    rows = best_among(result.totals, matching, 2 * limit).tolist()  # some may be the same paper
    lead = float(np.ptp(result.totals)) + 1 if len(result.papers) else 0
    hits = [
        Hit(paper, float(result.totals[row]), row)
        for row, paper in zip(rows, result.papers.at(rows), strict=True)
    ]
    for paper, is_whole in _by_title(text, opened, constraints):
        row = result.papers.row_of(paper.id)
        row = row if row is not None and matching[row] else None
        own = 0 if row is None else float(result.totals[row])
        hits.append(Hit(paper, own + lead * (2 if is_whole else 1), row))

    distinct: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda hit: -hit.score):
        kept = distinct.setdefault(hit.paper.id, hit)
        if kept.paper.title_derived and not hit.paper.title_derived:
            distinct[hit.paper.id] = hit._replace(score=kept.score)
    total = len(distinct) + int(matching.sum()) - len(rows)
    return Search(result, list(distinct.values())[:limit], total)


def papers_by(library: Library, name: str, limit: int) -> list[Paper]:
    """Find an author's papers in every collection."""
    papers = _open_everything(library, silently).papers
    return list({paper.id: paper for paper in papers.at(papers.by_author(name)[:limit])}.values())


def _open_everything(library: Library, progress: Progress) -> Opened:
    library.collections.all()  # so that there is one
    return library.opener.open(EVERYTHING, progress)


def _completed(text: str, opened: Opened) -> str:
    """Complete the start of a word, if it is no word or name itself."""
    start, _, last = text.strip().rpartition(" ")
    if len(last) < 4 or not last.isalpha() or opened.corpus.has(tokens.term(last)):
        return text
    longer = opened.sample.usage.words_starting(last)
    if not longer or opened.papers.by_author(last):
        return text
    return f"{start} {longer[0]}".strip()


def _by_title(text: str, opened: Opened, constraints: Sequence[Facet]) -> list[tuple[Paper, bool]]:
    """Find titles that have the text, and tell whether it is all of each.

    The text is taken as it stands: "Less is More".
    """
    if terms := tokens.content_terms(text):
        scores = opened.corpus.search(dict.fromkeys(terms, 1))
        rows = best_among(scores, scores > 0, _TITLES_READ)
    elif small_words := set(tokens.terms(text.lower())) - {tokens.BREAK}:
        has_all = np.logical_and.reduce([opened.corpus.with_term(word) for word in small_words])
        rows = np.flatnonzero(has_all)[:_SMALL_WORD_TITLES_READ]
    else:
        return []
    for left_out in filtered_by(opened.papers, constraints).values():
        rows = rows[~left_out[rows]]
    wanted = _spaced(text)
    titles = ((paper, _spaced(without_math(paper.title))) for paper in opened.papers.at(rows))
    return [(paper, title == wanted) for paper, title in titles if wanted in title]


def has_words(search: str, texts: Iterable[str]) -> bool:
    """Tell whether the texts have all the words of a search, or words that start so."""
    if not (starts := plain_words(search)):
        return True
    words = "".join(map(_spaced, texts))
    return all(f" {start}" in words for start in starts)


@lru_cache(maxsize=2**15)
def _spaced(text: str) -> str:
    """Put each plain word between spaces, so that a search can ask for whole ones."""
    return " ".join(["", *plain_words(text), ""])
