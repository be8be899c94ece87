"""Self-contained HTML pages: no script, and nothing loaded from anywhere."""

from collections.abc import Sequence
from functools import cache

import jinja2

from recommender.formats.records import Entry
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.gists import summary
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title
from recommender.planning.schedule import Schedule

_AUTHORS_NAMED = 12


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def schedule_page(schedule: Schedule) -> str:
    return render("schedule.html", title=schedule.title, schedule=schedule)


def schedule_body(schedule: Schedule) -> str:
    """Write the schedule with its style, to set inside another page."""
    return render("sessions.html", schedule=schedule)


def list_page(title: str, entries: Sequence[Entry]) -> str:
    """Write a reading list as a page for others to read, so without statuses or ratings."""
    return render("list.html", title=title, remark=counted(len(entries), "paper"), entries=entries)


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
    environment.filters["gist"] = summary
    return environment
