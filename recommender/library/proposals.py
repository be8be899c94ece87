"""The picks that a reader is going through. They are stored, so that they stay as they were."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from recommender import picking
from recommender.errors import ShortlistError
from recommender.library.desk import Desk
from recommender.papers.identity import digest
from recommender.ranking.interests import Method
from recommender.ranking.outcome import Outcome
from recommender.ranking.ranker import Ranker
from recommender.ranking.reasons import Reasons
from recommender.storage import marks
from recommender.storage.database import StorageError


@dataclass(frozen=True)
class Proposed:
    key: str
    facet: int
    interest: str
    is_long_shot: bool
    twins: list[str]


@dataclass(frozen=True)
class Proposal:
    basis: str  # a digest of all that it was made from
    method: Method
    by_meaning: bool
    picks: list[Proposed]
    swapped: dict[str, Proposed] = field(default_factory=dict)  # by the pick that replaced it

    @property
    def keys(self) -> set[str]:
        """Of every paper that it has shown."""
        return {pick.key for pick in (*self.picks, *self.swapped.values())}


def current(
    desk: Desk, ranker: Ranker, count: int, long_shots: int, method: Method
) -> tuple[Proposal, Outcome]:
    """The stored proposal while its basis holds, or else a new one. Thumbs on it leave it be."""
    by_meaning = ranker.meaning_for(method) is not None

    def basis(shown: set[str]) -> str:
        rated = [sorted(set(desk.marks.rated(value)) - shown) for value in (1, -1)]
        asked = (count, long_shots, method, desk.profile.interests, desk.marks.muted, rated)
        return digest(repr((asked, desk.shelf.fingerprint, desk.library.uses_meaning())))

    if (stored := _load(desk)) and stored.picks and stored.basis == basis(stored.keys):
        marked = {*desk.marks.ratings, *desk.marks.saved, *desk.marks.swapped}
        is_outdated = by_meaning and not stored.by_meaning and marked.isdisjoint(stored.keys)
        if not is_outdated and stored.keys <= desk.shelf.row_of.keys():
            return stored, _outcome(desk, stored)
    outcome = desk.rank(ranker, method)
    picks = picking.pick(outcome, count, long_shots, desk.passed_rows())
    proposal = Proposal(basis(set()), method, by_meaning, _proposed(outcome, picks))
    if proposal != stored:
        with suppress(StorageError):  # a full disk need not keep anyone from looking
            _store(desk, proposal)
    return proposal, outcome


def discard(desk: Desk) -> None:
    desk.prefer("proposal", None)


def swap(desk: Desk, key: str) -> None:
    """Put the next best paper in a pick's place. It and its near-twins are not picked again."""
    with desk.changing() as db:
        proposal, leaving = _load(desk), [key]
        keys = [pick.key for pick in proposal.picks] if proposal else []
        row_of = desk.shelf.row_of
        if proposal and key in keys and all(k in row_of for k in keys):
            outcome, position = _outcome(desk, proposal), keys.index(key)
            picks = [
                picking.Pick(
                    row_of[p.key], p.facet, twins=[row_of[k] for k in p.twins if k in row_of]
                )
                for p in proposal.picks
            ]
            if not (spare := picking.spare(outcome, picks, picks[position], desk.passed_rows())):
                raise ShortlistError("No other paper matches well enough to take its place.")
            old, (new,) = proposal.picks[position], _proposed(outcome, [spare])
            proposal.picks[position], proposal.swapped[new.key] = new, old
            leaving += old.twins
            _store(desk, proposal)
        for name in leaving:
            marks.put(db, "swaps", desk.place(db, name), changed_at=time.time())


def swap_back(desk: Desk, key: str) -> None:
    with desk.changing() as db:
        returning = [key]
        if proposal := _load(desk):
            for position, pick in enumerate(proposal.picks):
                if (old := proposal.swapped.get(pick.key)) and old.key == key:
                    proposal.picks[position] = proposal.swapped.pop(pick.key)
                    returning += old.twins
            _store(desk, proposal)
        for name in returning:
            marks.remove(db, "swaps", desk.place(db, name))


def swapped_out(desk: Desk) -> list[str]:
    return [key for key in desk.marks.swapped if key in desk.shelf.row_of]


def forget_swaps(desk: Desk) -> None:
    with desk.changing() as db:
        for key in swapped_out(desk):
            marks.remove(db, "swaps", desk.place(db, key))
        discard(desk)


def _outcome(desk: Desk, proposal: Proposal) -> Outcome:
    ranker = desk.ranker()[0] if proposal.by_meaning else desk.shelf.by_keywords
    return desk.rank(ranker, proposal.method, ignoring=proposal.keys)


def _proposed(outcome: Outcome, picks: list[picking.Pick]) -> list[Proposed]:
    names, papers = Reasons(outcome).facet_names, outcome.papers
    return [
        Proposed(
            papers[p.row].id,
            p.facet,
            names[p.facet],
            p.is_long_shot,
            [papers[r].id for r in p.twins],
        )
        for p in picks
    ]


def _load(desk: Desk) -> Proposal | None:
    values: dict[str, Any] | None = desk.preferences.get("proposal")
    if not values:
        return None
    return replace(
        Proposal(**values),
        picks=[Proposed(**pick) for pick in values["picks"]],
        swapped={key: Proposed(**pick) for key, pick in values["swapped"].items()},
    )


def _store(desk: Desk, proposal: Proposal) -> None:
    desk.prefer("proposal", asdict(proposal))
