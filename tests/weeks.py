"""Made-up weeks of papers, and what the inbox makes of them."""

from itertools import chain

from recommender import Paper
from recommender.library import INBOX, editions, inbox
from tests.helpers import made_up_papers, workspace_of

WEEKS = [made_up_papers({"birds": 3, "boats": 2, "bread": 15}, seed) for seed in range(3)]

PREPRINT = Paper(
    "preprint",
    "Birds Navigate by the Stars",
    "We track migrating birds inside a planetarium, and find that rotating the projected night sky"
    " turns their heading. Young warblers learn the centre of rotation before their first autumn.",
    ("Mara Quell", "Ivo Brandt"),
    arxiv_id="2601.00001",
    year=2026,
)

PUBLISHED = Paper(
    "article",
    "A Learned Celestial Compass in Birds",
    "Migrating birds keep their heading through the night. In planetarium trials with 90 young"
    " warblers, a projected sky with a false centre of rotation shifted departures accordingly,"
    " which establishes that this sense is acquired and not inherited.",
    ("M. Quell", "B. Oro", "I. Brandt"),
    doi="10.1234/compass",
    venue="Journal of Birds",
    year=2027,
)


def gathered(library):
    return inbox.gather(workspace_of(library))


def listed(library, week=None):
    found = {}
    for key, heading in (week or gathered(library)).headings.items():
        found.setdefault(heading, set()).add(workspace_of(library).anywhere([key])[0].title)
    return found


def done(library):
    new = gathered(library)
    editions.close(workspace_of(library), INBOX, new.spans, new.headings)


def past_weeks(library):
    workspace = workspace_of(library)
    return [inbox.past_week(workspace, edition) for edition in editions.past(workspace)]


def reachable(library, week):
    """The titles that a reader sees by opening every section."""
    shown = week.shown(dict.fromkeys(range(len(week.sections)), 10**6))
    return sorted(paper.title for paper in workspace_of(library).anywhere(chain(*shown)))


def titles(papers):
    return sorted(paper.title for paper in papers)


def on(subject, papers):
    return {paper.title for paper in papers if paper.id.startswith(subject)}
