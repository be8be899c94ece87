"""A week's arrivals by subject. Each is either listed or in a section that the reader can open."""

import time
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Self

import numpy as np

from recommender.background import Progress, silently
from recommender.embedding.embedder import Waiting
from recommender.formats.records import Entry
from recommender.library import arrivals, editions, refresher, steering
from recommender.library.arrivals import Arrivals
from recommender.library.library import Library
from recommender.library.relevance import entries_of
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.duplicates.later_versions import Earlier
from recommender.papers.labels import counted, shorten
from recommender.ranking.cutoff import nearest, worth_a_look
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Result
from recommender.storage.collections import Collection
from recommender.storage.editions import Edition, Span, Spans

FOLLOWED, MORE_FOLLOWED = "By authors you follow", "More by authors you follow"
SEEN, REST = "Seen before", "Everything else"
PER_SUBJECT = 40  # papers, for each week away
_PER_AUTHOR = 10  # before the subjects; a common name may have hundreds at one conference
_WEEK, _MOST_WEEKS = 7 * 24 * 3600, 8


@dataclass(frozen=True)
class Section:
    heading: str
    papers: list[str]  # their ids, best first
    worth: int = 0  # how many of them are worth a look
    listed: int = 0  # how many are shown unasked
    subject: str = ""  # its key, if it is a subject's

    @property
    def is_by_authors(self) -> bool:
        return self.heading in (FOLLOWED, MORE_FOLLOWED)


@dataclass(frozen=True, eq=False)
class Inbox:
    spans: Spans
    collections: Sequence[Collection] = ()  # that it covers, unless it is a past week
    arrived: dict[str, int] = field(default_factory=dict)  # by the collections' names
    sections: list[Section] = field(default_factory=list)
    result: Result | None = None
    earlier: Earlier = field(default_factory=Earlier)

    @property
    def worth(self) -> int:
        return sum(section.worth for section in self.sections)

    @property
    def total(self) -> int:
        return sum(self.arrived.values())

    @property
    def headings(self) -> dict[str, str]:
        """Each listed paper's heading."""
        return {key: s.heading for s in self.sections for key in s.papers[: s.listed]}

    @property
    def headline(self) -> str:
        seen = sum(len(section.papers) for section in self.sections if section.heading == SEEN)
        text = f"{counted(self.total, 'paper')} arrived"
        text += f". You have seen {seen:,} of them" if seen else ""
        if self.worth or not seen:
            count = f"{self.worth:,}{' more' if seen else ''}" if self.worth else "none"
            text += f", and {count} {'are' if self.worth > 1 else 'is'} worth a look"
        if (listed := len(self.headings)) < self.worth:
            text += f". These are the best {listed:,}" if listed > 1 else ". This is the best"
        return f"{text}."

    def remark_on(self, paper: Paper) -> str:
        """Name the paper that the reader has seen, if this may be another version of it."""
        other = self.earlier.version_of(paper)
        return f"may be a version of “{shorten(without_math(other.title), 60)}”" if other else ""

    def shown(self, extended: Mapping[int, int]) -> list[list[str]]:
        """List each section's papers, where some are extended to a length. No paper comes twice."""
        taken: set[str] = set()
        shown = []
        for number, section in enumerate(self.sections):
            shown.append(_without(section.papers, taken)[: extended.get(number, section.listed)])
            taken.update(shown[-1])
        return shown

    def limited_to(self, count: int) -> Self:
        """List so many papers on the subjects, which take turns, besides followed authors'."""
        taken = set(_in_turns([s.papers[: s.worth] for s in self.sections if s.subject])[:count])
        sections = [
            replace(s, listed=len(taken.intersection(s.papers))) if s.subject else s
            for s in self.sections
        ]
        return replace(self, sections=sections)

    def with_mutes(self, muted: Sequence[str]) -> Self:
        """Keep the same papers, with reasons that follow these mutes."""
        if not (old := self.result) or old.request.muted == muted:
            return self
        request = replace(old.request, muted=muted)
        result = Ranker(old.corpus).rank(request, old.config, old.embeddings)
        return replace(self, result=result.unshared)


