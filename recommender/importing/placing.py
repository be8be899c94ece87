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
    if batch.refreshes:
        if not (source := next((i for i in imports if i.id == batch.refreshes), None)):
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


def import_for(
    db: Connection, batch: Batch, staged: StagedRecords, target: Target
) -> tuple[int, dict[int, int]]:
    """Find the import that a batch repeats, or make one. Gives the records that it replaces too."""
    name, origin, owner = tidy(batch.name), batch.origin or FILE_ORIGIN + staged.digest, target[:2]
    here = [i for i in collections.all_imports(db) if (i.collection, i.profile) == owner][::-1]
    if same := next((i for i in here if i.origin == origin), None):
        if same.is_source or same.is_partial:
            collections.update_import(db, same.id, origin)
        return same.id, records.predecessors(
            db, staged, same.id, is_feed=bool(batch.complete_until)
        )
    for other in here:
        is_file = not (other.is_source or batch.origin or batch.is_supplement)
        if is_file and same_file_name(other.name, name):
            # Exports are all named alike, so the name alone does not make it the same file.
            earlier = records.predecessors(db, staged, other.id)
            has_most = 2 * len(earlier) > collections.count_records(db, other.id)
            if has_most and 2 * records.count_recognised(db, staged, earlier) >= len(earlier):
                collections.update_import(db, other.id, origin)
                return other.id, earlier
    return collections.create_import(db, *owner, name, origin, batch.complete_until), {}
