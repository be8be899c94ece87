"""The picks that a reader is going through. They are stored, so that they stay as they were."""

import time
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from recommender.errors import ShortlistError
from recommender.library import staleness
from recommender.library.staleness import SAVES, THUMBS
from recommender.library.workspace import Workspace
from recommender.planning import picks as picking
from recommender.ranking.config import Method
from recommender.ranking.result import Result
from recommender.storage import marks
from recommender.storage.database import StorageError


class Proposed(BaseModel, frozen=True):
    key: str
    subject: str  # its key
    subject_name: str
    is_long_shot: bool
    twins: list[str]


class Proposal(BaseModel, frozen=True):
    basis: str  # a fingerprint of all that it was made from
    method: Method
    by_meaning: bool
    picks: list[Proposed]
    swapped: dict[str, Proposed] = {}  # by the pick that replaced it

    @property
    def keys(self) -> set[str]:
        """List the ids of every paper that it has shown."""
        return {pick.key for pick in (*self.picks, *self.swapped.values())}


def current(
    workspace: Workspace, count: int, long_shots: int, method: Method
) -> tuple[Proposal, Result]:
    """Return the stored proposal until it is stale, or else a new one. Thumbs on it leave it be."""
    result = workspace.rank(workspace.request(), method)
    by_meaning = result.embeddings is not None

    def basis(shown: set[str]) -> str:
        rated = [sorted(set(workspace.marks.rated(value)) - shown) for value in (1, -1)]
        asked = count, long_shots, method, rated, workspace.papers.fingerprint
        return staleness.of_profile(workspace, asked, ignoring=THUMBS | SAVES | {"follows"})

    if (stored := _load(workspace)) and stored.picks and stored.basis == basis(stored.keys):
        marked = {*workspace.marks.ratings, *workspace.marks.saved, *workspace.marks.swapped}
        is_outdated = by_meaning and not stored.by_meaning and marked.isdisjoint(stored.keys)
        if not is_outdated and (earlier := _result(workspace, stored)):
            return stored, earlier
    picks = picking.pick(result, count, long_shots, _passed(workspace, result))
    proposal = Proposal(
        basis=basis(set()), method=method, by_meaning=by_meaning, picks=_proposed(result, picks)
    )
    if proposal != stored:
        with suppress(StorageError):  # a full disk need not keep anyone from looking
            _store(workspace, proposal)
    return proposal, result


def discard(workspace: Workspace) -> None:
    workspace.prefer("proposal", None)


def swap(workspace: Workspace, key: str) -> None:
    """Put the next best paper in a pick's place. It and its near-twins are not picked again."""
    with workspace.changing() as db:
        proposal, leaving = _load(workspace), [key]
        keys = [pick.key for pick in proposal.picks] if proposal else []
        if proposal and key in keys and (result := _result(workspace, proposal)):
            old, rows_of = proposal.picks[keys.index(key)], result.papers.rows_of
            leaving += old.twins
            passed = _passed(workspace, result) | set(rows_of(leaving))
            if not (spare := picking.spare(result, set(rows_of(keys)), old.subject, passed)):
                raise ShortlistError("No other paper matches well enough to take its place.")
            (new,) = _proposed(result, [spare])
            proposal.picks[keys.index(key)], proposal.swapped[new.key] = new, old
            _store(workspace, proposal)
        for name in leaving:
            marks.put(db, "swaps", workspace.place(db, name), changed_at=time.time())


def swap_back(workspace: Workspace, key: str) -> None:
    with workspace.changing() as db:
        returning = [key]
        if proposal := _load(workspace):
            for position, pick in enumerate(proposal.picks):
                if (old := proposal.swapped.get(pick.key)) and old.key == key:
                    proposal.picks[position] = proposal.swapped.pop(pick.key)
                    returning += old.twins
            _store(workspace, proposal)
        for name in returning:
            marks.remove(db, "swaps", workspace.place(db, name))


def swapped_out(workspace: Workspace) -> list[str]:
    return [key for key in workspace.marks.swapped if workspace.papers.has(key)]


def forget_swaps(workspace: Workspace) -> None:
    with workspace.changing() as db:
        for key in swapped_out(workspace):
            marks.remove(db, "swaps", workspace.place(db, key))
        discard(workspace)


def _result(workspace: Workspace, proposal: Proposal) -> Result | None:
    """Repeat the ranking behind a proposal, unless one of its papers is gone or retracted."""
    request = workspace.request(ignoring=proposal.keys)
    result = workspace.rank(request, proposal.method, by_meaning=proposal.by_meaning)
    if not all(map(result.papers.has, proposal.keys)):
        return None
    rows = result.papers.rows_of(pick.key for pick in proposal.picks)
    return None if result.retracted[rows].any() else result


def _passed(workspace: Workspace, result: Result) -> set[int]:
    return set(result.papers.rows_of(workspace.marks.passed_over))


def _proposed(result: Result, picks: list[picking.Pick]) -> list[Proposed]:
    return [
        Proposed(
            key=result.papers[pick.row].id,
            subject=pick.subject.key,
            subject_name=pick.subject.name,
            is_long_shot=pick.is_long_shot,
            twins=[twin.id for twin in result.papers.at(pick.twins)],
        )
        for pick in picks
    ]


def _load(workspace: Workspace) -> Proposal | None:
    try:
        return Proposal.model_validate(workspace.preferences.get("proposal"))
    except ValidationError:  # there is none, or it is of another ranker's making
        return None


def _store(workspace: Workspace, proposal: Proposal) -> None:
    workspace.prefer("proposal", proposal.model_dump())


def unsaved_likes(workspace: Workspace) -> list[str]:
    """List this collection's papers that have a thumb up but are not on the reading list."""
    liked = (key for key, value in workspace.marks.ratings.items() if value == 1)
    return [key for key in workspace.papers.unretracted(liked) if not workspace.marks.is_saved(key)]
