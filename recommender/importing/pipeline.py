"""The one import, for the page, the command and a refresh."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from recommender.background import Progress, silently
from recommender.errors import ShortlistError
from recommender.formats.reader import Batch
from recommender.importing import mending, placing, refreshing
from recommender.importing.inputs import Destination, Input
from recommender.importing.reading import read
from recommender.importing.receipts import Receipt, Undo
from recommender.index.opener import Opener
from recommender.papers.cleaning import tidy
from recommender.papers.labels import counted
from recommender.storage import collections, records
from recommender.storage.collections import Import
from recommender.storage.database import Connection, Database, roomy, set_state
from recommender.storage.staging import StagedRecords

_PAPERS_SHOWN = 3


def add(
    database: Database,
    opener: Opener,
    inputs: Sequence[Input],
    destination: Destination,
    progress: Progress,
    on_stored: Callable[[list[Receipt]], None],
) -> list[Receipt]:
    """Add all of the inputs or none. `on_stored` runs in the transaction that stores them."""
    receipts = store(database, inputs, destination, progress, on_stored)
    _index(opener, receipts, progress)
    return receipts


def store(
    database: Database,
    inputs: Sequence[Input],
    destination: Destination,
    progress: Progress = silently,
    on_stored: Callable[[list[Receipt]], None] = lambda _: None,
) -> list[Receipt]:
    """Read, stage and store the inputs. They are then indexed when they are first opened."""
    with refreshing.noting_faults(database, inputs):
        batches = read(database, inputs, progress)
        batches = [refreshing.with_stored_revisions(database, batch) for batch in batches]
        batches = [mending.with_known_pdfs(database, batch) for batch in batches]
        staged = [_stage(batch) for batch in batches]
        progress("Looking for duplicates", None)
        with database.writing() as db, roomy(db):
            destination = placing.named(db, destination, batches)
            receipts = [
                _store_batch(db, batch, own, destination, progress)
                for batch, own in zip(batches, staged, strict=True)
            ]
            on_stored(receipts)
    return receipts


def _stage(batch: Batch) -> StagedRecords:
    """Work out all that needs no lock on the database. A file was staged as it was read."""
    if not batch.complete_until:  # a quiet week is no fault
        batch.result.require_papers(tidy(batch.name))
    return StagedRecords.of(batch.result.records)


def _store_batch(
    db: Connection,
    batch: Batch,
    staged: StagedRecords,
    destination: Destination,
    progress: Progress,
) -> Receipt:
    """Store a batch as a new import or as a correction of an earlier one, and merge duplicates."""
    place, result = placing.place(db, batch, destination), batch.result
    if place.collection and not (batch.refreshes or batch.mends or batch.is_supplement):
        set_state(db, "collection", place.collection)
    origins = {found.id: found.origin for found in collections.all_imports(db)}
    import_id, earlier, overrules = placing.import_for(db, batch, staged, place)
    missing = 0 if batch.mends else collections.count_records(db, import_id) - len(earlier)
    stored = records.store(db, staged, import_id, earlier, progress, overrules=overrules)
    (source,) = (found for found in collections.all_imports(db) if found.id == import_id)
    if source.is_source:
        refreshing.note_fetch(db, source, batch, known=len(earlier))

    may_be_misread = not batch.refreshes and (not batch.origin or batch.origin.startswith("http"))
    merges = [] if batch.is_supplement else stored.merges
    return Receipt(
        tidy(batch.name),
        place.collection,
        place.name,
        import_id,
        read=len(result.records),
        new=stored.new,
        title_only=stored.title_only,
        headings=result.headings,
        problems=result.problems,
        warnings=[*result.warnings, *_changes(batch, stored, missing)],
        merges=sorted(merges, key=lambda merge: merge.title == merge.other_title),
        is_complete=not batch.fault,
        first_papers=staged[:_PAPERS_SHOWN] if may_be_misread else [],
        undo=_undo(batch, source, stored, origins.get(import_id)),
        pdfs=result.pdfs,
    )


def _changes(batch: Batch, stored: records.Stored, missing: int) -> Iterator[str]:
    """Say how a batch differs from what its import said before."""
    if stored.corrected:
        yield f"Corrected what it said before of {counted(stored.corrected, 'paper')}."
    if missing and not batch.complete_until:
        yield f"Kept {counted(missing, 'paper')} that it listed before and now does not."


def _undo(batch: Batch, source: Import, stored: records.Stored, origin: str | None) -> Undo | None:
    """Find how to take a batch back. `origin` is the import's earlier one, if it is not new."""
    if origin is None:
        return Undo(source.id, source.updated_at)
    if stored.correction and not batch.origin:  # a source's next refresh would redo it
        return Undo(source.id, source.updated_at, origin, stored.correction)
    return None


def _index(opener: Opener, receipts: Sequence[Receipt], progress: Progress) -> None:
    with suppress(ShortlistError):  # the papers are stored, and opening them tries again
        opener.shed()
        for collection in {receipt.collection for receipt in receipts if receipt.collection}:
            opener.members(collection, progress)
