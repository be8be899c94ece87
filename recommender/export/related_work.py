"""A reading list under its subjects, as the skeleton of a related-work section in Markdown."""

import re
from collections.abc import Sequence

from recommender.formats.plain import escape, title_of, with_breaks
from recommender.formats.records import Entry, by_subject
from recommender.papers import Paper
from recommender.papers.cleaning import split_math
from recommender.papers.gists import summary
from recommender.papers.kinds import code_link


def skeleton(entries: Sequence[Entry]) -> str:
    """Write a heading for each subject and an item for each paper, cited as pandoc reads it."""
    blocks = ["# Related work"]
    for heading, own in by_subject(entries).items():
        blocks += [f"## {_uncited(escape(heading))}", *map(_item, own)]
    return "\n\n".join(blocks) + "\n"


def _item(entry: Entry) -> str:
    paper = entry.paper
    links = {"Paper": paper.link, "PDF": paper.pdf_link, "Code": code_link(paper)}
    about = [_source(paper), *(f"[{label}](<{url}>)" for label, url in links.items() if url)]
    lines = [
        " · ".join(filter(None, about)),
        with_breaks(summary(paper)),
        entry.note and f"Note: {with_breaks(entry.note)}",
    ]
    head = f"- **{_uncited(title_of(paper))}** {_cited(entry.citation_key)}"
    return "<br>\n  ".join([head, *map(_uncited, filter(None, lines))])


def _source(paper: Paper) -> str:
    people = [paper.parts_of(name).family for name in paper.authors[:3]]
    names = f"{people[0]} et al." if people[2:] else " and ".join(people)
    return with_breaks(
        ", ".join(filter(None, [names, f"{paper.venue} {paper.year or ''}".strip()]))
    )


def _uncited(text: str) -> str:
    """Escape each @ that pandoc would take for a citation."""
    return "".join(
        part if is_math else part.replace("@", "&#64;") for part, is_math in split_math(text)
    )


def _cited(key: str) -> str:
    if re.fullmatch(r"\w+(?:[-:./+]\w+)*", key):
        return f"[@{key}]"
    return f"[@{{{key}}}]" if escape(key) == key else f"&#64;{escape(key)}"
