"""Compare a collection with another, or its last months with those before."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Ints, Mask
from recommender.background import silently
from recommender.errors import ShortlistError
from recommender.library.topics import mappable
from recommender.library.workspace import Workspace
from recommender.storage.collections import Collection
from recommender.topics.subtopics import Subtopic
from recommender.topics.trends import Trend, trends

_RECENT = np.timedelta64(91, "D")
_SHORTEST_SPAN = np.timedelta64(7, "D")  # of the middle half of the papers


@dataclass(frozen=True, eq=False)
class Comparison:
    workspace: Workspace  # on the papers of both sides, whose topics are found together
    now: Mask
    before: Mask
    names: tuple[str, str]

    def of(self, topics: Sequence[Subtopic], within: Ints | None = None) -> list[Trend]:
        """Compare the topics' shares of all papers, or of those `within` a subject."""
        among = np.isin(np.arange(len(self.now)), within) if within is not None else True
        return trends(topics, self.now & among, self.before & among)


def against(workspace: Workspace, other: Collection) -> Comparison:
    library, own = workspace.library, workspace.collection
    if other.id == own.id:
        raise ShortlistError(f"“{own.name}” is the collection at hand; compare it with another.")
    both = mappable(Workspace(library, workspace.profile, own, joined=other))
    # A paper that is in both counts for both.
    texts = (library.opener.members(each.id, silently)["digest"] for each in (own, other))
    now, before = (np.isin(both.papers.digests, digests) for digests in texts)
    return Comparison(both, now, before, (own.name, other.name))


def recent(workspace: Workspace) -> Comparison | None:
    """Set the last three months, or else the later half, against the earlier papers.

    None if the papers have no days of publication, or nearly the same.
    """
    workspace = mappable(workspace)
    days = workspace.papers.members["day"]
    known = np.sort(days[~np.isnat(days)])
    if 2 * len(known) <= len(days):
        return None
    # Not the very last: journals date some papers months ahead.
    early, middle, late, last = known[(np.array([0.25, 0.5, 0.75, 0.98]) * len(known)).astype(int)]
    if late - early < _SHORTEST_SPAN:
        return None
    first = max(middle, last - _RECENT, known[0] + 1)
    return Comparison(workspace, days >= first, days < first, (f"Since {first}", "Before"))
