"""What only an open card shows: authors to follow, further facts, its score and its versions."""

from collections.abc import Sequence
from typing import Any

from recommender.explain.explainer import Explainer
from recommender.explain.explanation import Part
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import Result, Version, Workspace, steering
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.institutions import main_ones
from recommender.papers.labels import shorten
from recommender.papers.retractions import marked_title
from recommender.ui.widgets.segments import segments
from recommender.ui.widgets.sidebar import area_name

INSTITUTIONS_SHOWN = 2  # on a closed card
_AUTHORS_TO_FOLLOW = 28


def of_opened(workspace: Workspace, keys: Sequence[str], result: Result | None) -> dict[str, Any]:
    tools = {paper.id: _tools(workspace, paper) for paper in workspace.anywhere(keys)}
    if not result:
        return {"tools": tools, "details": None}
    rows = result.papers.rows_of(keys)
    return {"tools": tools, "details": {result.papers[r].id: _details(result, r) for r in rows}}


def _tools(workspace: Workspace, paper: Paper) -> dict[str, Any]:
    """List a card's tools: the first and the last authors to follow, and any followed name."""
    authors = [*paper.authors[:_AUTHORS_TO_FOLLOW], *paper.authors[-2:]]
    labels = {steering.as_followed(workspace, name) or name: name for name in authors}
    for name in steering.followed_on(paper, workspace.marks.follows):
        labels.setdefault(name, name)
    return {
        "authors": [(label, name) for name, label in labels.items()],
        "bibtex": FORMATS["bibtex"].write([Entry(paper)]),
        "facts": _facts(paper),
    }


def _facts(paper: Paper) -> list[tuple[str, str]]:
    """List what only an open card says about a paper."""
    places = main_ones(paper.institutions, len(paper.institutions))
    facts = {
        "From": places if len(places) > INSTITUTIONS_SHOWN else [],
        "Area": [area(paper)] if paper.institutions and paper.topic else [],
        "Track": [paper.track] if paper.track not in ("", "main") else [],
        "Type": [kind for kind in paper.publication_types if kind != "Journal Article"],
        "MeSH": list(paper.mesh_terms),
    }
    return [(name, "; ".join(values)) for name, values in facts.items() if values]


def version(copies: list[Version]) -> dict[str, Any]:
    paper, name = copies[0].paper, copies[0].source
    authors = f"{paper.authors[0]} et al." if len(paper.authors) > 1 else "".join(paper.authors)
    source = f"from {name}" if name else "from a removed import or a backup"
    about = filter(
        None, [authors, shorten(paper.venue, 40), str(paper.year or ""), paper.doi, source]
    )
    return {
        "records": [copy.record for copy in copies],
        "title": without_math(paper.title),
        "about": " · ".join(about),
    }


def area(paper: Paper) -> str:
    return (
        area_name(paper.topic) if "Everything Else" in paper.topic else paper.topic.split("->")[-1]
    )


def _details(result: Result, row: int) -> dict[str, Any]:
    (explanation,) = Explainer(result).explain([row])
    leading = explanation.leading_terms(8) + explanation.leading_terms(4, lowering=True)
    rest = [part for part in explanation.terms if part not in leading]
    others = [Part(f"{len(rest)} other terms", sum(part.value for part in rest))] if rest else []
    named = {
        "meaning": explanation.meaning,
        "fair share for its subject": explanation.balance,
        "matches nothing": explanation.no_match,
    }
    others += [Part(name, value) for name, value in named.items() if value]
    is_scored = bool(explanation.parts)
    return {
        "terms": [(part.name, part.value) for part in leading],
        "others": [(part.name, part.value) for part in others],
        "total": float(result.totals[row]) if is_scored else None,
        "resembles": [linked(paper) for paper in explanation.resembles],
    }


def linked(paper: Paper) -> dict[str, Any]:
    return {
        "title": segments(marked_title(paper) if paper.retracted else paper.title),
        "url": paper.link,
    }
