"""Bring the index up to date with a collection, at the cost of what has changed."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from recommender.background import Progress
from recommender.papers import Paper, names
from recommender.papers.kinds import kinds_of
from recommender.papers.lists import by_institution
from recommender.planning.schedule import has_times
from recommender.processes import map_in_helpers
from recommender.storage import changes, collections, papers
from recommender.storage.changes import Member
from recommender.storage.database import Connection, Database
from recommender.storage.index import MEMBER, SEGMENT, Index, Labels, Members


def catch_up(database: Database, index: Index, collection: int, progress: Progress) -> Members:
    """Index what has changed in a collection, and list all of its papers in order."""
    with database.reading() as db:
        return _catch_up(database, db, index, collection, progress)


def _catch_up(
    database: Database, db: Connection, index: Index, collection: int, progress: Progress
) -> Members:
    seen, members = index.members(collection)
    if seen == (now := changes.latest(db)):
        return members
    if now.number - seen.number < len(members) and changes.is_in_history(db, seen):
        since, total = seen, now.number - seen.number
        parts = [members[~np.isin(members["record"], changes.records_touched(db, seen))]]
    else:
        since, total = None, collections.size(db, collection)
        parts = [members[:0]]
    add = partial(_indexed, database, index, collection)
    batches = changes.members(db, collection, since, SEGMENT)
    is_shared = total > 3 * SEGMENT and index.database.is_on_disk
    progress("Indexing the papers", 0)
    for number, part in enumerate(
        map_in_helpers(add, batches) if is_shared else map(add, batches), 1
    ):
        progress("Indexing the papers", min(1, number * SEGMENT / total))
        parts.append(part)
    members = np.concatenate(parts)
    if (np.diff(members["record"]) < 0).any():
        members = members[np.argsort(members["record"], kind="stable")]
    index.set_members(collection, now, members)
    return members


def combined(of_collections: Sequence[Members]) -> Members:
    """Combine the papers of several collections. A text in several is taken from the last."""
    members = np.concatenate([np.zeros(0, MEMBER), *reversed(of_collections)])
    _, first, text = np.unique(members["digest"], return_index=True, return_inverse=True)
    collection = members["collection"]
    members = np.compress(collection == collection[first][text], members)
    return members[np.argsort(members["record"])]


def _indexed(database: Database, index: Index, collection: int, batch: list[Member]) -> Members:
    with database.reading() as db:
        versions = papers.versions(db, (member.key for member in batch))
    # A paper that has just been removed or merged is among the next changes.
    batch = [m for m in batch if any(v.collection == collection for v in versions.get(m.key, ()))]
    if not (found := [papers.as_in(collection, versions[member.key]) for member in batch]):
        return np.zeros(0, MEMBER)
    members = np.zeros(len(batch), MEMBER)
    _, members["record"], members["arrived_at"] = zip(*batch, strict=True)
    members["digest"], members["text"], members["length"] = zip(*index.add(found), strict=True)
    members["collection"] = collection
    members["day"] = [_day(paper.date) for paper in found]
    members["labels"] = index.numbers([_encoded(_labels(paper)) for paper in found])
    records = [(member.record, paper) for member, paper in zip(batch, found, strict=True)]
    authors = names.by_surname((record, paper.authors) for record, paper in records)
    index.add_batch(collection, len(batch), authors, by_institution(records))
    return members


_encoded = lru_cache(maxsize=1000)(json.dumps)


def _day(text: str) -> np.datetime64:
    try:
        return np.datetime64(text, "D")
    except ValueError:  # a backup may hold any text
        return np.datetime64("NaT", "D")


def _labels(p: Paper) -> Labels:
    kinds = (*kinds_of(p), "poster") if p.presentation == "poster" else tuple(kinds_of(p))
    carries = bool(p.authors), bool(p.institutions), has_times([p]), not p.abstract, p.retracted
    return Labels(p.topic, kinds, tuple(p.sessions), *carries)
