"""How far a reader has come. Clearing the inbox or writing a digest closes an edition.

The inbox has one place, whatever the interests are. A digest with its own text has another.
"""

import time
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from recommender.errors import ShortlistError
from recommender.library.workspace import Workspace
from recommender.papers.identity import digest
from recommender.storage import editions
from recommender.storage.editions import Edition, Span, Spans


def past(workspace: Workspace, interest: str = "") -> list[Edition]:
    """List the inbox's editions, or those of a digest with its own text, the latest first."""
    if interest:
        return [edition for edition in _all(workspace) if edition.place == digest(interest)]
    return [edition for edition in _all(workspace) if edition.is_of_inbox]


def cleared_until(workspace: Workspace, interest: str = "") -> dict[str, float]:
    """Give, for each collection, the time after which a paper's arrival is new.

    A text that is new to a collection starts where the digest with the most similar text did,
    so that nothing is lost by changing it.
    """
    found: dict[str, float] = {}
    for edition in past(workspace, interest):
        found = {name: span.until for name, span in edition.spans.items()} | found
    others = _all(workspace) if interest else []
    for edition in sorted(others, key=lambda e: -fuzz.ratio(e.interest, interest)):
        found = {name: span.after for name, span in edition.spans.items()} | found
    return found


def listed_in(workspace: Workspace, some: Sequence[Edition]) -> dict[str, str]:
    """Map the papers that these editions listed to their headings."""
    with workspace.library.database.reading() as db:
        listed = editions.listed(db, workspace.profile.id)
    return {key: heading for e in some for key, heading in listed.get(e.id, {}).items()}


def listed_before(workspace: Workspace, interest: str = "") -> set[str]:
    """Find the papers not to list again. Those of a digest with its own text stay in the inbox."""
    return set(listed_in(workspace, _all(workspace) if interest else past(workspace)))


def close(
    workspace: Workspace, place: str, spans: Spans, headings: Mapping[str, str], interest: str = ""
) -> None:
    """Clear these arrivals, of which these papers were listed."""
    with workspace.changing() as db:
        # Another tab or a digest may have come further meanwhile.
        cleared = cleared_until(workspace, interest)
        left = {name: Span(at, at) for name, at in cleared.items()}
        for name, span in spans.items():
            after = cleared.get(name, 0)
            left[name] = Span(after, max(after, span.until))
        edition = Edition(digest(interest) if interest else place, interest, time.time(), left)
        if edition.collections:
            places = {workspace.place(db, key): heading for key, heading in headings.items()}
            editions.add(db, workspace.profile.id, edition, places)


def reopen(workspace: Workspace, interest: str = "", expected: Edition | None = None) -> None:
    """Undo the latest clearing; with `expected`, only if it is still that edition."""
    with workspace.changing() as db:
        if not (closed := past(workspace, interest)):
            raise ShortlistError("Nothing has been cleared, so there is nothing to undo.")
        if expected and expected.id != closed[0].id:
            raise ShortlistError("Nothing was put back, because that is no longer the latest week.")
        editions.delete(db, closed[0].id)


def _all(workspace: Workspace) -> list[Edition]:
    with workspace.library.database.reading() as db:
        return editions.all_editions(db, workspace.profile.id)