def gather(
    workspace: Workspace,
    progress: Progress = silently,
    *,
    interest: str = "",
    only: Collection | None = None,
    by_meaning: bool = True,
    waits_for_meaning: bool = True,
) -> Inbox:
    """Gather what has not been cleared: in the inbox, or for a digest with its own `interest`."""
    library = workspace.library
    collections = [only] if only else arrivals.covered(library)
    cleared = editions.cleared_until(workspace, interest)
    spans = arrivals.since(library, cleared, collections, progress)
    if not (new := arrivals.within(library, spans, progress)):
        return Inbox(spans, collections)
    seen = _marked(workspace) | editions.listed_before(workspace, interest)
    earlier = Earlier(workspace.anywhere(seen))
    # How far a paper stands out in meaning can be told only once all are embedded.
    waiting = Waiting(progress, for_all=True) if waits_for_meaning else None
    result = _rank(workspace, new, seen, interest, by_meaning, waiting)
    if not waiting and result.embeddings and not result.embeddings.is_complete:
        result = _rank(workspace, new, seen, interest, False, None)

    by_author = _by_followed_authors(workspace, new, seen, earlier)
    leading = _in_turns([papers[:_PER_AUTHOR] for papers in by_author])
    further = _without(_in_turns(by_author), leading)
    room = round(PER_SUBJECT * _weeks_away(workspace, new, interest))
    sections = [
        *_listing_all(FOLLOWED, leading),
        *_subjects(result, {*leading, *further}, earlier, room),
        *_listing_all(MORE_FOLLOWED, further),
    ]
    inbox = Inbox(spans, collections, new.counts, sections, result, earlier)
    return _with_the_others(inbox, new, seen)


def past_week(workspace: Workspace, edition: Edition, progress: Progress = silently) -> Inbox:
    """Gather what an edition listed, and its other arrivals as today's interests rank them."""
    by_heading: dict[str, list[str]] = {}
    for key, heading in editions.listed_in(workspace, [edition]).items():
        by_heading.setdefault(heading, []).append(key)
    sections = [own for item in by_heading.items() for own in _listing_all(*item)]
    if not (new := arrivals.within(workspace.library, edition.spans, progress)):
        return Inbox(edition.spans, sections=sections)
    result = _rank(workspace, new, set(), "", True, Waiting(progress))
    week = Inbox(edition.spans, (), new.counts, sections, result)
    return _with_the_others(week, new, _marked(workspace))


def entries(workspace: Workspace, inbox: Inbox, section: Section) -> list[Entry]:
    """List the papers that a section shows unasked, each with its reason."""
    keys, follows = section.papers[: section.listed], workspace.marks.follows
    if inbox.result and section.subject:
        found = entries_of(inbox.result, inbox.result.papers.rows_of(keys))
        found = [replace(entry, subject=section.heading) for entry in found]
    else:
        found = [
            Entry(paper, why=f"By {', '.join(steering.marks_on(paper, follows))}")
            for paper in workspace.anywhere(keys)
        ]
    reasons = ("; ".join(filter(None, [e.why, inbox.remark_on(e.paper)])) for e in found)
    return [replace(entry, why=why) for entry, why in zip(found, reasons, strict=True)]


def troubles(library: Library, week: Inbox) -> list[str]:
    """Say why papers may be missing from the inbox, or from a past week."""
    found, is_open = [], bool(week.collections)
    for collection in week.collections or library.collections.all():
        span = week.spans.get(collection.name, Span(0, 0))
        for source in (sources := library.imports.sources_of(collection.id)):
            name = f"{collection.name} ({source.name})" if sources[1:] else collection.name
            causes = [refresher.trouble(source)] if is_open else []
            causes += [refresher.loss(source, span, is_open=is_open)]
            found += [f"{name}: {cause}" for cause in causes if cause]
    return found


