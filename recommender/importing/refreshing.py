"""Fetch a source again, with its later versions and retractions, and note how far that came."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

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
_IF_UNKNOWN = timedelta(days=30)  # back, where no day is sure
_PATIENCE = timedelta(days=7)  # with a service that keeps leaving records out
_SHORT_PAUSE = timedelta(days=2)
_LEAST_OVERLAP = 0.2  # of an RSS feed with its last fetch; less may be only pinned entries


def fetch_again(database: Database, source: Import, progress: Progress) -> Batch:
    days = Days.after(_last_sure_day(database, source)) if source.complete_until else None
    batch = sources.fetch(source.origin, progress, days)
    batch = replace(batch, origin=source.origin, refreshes=source.id)
    return _with_pubmed_revisions(database, source, batch, progress)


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
        if isinstance(error, FetchError):  # its advice may have an address with a private token
            fault = f"{error.cause}."
        for refresh in (given for given in inputs if isinstance(given, Refresh)):
            with suppress(StorageError), database.writing() as db:
                collections.set_fetch_state(db, refresh.source.id, fault=fault)
        raise


def note_fetch(db: Connection, source: Import, batch: Batch, known: int) -> None:
    """Store how far a source is complete, and what it lacks. It had `known` of these records."""
    if _is_for_other_days(source, batch):
        return
    note = partial(collections.set_fetch_state, db, source.id)
    today, until = feeds.today(), batch.complete_until
    lacking_since = source.lacking_since if batch.fault else ""
    if batch.lacks_records:
        lacking_since = min(lacking_since or today.isoformat(), today.isoformat())
        if until < lacking_since <= (today - _PATIENCE).isoformat():
            note(lost_since=until, lost_at=records.next_arrival(db))
            until, lacking_since = lacking_since, today.isoformat()
    elif _has_moved_on(source, batch, known):
        arrived_at = collections.latest_arrival_by(db, source.id, math.inf) or 0
        note(lost_since=source.complete_until, lost_at=arrived_at)
    note(complete_until=until, fault=batch.fault, lacking_since=lacking_since)


def _is_for_other_days(source: Import, batch: Batch) -> bool:
    """Tell whether a feed was added again for days that do not join those that it has."""
    if batch.refreshes or not batch.days or batch.complete_until == source.complete_until:
        return False
    first, last = batch.days
    return not first - timedelta(days=1) <= date.fromisoformat(source.complete_until) <= last


def _has_moved_on(source: Import, batch: Batch, known: int) -> bool:
    """Tell whether an RSS feed may have dropped papers since it was last fetched."""
    was_left_long = "" < source.complete_until < (feeds.today() - _SHORT_PAUSE).isoformat()
    return was_left_long and not batch.days and known < _LEAST_OVERLAP * len(batch.result.records)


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


def _with_pubmed_revisions(
    database: Database, source: Import, batch: Batch, progress: Progress
) -> Batch:
    """Ask PubMed about a query's earlier papers, which it does not list again when they change.

    Every record there has a publication type, so one without was stored by an earlier release.
    """
    if batch.fault or not pubmed.recognises(source.origin):
        return batch

    def is_stored_as_sound(pmid: str) -> bool:
        with database.reading() as db:
            return any(not paper.retracted for paper in papers.in_import(db, source.id, pmid))

    with database.reading() as db:
        lacking = papers.ids_lacking(db, source.id, "publication_types")
    try:
        found = pubmed.retractions(source.origin, is_stored_as_sound, progress)
        fetched = {paper.id for paper in (*found, *batch.result.records)}
        found += pubmed.records([pmid for pmid in lacking if pmid not in fetched], progress)
    except FetchError as error:
        fault = f"Retractions could not be looked for. {error}"
        result = replace(batch.result, warnings=[fault, *batch.result.warnings])
        return replace(batch, result=result, fault=fault)
    return replace(batch, revisions=found)
