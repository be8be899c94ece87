"""Choose the collection and the import that a batch of papers goes into, and their names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recommender.errors import ShortlistError
from recommender.formats.reader import Batch
from recommender.importing.inputs import Destination
from recommender.papers.cleaning import tidy
from recommender.papers.labels import NAME_LENGTH, checked_name, free_name
from recommender.storage import collections, records
from recommender.storage.collections import FILE_ORIGIN, SAMPLE_ORIGIN
from recommender.storage.database import Connection
from recommender.storage.staging import StagedRecords

_DOWNLOAD_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # a browser's, as in "export (2).bib"


def collection_name(batch: Batch) -> str:
    """Name a batch's collection after its source, or after its file without the ending."""
    ending = r"(?<=.)(\.[a-z]{2,6})?(\.gz)?$"
    name = batch.name if batch.complete_until else re.sub(ending, "", batch.name, count=1)
    return batch.collection or name[:NAME_LENGTH]


def same_file_name(first: str, second: str) -> bool:
    return _DOWNLOAD_NUMBER.sub("", tidy(first)) == _DOWNLOAD_NUMBER.sub("", tidy(second))


class Target(NamedTuple):
    """The collection that gets a batch, or else the profile that likes it."""

    collection: int | None
    profile: int | None
    name: str = "your liked papers"


def named(db: Connection, destination: Destination, batches: Sequence[Batch]) -> Destination:
    """Give a new collection that the reader has not named a name that is free."""
    if destination.into or not destination.is_new:
        return destination
    taken = (collection.name for collection in collections.all_collections(db))
    return replace(destination, into=free_name(collection_name(batches[0]), taken))


def place(db: Connection, batch: Batch, destination: Destination) -> Target:
    """Find where a batch goes, and make that collection if it is new."""
    imports, into = collections.all_imports(db), destination.into
    names = {collection.id: collection.name for collection in collections.all_collections(db)}
    if wanted := batch.refreshes or batch.mends:
        if not (source := next((i for i in imports if i.id == wanted), None)):
            raise ShortlistError("Nothing was stored, because that source was removed meanwhile.")
    elif destination.as_liked or batch.is_own_library:
        return Target(None, destination.profile)
    else:  # a source stays in its collection, whatever that is called by now
        same = (i for i in imports if i.origin == batch.origin and i.collection and not into)
        source = next(same, None)
    if source and source.collection:
        return Target(source.collection, None, names[source.collection])
    if source:
        return Target(None, source.profile)
    name = checked_name(into or collection_name(batch))
    if not into:
        # A name that is the same by chance joins no source to another, nor files to the sample.
        closed = {i.collection for i in imports if i.origin.startswith(("http", SAMPLE_ORIGIN))}
        name = free_name(name, (own for n, own in names.items() if batch.origin or n in closed))
    for number, own in sorted(names.items(), key=lambda item: item[1] != name):
        if own.casefold() == name.casefold():
            return Target(number, None, own)
    return Target(collections.create(db, name), None, name)


class Predecessor(NamedTuple):
    """The import that a batch goes into."""

    import_id: int
    records: dict[int, int]  # that the batch replaces, by its own positions
    is_overruled: bool = False  # the reader says that it was misread


def import_for(db: Connection, batch: Batch, staged: StagedRecords, target: Target) -> Predecessor:
    """Find the import that a batch repeats or mends, or make one."""
    if batch.mends:
        own_ids = [paper.id for paper in staged]
        stored = records.by_own_id(db, batch.mends, own_ids)
        if not stored.keys() >= set(own_ids):
            raise ShortlistError("Nothing was stored, because that import has changed meanwhile.")
        return Predecessor(batch.mends, {n: stored[own][0] for n, own in enumerate(own_ids)}, True)
    # A file's origin tells what it said, and after a space what it holds.
    said, content = batch.origin or FILE_ORIGIN + staged.digest, batch.result.content
    origin = batch.origin or f"{said} {content}".strip()
    here = [i for i in collections.all_imports(db) if (i.collection, i.profile) == target[:2]][::-1]
    files = [] if batch.origin or batch.is_supplement else [i for i in here if not i.is_source]
    repeated = (i for i in here if said == (i.origin if i.is_source else i.origin.split()[0]))
    if same := next(repeated, None):
        if same.is_source or same.is_partial:
            collections.update_import(db, same.id, origin)
        is_feed = bool(batch.complete_until)
        return Predecessor(same.id, records.predecessors(db, staged, same.id, is_feed=is_feed))
    if misread := next((i for i in files if content and i.origin.endswith(f" {content}")), None):
        collections.update_import(db, misread.id, origin)
        earlier = records.predecessors(db, staged, misread.id)
        return Predecessor(
            misread.id, records.with_rest_in_order(db, staged, misread.id, earlier), True
        )
    for other in files:
        if same_file_name(other.name, batch.name):
            # Exports are all named alike, so the name alone does not make it the same file.
            earlier = records.predecessors(db, staged, other.id)
            has_most = 2 * len(earlier) > collections.count_records(db, other.id)
            if has_most and 2 * records.count_recognised(db, staged, earlier) >= len(earlier):
                collections.update_import(db, other.id, origin)
                return Predecessor(other.id, earlier)
    made = collections.create_import(
        db, *target[:2], tidy(batch.name), origin, batch.complete_until
    )
    return Predecessor(made, {})
