"""Self-contained HTML pages: no script, and nothing loaded from anywhere."""

from collections.abc import Mapping, Sequence
from functools import cache

import jinja2

from recommender.formats.records import Entry
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title
from recommender.planning.schedule import Schedule

_AUTHORS_NAMED = 12


def schedule_page(schedule: Schedule) -> str:
    return (
        _templates().get_template("schedule.html").render(title=schedule.title, schedule=schedule)
    )


def schedule_body(schedule: Schedule) -> str:
    """Write the schedule with its style, to set inside another page."""
    return _templates().get_template("sessions.html").render(schedule=schedule)


def digest_page(title: str, remark: str, sections: Mapping[str, Sequence[Entry]]) -> str:
    template = _templates().get_template("digest.html")
    return template.render(title=title, remark=remark, sections=sections)


def list_page(title: str, entries: Sequence[Entry]) -> str:
    """Write a reading list as a page for others to read, so without statuses or ratings."""
    template = _templates().get_template("list.html")
    return template.render(title=title, remark=counted(len(entries), "paper"), entries=entries)


def _byline(paper: Paper) -> str:
    authors = ", ".join(paper.authors[:_AUTHORS_NAMED])
    authors += " et al." if paper.authors[_AUTHORS_NAMED:] else ""
    venue = paper.venue or ("arXiv" if paper.arxiv_id else "")
    return " · ".join(filter(None, [authors, f"{venue} {paper.year or ''}".strip()]))


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("recommender.export")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters |= {"plain": without_math, "marked_title": marked_title, "byline": _byline}
    return environment