def why_empty(library: Library, inbox: Inbox) -> str:
    """Say why nothing has arrived, where no source is in trouble."""
    sources = [source for c in inbox.collections for source in library.imports.sources_of(c.id)]
    return "" if troubles(library, inbox) else refresher.why_quiet(sources)


def _marked(workspace: Workspace) -> set[str]:
    marks = workspace.marks
    return {*marks.ratings, *marks.imported_likes, *marks.saved, *marks.swapped}


def _rank(
    workspace: Workspace,
    new: Arrivals,
    seen: Set[str],
    interest: str,
    by_meaning: bool,
    waiting: Waiting | None,
) -> Result:
    is_unseen = new.is_new.copy()
    is_unseen[new.is_new] = [key not in seen for key in new.keys]
    among_new = workspace.afresh()
    among_new.opened = new.opened
    request = among_new.request(interest or None, filtered_out={"not new": ~is_unseen})
    by_meaning &= bool(interest or workspace.is_guided)
    result = among_new.rank(request, by_meaning=by_meaning, waiting=waiting)
    return result.unshared


def _weeks_away(workspace: Workspace, new: Arrivals, interest: str) -> float:
    """Count from the last clearing of any of these collections, or from their first papers."""
    closed = editions.past(workspace, interest)
    times = (edition.closed_at for edition in closed if edition.collections & new.counts.keys())
    left_at = next(times, new.opened.papers.arrivals[new.is_new].min())
    return float(np.clip((time.time() - left_at) / _WEEK, 1, _MOST_WEEKS))


def _by_followed_authors(
    workspace: Workspace, new: Arrivals, seen: Set[str], earlier: Earlier
) -> list[list[str]]:
    """List each followed author's new papers."""
    papers, found = new.opened.papers, []
    for name in workspace.marks.follows:
        own = papers.at(row for row in papers.possibly_by(name) if new.is_new[row])
        unseen = (paper for paper in own if paper.id not in seen and not paper.retracted)
        found.append([paper.id for paper in unseen if earlier.admit(paper)])
    return found


def _subjects(result: Result, taken: Set[str], earlier: Earlier, room: int) -> list[Section]:
    """Make each subject's section: what is worth a look, and then the next best."""
    worthy, sections = worth_a_look(result), []
    chosen = set(chain(*worthy.values()))
    for subject, rows in nearest(result).items():
        papers = (paper for paper in result.papers.at(worthy[subject]) if paper.id not in taken)
        best = [paper.id for paper in papers if earlier.admit(paper)]
        next_best = result.papers.keys([row for row in rows if row not in chosen])
        own = best + _without(next_best, taken)
        sections.append(Section(subject.name, own, len(best), min(len(best), room), subject.key))
    without_papers = (f for f in result.query.subjects if not result.subject_with(f.key))
    return sections + [Section(facet.name, [], subject=facet.key) for facet in without_papers]


def _with_the_others(inbox: Inbox, new: Arrivals, seen: Set[str]) -> Inbox:
    """Add the sections that hold every arrival which is not listed, best first."""
    assert inbox.result
    ranked = inbox.result.papers.keys(np.argsort(-inbox.result.totals, kind="stable"))
    places = {key: place for place, key in enumerate(ranked)}  # of very many, only the best
    others = _without(new.keys, inbox.headings)
    others.sort(key=lambda key: places.get(key, len(places)))
    closed = [
        Section(SEEN, [key for key in others if key in seen]),
        Section(REST, _without(others, seen)),
    ]
    return replace(inbox, sections=[*inbox.sections, *(own for own in closed if own.papers)])


def _listing_all(heading: str, papers: list[str]) -> list[Section]:
    return [Section(heading, papers, len(papers), len(papers))] if papers else []


def _in_turns(lists: Sequence[list[str]]) -> list[str]:
    return list(dict.fromkeys(filter(None, chain(*zip_longest(*lists)))))


def _without(keys: Iterable[str], unwanted: Iterable[str]) -> list[str]:
    left_out = set(unwanted)
    return [key for key in keys if key not in left_out]
