"""How papers stand in a profile's ranking, and why."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from recommender.embedding.embedder import Waiting
from recommender.explain.explainer import Explainer
from recommender.formats.records import Entry
from recommender.library.search import BY_TITLE, Search
from recommender.library.workspace import Workspace
from recommender.ranking.result import Result
from recommender.storage import collections


def entries_of(
    result: Result, rows: Sequence[int], explainer: Explainer | None = None
) -> list[Entry]:
    """List the papers of these rows, each with its score, subject and reason."""
    explained = (explainer or Explainer(result)).explain(rows)
    return [
        Entry(
            result.papers[row],
            score=float(result.totals[row]),
            why=str(explanation),
            subject=explanation.subject,
        )
        for row, explanation in zip(rows, explained, strict=True)
    ]


def entries_found(found: Search) -> list[Entry]:
    """List a search's hits, each with its score and reason."""
    rows = [hit.row for hit in found.hits if hit.row is not None]
    ranked = dict(zip(rows, entries_of(found.result, rows), strict=True))
    return [
        replace(ranked[row] if row is not None else Entry(paper, why=BY_TITLE), score=score)
        for paper, score, row in found.hits
    ]


def on_a_subject(result: Result, keys: Iterable[str]) -> list[int]:
    """Find the rows of the papers that have a reason. Any other resembles something by chance."""
    return [row for row in result.papers.rows_of(keys) if result.subject_at(row)]


def scores(workspace: Workspace, keys: Sequence[str], waiting: Waiting | None) -> dict[str, float]:
    """Score papers from any collections. A subject's best papers get about 1 in each."""
    return {
        key: float(result.relevance[row])
        for result, own in _ranked(workspace, keys, waiting)
        for key in own
        if (row := result.papers.row_of(key)) is not None
    }


def explained(workspace: Workspace, keys: Sequence[str]) -> dict[str, Entry]:
    """Explain those papers from any collections that are on a subject, without waiting."""
    ranked = _ranked(workspace, keys, None)
    found = (entries_of(result, on_a_subject(result, own)) for result, own in ranked)
    return {entry.paper.id: entry for entry in chain(*found)}


def _ranked(
    workspace: Workspace, keys: Sequence[str], waiting: Waiting | None
) -> Iterator[tuple[Result, list[str]]]:
    """Rank as few collections as hold the papers, and give each with those that it has."""
    library = workspace.library
    with library.database.reading() as db:
        left = collections.holding(db, keys if workspace.is_guided else ())
    while counts := Counter(chain(*left.values())):
        fullest = max(sorted(counts), key=counts.__getitem__)
        own = [key for key, holders in left.items() if fullest in holders]
        left = {key: holders for key, holders in left.items() if fullest not in holders}
        if collection := library.collections.with_id(fullest):
            there = Workspace(library, workspace.profile, collection)
            yield there.rank(there.request(), waiting=waiting).unshared, own
