"""Fetch a source again, with its later versions and retractions, and note why that failed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from recommender import sources
from recommender.background import Cancelled, Progress
from recommender.errors import ShortlistError
from recommender.formats.reader import Batch, with_distinct_ids
from recommender.importing.inputs import Input, Refresh
from recommender.papers import Paper
from recommender.sources import pubmed
from recommender.sources.feeds import Days
from recommender.sources.http import FetchError
from recommender.storage import activity, collections, papers
from recommender.storage.collections import Import
from recommender.storage.database import Connection, Database, StorageError

_OWN_FAULT = "Nothing was added, because of a fault in Shortlist."


def fetch_again(database: Database, source: Import, progress: Progress) -> Batch:
    days = Days.after(source.complete_until) if source.complete_until else None
    batch = replace(sources.fetch(source.origin, progress, days), refreshes=source.id)
    return _with_pubmed_retractions(database, source, batch, progress)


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
                activity.note_fault(db, refresh.source.id, fault)
        raise


def note_gap(db: Connection, batch: Batch) -> None:
    """Store why a refresh brought only a part."""
    if batch.refreshes and not batch.is_complete:
        activity.note_fault(db, batch.refreshes, " ".join(batch.result.warnings[:1]))


def with_stored_revisions(database: Database, batch: Batch) -> Batch:
    """Add to a feed's records the revisions that concern the library, and drop the others."""
    if not batch.revisions:
        return batch
    with database.reading() as db:
        own = [found.id for found in collections.all_imports(db) if found.origin == batch.origin]
        listed = {paper.id for paper in batch.result.records}
        wanted = [p for p in batch.revisions if p.id not in listed and _concerns(db, own, p)]
    records = with_distinct_ids([*batch.result.records, *wanted])
    return replace(batch, result=replace(batch.result, records=records), revisions=())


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
    if not (pubmed.recognises(source.origin) and batch.is_complete):
        return batch

    def is_stored_as_sound(pmid: str) -> bool:
        with database.reading() as db:
            return any(not paper.retracted for paper in papers.in_import(db, source.id, pmid))

    try:
        found = pubmed.retractions(source.origin, is_stored_as_sound, progress)
    except FetchError as error:
        warnings = [f"Retractions could not be looked for. {error}", *batch.result.warnings]
        result = replace(batch.result, warnings=warnings)
        return replace(batch, result=result, is_complete=False)
    return replace(batch, revisions=found)
