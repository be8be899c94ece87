"""The best of what is new in every collection, by subject, and nothing twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from recommender.arrays import Mask
from recommender.embedding.embedder import Waiting
from recommender.index.stored_papers import StoredPapers
from recommender.index.updating import combined
from recommender.library import editions, refresher
from recommender.library.library import Library
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.papers.duplicates.later_versions import Earlier
from recommender.papers.labels import counted
from recommender.ranking.cutoff import worth_a_look
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Result
from recommender.storage.collections import Collection, Import

FOLLOWED = "By authors you follow"
PER_SUBJECT = 10
_EARLIER = 5000  # papers, beside which a week's best can be told from the best of a poor week


class Listed(NamedTuple):
    paper: Paper
    row: int | None = None  # in the result; None for a paper that only its author speaks for


@dataclass(frozen=True)
class Section:
    heading: str
    papers: list[Listed]  # best first

    @property
    def rows(self) -> list[int]:
        return [row for _, row in self.papers if row is not None]


@dataclass(frozen=True, eq=False)
class Inbox:
    interests: str
    collections: list[Collection]
    until: dict[int, float]  # each collection's latest arrival
    arrived: dict[str, int] = field(default_factory=dict)  # by the collections' names
    total: int = 0  # a paper may arrive in several
    result: Result | None = None
    sections: list[Section] = field(default_factory=list)  # all that is worth a look

    @property
    def worth(self) -> int:
        return sum(len(section.papers) for section in self.sections)

    def best(self, per_subject: int = PER_SUBJECT, in_all: int | None = None) -> list[Section]:
        """Choose the papers to list.

        With `in_all`, the subjects take turns. Followed authors' papers are never left out.
        """
        ranked = [section for section in self.sections if section.heading != FOLLOWED]
        turns = sorted((n, i) for i, s in enumerate(ranked) for n in range(len(s.papers)))
        taken = turns[:in_all] if in_all else [turn for turn in turns if turn[0] < per_subject]
        cut = [
            Section(section.heading, section.papers[: sum(i == own for _, i in taken)])
            for own, section in enumerate(ranked)
        ]
        followed = [section for section in self.sections if section.heading == FOLLOWED]
        return followed + [section for section in cut if section.papers]

    def headline(self, listed: Sequence[Section]) -> str:
        count = sum(len(section.papers) for section in listed)
        worth = {0: "none is", 1: "1 is"}.get(self.worth, f"{self.worth:,} are")
        best = f". These are the best {count:,}" if count < self.worth else ""
        return f"{counted(self.total, 'paper')} arrived, and {worth} worth a look{best}."


def headings(sections: Sequence[Section]) -> dict[str, str]:
    """Map each listed paper's id to its section's heading."""
    return {listed.paper.id: section.heading for section in sections for listed in section.papers}


def covered(library: Library) -> list[Collection]:
    """List the collections to cover: all, so that no page changes a scheduled digest."""
    every = library.collections.all()
    return [collection for collection in every if not collection.is_sample] or every


def gather(
    workspace: Workspace,
    waiting: Waiting,
    *,
    interests: str | None = None,
    only: Collection | None = None,
    by_meaning: bool = True,
) -> Inbox:
    """Gather the inbox.

    It ranks only the new papers and a few earlier ones, so years of them cost little.
    """
    library = workspace.library
    text = workspace.profile.interests if interests is None else interests
    collections = [only] if only else covered(library)
    new, earlier, until = [], [], {}
    for collection in collections:
        members = library.opener.members(collection.id, waiting.progress)
        is_new = members["arrived_at"] > editions.start(workspace, collection, text)
        new.append(members[is_new])
        earlier.append(members[~is_new][-_EARLIER:])
        until[collection.id] = float(members["arrived_at"].max(initial=0))
    arrived = {c.name: len(own) for c, own in zip(collections, new, strict=True) if len(own)}
    if not arrived:
        return Inbox(text, collections, until)

    before = combined(earlier)
    before = before[np.argsort(before["arrived_at"], kind="stable")[-_EARLIER:]]
    opened = library.opener.open_some(combined([before, *new]), "inbox")
    is_new = np.isin(opened.papers.members["record"], np.concatenate(new)["record"])
    keys = np.array(opened.papers.keys(np.flatnonzero(is_new)), object)
    seen = _seen(workspace)
    is_unseen = is_new.copy()
    is_unseen[is_new] = [key not in seen for key in keys]

    among_new = Workspace(library, workspace.profile, workspace.collection)
    among_new.opened = opened
    request = among_new.request(text, filtered_out={"seen before": ~is_unseen})
    result = among_new.rank(request, by_meaning=by_meaning, waiting=waiting)
    sections = _sections(workspace, opened.papers, is_unseen, result)
    sections = _without_repeats(sections, workspace.anywhere(seen))
    return Inbox(text, collections, until, arrived, len(set(keys)), result, sections)


def with_mutes(inbox: Inbox, muted: Sequence[str]) -> Inbox:
    """Keep the same papers, with reasons that follow these mutes."""
    if not (old := inbox.result) or old.request.muted == muted:
        return inbox
    request = replace(old.request, muted=muted)
    return replace(inbox, result=Ranker(old.corpus).rank(request, old.config, old.embeddings))


def _seen(workspace: Workspace) -> set[str]:
    marks = workspace.marks
    shown = (key for edition in editions.past(workspace) for key in edition.headings)
    return {*marks.ratings, *marks.imported_likes, *marks.saved, *marks.swapped, *shown}


def _sections(
    workspace: Workspace, papers: StoredPapers, is_unseen: Mask, result: Result
) -> list[Section]:
    theirs = {row for name in workspace.marks.follows for row in papers.possibly_by(name)}
    followed = papers.at(
        row for row in sorted(theirs) if is_unseen[row] and not papers.retracted[row]
    )
    sections = [Section(FOLLOWED, [Listed(paper) for paper in followed])]
    for subject, rows in worth_a_look(result).items():
        sections.append(Section(subject.name, list(map(Listed, result.papers.at(rows), rows))))
    return sections


def _without_repeats(sections: list[Section], seen: list[Paper]) -> list[Section]:
    earlier, distinct = Earlier(seen), []
    for section in sections:
        if papers := [listed for listed in section.papers if earlier.admit(listed.paper)]:
            distinct.append(Section(section.heading, papers))
    return distinct


def troubles(library: Library, inbox: Inbox) -> list[str]:
    """Say why papers may be missing from the inbox."""
    return library.refresher.troubles(_sources(library, inbox))


def why_empty(library: Library, inbox: Inbox) -> str:
    """Say why nothing has arrived, where no source is in trouble."""
    return "" if troubles(library, inbox) else refresher.why_quiet(_sources(library, inbox))


def _sources(library: Library, inbox: Inbox) -> list[Import]:
    return [s for s in refresher.followed(library.imports.all()) if s.collection in inbox.until]
