"""The row of chips under the interests: what was read from them."""

from typing import Any

from recommender.library import NO_PAPERS, Facet, Result
from recommender.papers.labels import shorten
from recommender.ui import components
from recommender.ui.tab import Tab

_ROLES = {"subject": "", "refusal": "not", "required": "required", "excluded": "excluded"}


def show(tab: Tab, result: Result) -> None:
    query = result.query
    data = {
        "chips": [_chip(result, facet) for facet in query.facets],
        "leftOut": [shorten(text, 200) for text in query.left_out] if query.facets else [],
        "only": tab.only,
        "noPapers": NO_PAPERS,
    }
    components.mount(tab, "chips", "chips", data)


def chosen(tab: Tab, result: Result) -> Facet | None:
    """The subject whose papers alone are shown. The choice ends with the subject."""
    found = next((subject for subject in result.query.subjects if subject.name == tab.only), None)
    tab.only = tab.only if found else ""
    return found


def _chip(result: Result, facet: Facet) -> dict[str, Any]:
    return {
        "key": facet.key,
        "name": facet.name,
        "role": f"{_ROLES[facet.kind]} {'author' if facet.is_author else ''}".strip(),
        "text": shorten(facet.text, 200),
        "typed": facet.typed(facet.keyphrase or facet.text),
        "written": facet.written,
        "original": facet.typed(facet.written),
        "change": facet.change,
        "isSubject": facet.kind == "subject",
        "isRemoved": facet.is_removed,
        "isEmpty": not facet.is_removed and not result.has_papers(facet),
    }
