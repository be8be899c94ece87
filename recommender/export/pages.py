"""Self-contained HTML pages: no script, and nothing loaded from anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import jinja2

from recommender.formats.records import Entry
from recommender.papers.cleaning import without_math
from recommender.planning.schedule import Schedule


@dataclass(frozen=True)
class DigestSection:
    title: str
    remark: str
    entries: Sequence[Entry] = ()


def schedule_page(schedule: Schedule) -> str:
    return (
        _templates().get_template("schedule.html").render(title=schedule.title, schedule=schedule)
    )


def schedule_body(schedule: Schedule) -> str:
    """The same content with its style, to set inside another page."""
    return _templates().get_template("sessions.html").render(schedule=schedule)


def digest_page(sections: Sequence[DigestSection]) -> str:
    template = _templates().get_template("digest.html")
    return template.render(title=sections[0].title, sections=sections)


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("recommender.export")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters["plain"] = without_math
    return environment
