"""Fetch a source again, with its later versions and retractions, and note how far that came."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from recommender import sources
from recommender.background import Cancelled, Progress
from recommender.errors import ShortlistError
from recommender.formats.reader import Batch, with_distinct_ids
from recommender.importing.inputs import Input, Refresh
from recommender.papers import Paper
from recommender.sources import feeds, pubmed
from recommender.sources.feeds import Days
from recommender.sources.http import FetchError
from recommender.storage import collections, papers, records
from recommender.storage.collections import Import
from recommender.storage.database import Connection, Database, StorageError

_OWN_FAULT = "Nothing was added, because of a fault in Shortlist."
_IF_UNKNOWN = timedelta(days=30)


def fetch_again(database: Database, source: Import, progress: Progress) -> Batch:
    days = None
    if source.complete_until:
        days = Days.after(_last_sure_day(database, source), is_retry=bool(source.fault))
    batch = replace(sources.fetch(source.origin, progress, days), refreshes=source.id)
    return _with_pubmed_retractions(database, source, batch, progress)


def _last_sure_day(database: Database, source: Import) -> str:
    """Give the last complete day or, if a clock that was ahead set it, that of the last papers."""
    if source.complete_until <= feeds.today().isoformat():
        return source.complete_until
    with database.reading() as db:
        at = collections.latest_arrival_by(db, source.id, time.time())
    return f"{datetime.fromtimestamp(at, UTC).date() if at else feeds.today() - _IF_UNKNOWN}"


@contextmanager
def noting_faults(database: Database, inputs: Sequence[Input]) -> Iterator[None]:
    """Store why a refresh among the inputs failed, for the inbox and the digest to tell."""
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:
        fault = str(error) if isinstance(error, ShortlistError) else _OWN_FAULT
        for refresh in (given for given in inputs if isinstance(given, Refresh)):
            with suppress(StorageError), database.writing() as db:
                collections.note_fault(db, refresh.source.id, fault)
        raise


def note_fetch(db: Connection, source: Import, batch: Batch, *, has_moved_on: bool) -> None:
    """Store up to which day a source is complete, and why a part is missing.

    It `has_moved_on` if it lists none of the papers that it gave before.
    """
    before, (first, last) = source.complete_until, batch.days
    if batch.is_only_latest and has_moved_on and first > before:
        arrived_at = collections.latest_arrival_by(db, source.id, math.inf) or 0
        collections.note_loss(db, source.id, before, at=arrived_at)
    elif batch.lost_since:
        collections.note_loss(db, source.id, batch.lost_since, at=records.next_arrival(db))
    is_added_again = before and not (batch.refreshes or batch.is_only_latest)
    if (
        is_added_again
        and not (date.fromisoformat(first) - timedelta(1)).isoformat() <= before <= last
    ):
        return  # for other days, which leave its place and its gap as they were
    collections.note_fetch(db, source.id, batch.complete_until, batch.fault)


def with_stored_revisions(database: Database, batch: Batch) -> Batch:
    """Add to a feed's records the revisions that concern the library, and drop the others."""
    if not batch.revisions:
        return batch
    with database.reading() as db:
        own = [found.id for found in collections.all_imports(db) if found.origin == batch.origin]
        listed = {paper.id for paper in batch.result.records}
        wanted = [p for p in batch.revisions if p.id not in listed and _concerns(db, own, p)]
    joined = with_distinct_ids([*batch.result.records, *wanted])
    return replace(batch, result=replace(batch.result, records=joined), revisions=())


def _concerns(db: Connection, imports: list[int], revision: Paper) -> bool:
    """Tell whether a revision is of a stored paper.

    A retraction concerns the paper wherever it came from, and a new version only this feed's.
    """
    if revision.retracted and papers.matching(db, revision):
        return True
    return any(papers.in_import(db, number, revision.id) for number in imports)


def _with_pubmed_retractions(
    database: Database, source: Import, batch: Batch, progress: Progress
) -> Batch:
    """Ask PubMed about a query's earlier papers, which it does not list again when they change."""
    if not (pubmed.recognises(source.origin) and not batch.fault):
        return batch

    def is_stored_as_sound(pmid: str) -> bool:
        with database.reading() as db:
            return any(not paper.retracted for paper in papers.in_import(db, source.id, pmid))

    try:
        found = pubmed.retractions(source.origin, is_stored_as_sound, progress)
    except FetchError as error:
        fault = f"Retractions could not be looked for. {error}"
        result = replace(batch.result, warnings=[fault, *batch.result.warnings])
        return replace(batch, result=result, fault=fault)
    return replace(batch, revisions=found)
