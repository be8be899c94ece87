"""Self-contained HTML pages, which load nothing from anywhere."""

from collections.abc import Sequence
from functools import cache

import jinja2

from recommender.formats.records import Entry, by_subject
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.gists import summary
from recommender.papers.kinds import code_link
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title

_AUTHORS_NAMED = 12


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def list_page(title: str, entries: Sequence[Entry], *, is_grouped: bool = False) -> str:
    """Write a reading list as a page for others to read, so without statuses or ratings."""
    groups = by_subject(entries) if is_grouped else {"": entries}
    return render("list.html", title=title, remark=counted(len(entries), "paper"), groups=groups)


def _byline(paper: Paper) -> str:
    authors = ", ".join(paper.authors[:_AUTHORS_NAMED])
    authors += " et al." if paper.authors[_AUTHORS_NAMED:] else ""
    venue = paper.venue or ("arXiv" if paper.arxiv_id else "")
    return " · ".join(filter(None, [authors, f"{venue} {paper.year or ''}".strip()]))


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("recommender.export")
    environment = jinja2.Environment(
        loader=loader, autoescape=jinja2.select_autoescape(), trim_blocks=True
    )
    environment.filters |= {"plain": without_math, "marked_title": marked_title, "byline": _byline}
    environment.filters |= {"gist": summary, "code_link": code_link}
    return environment
