"""What a feed says anew of papers that the library already has: later versions and retractions."""

from dataclasses import replace

from recommender.background import Progress
from recommender.formats.reader import with_distinct_ids
from recommender.papers import Paper
from recommender.sources import Fetched, pubmed
from recommender.sources.http import FetchError
from recommender.storage import collections, papers
from recommender.storage.collections import Import
from recommender.storage.database import Connection, Database


def with_stored_revisions(database: Database, fetched: Fetched) -> Fetched:
    """Add to a feed's records the revisions that concern the library, and drop the others."""
    if not fetched.revisions:
        return fetched
    with database.reading() as db:
        own = [found.id for found in collections.all_imports(db) if found.origin == fetched.origin]
        listed = {paper.id for paper in fetched.result.records}
        wanted = [p for p in fetched.revisions if p.id not in listed and _concerns(db, own, p)]
    records = with_distinct_ids([*fetched.result.records, *wanted])
    return replace(fetched, result=replace(fetched.result, records=records), revisions=())


def _concerns(db: Connection, imports: list[int], revision: Paper) -> bool:
    """A retraction concerns the paper wherever it came from, and a new version only this feed's."""
    if revision.retracted and papers.matching(db, revision):
        return True
    return any(papers.in_import(db, number, revision.id) for number in imports)


def with_pubmed_retractions(
    database: Database, source: Import, fetched: Fetched, progress: Progress
) -> Fetched:
    """Ask PubMed about a query's earlier papers, which it does not list again when they change."""
    if not (pubmed.recognises(source.origin) and fetched.is_complete):
        return fetched

    def is_stored_as_sound(pmid: str) -> bool:
        with database.reading() as db:
            return any(not paper.retracted for paper in papers.in_import(db, source.id, pmid))

    try:
        found = pubmed.retractions(source.origin, is_stored_as_sound, progress)
    except FetchError as error:
        warnings = [f"Retractions could not be looked for. {error}", *fetched.result.warnings]
        result = replace(fetched.result, warnings=warnings)
        return replace(fetched, result=result, is_complete=False)
    return replace(fetched, revisions=found)
