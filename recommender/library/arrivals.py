"""The papers that arrived in some spans of time, opened for ranking beside a few earlier ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Mask
from recommender.background import Progress
from recommender.index.opener import Opened
from recommender.library.library import Library
from recommender.storage import changes, collections
from recommender.storage.collections import Collection
from recommender.storage.editions import Span, Spans
from recommender.storage.index import MEMBER, Members

EARLIER = 2000  # papers, beside which a week's best can be told from the best of a poor week


@dataclass(frozen=True, eq=False)
class Arrivals:
    opened: Opened
    is_new: Mask  # of its rows
    keys: list[str]  # of the new rows
    counts: dict[str, int]  # by the name of the collection that had each first


def covered(library: Library) -> list[Collection]:
    """List the collections to cover: all, so that no page changes a scheduled digest."""
    every = library.collections.all()
    return [collection for collection in every if not collection.is_sample] or every


def since(
    library: Library, cleared: Mapping[str, float], some: Sequence[Collection], progress: Progress
) -> Spans:
    """Span all that has arrived in some collections since each was cleared, and in no others."""
    spans = {name: Span(at, at) for name, at in cleared.items()}
    for collection in some:
        after = cleared.get(collection.name, 0)
        arrivals = library.opener.members(collection.id, progress)["arrived_at"]
        spans[collection.name] = Span(after, float(arrivals.max(initial=after)))
    return spans


def within(library: Library, spans: Spans, progress: Progress) -> Arrivals | None:
    """Open each paper of these spans once, unless it was cleared before in any collection."""
    names = {c.id: c.name for c in library.collections.all() if c.name in spans}
    new, earlier = [np.zeros(0, MEMBER)], [np.zeros(0, MEMBER)]
    for number, name in names.items():
        members, (after, until) = library.opener.members(number, progress), spans[name]
        times = members["arrived_at"]
        new.append(members[(times > after) & (times <= until)])
        earlier.append(members[times <= after][-EARLIER:])
    cleared = {number: spans[name].after for number, name in names.items()}
    fresh, keys = _distinct(library, _in_order(new), cleared)
    if not keys:
        return None
    members = _in_order([_in_order(earlier)[-EARLIER:], fresh])
    counts = Counter(names[number] for number in fresh["collection"].tolist())
    is_new = np.isin(members["record"], fresh["record"])
    return Arrivals(library.opener.open_some(members, "inbox"), is_new, keys, dict(counts))


def _in_order(parts: Sequence[Members]) -> Members:
    members = np.concatenate(parts)
    return members[np.argsort(members["record"])]


def _distinct(
    library: Library, members: Members, cleared: Mapping[int, float]
) -> tuple[Members, list[str]]:
    """Keep the first row of each paper that was not cleared, and give their ids."""
    records = members["record"].tolist()
    with library.database.reading() as db:
        keys = changes.keys_of(db, records)
        old = collections.arrived_by(db, keys.values(), cleared)
    rows: dict[str, int] = {}
    for row, record in enumerate(records):
        if record in keys and keys[record] not in old:
            rows.setdefault(keys[record], row)
    return members[list(rows.values())], list(rows)
