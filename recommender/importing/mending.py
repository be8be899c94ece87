"""Mend what was read from a PDF: with what the reader types, or with the publisher's record."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import authors
from recommender.formats.fields import to_paper
from recommender.formats.reader import Batch, ReadResult
from recommender.importing import abstracts
from recommender.importing.inputs import PUBLISHED
from recommender.papers import Paper
from recommender.papers.duplicates.evidence import Evidence, have_something_in_common
from recommender.papers.duplicates.merging import filled
from recommender.papers.labels import shorten
from recommender.storage import records
from recommender.storage.database import Database


def with_known_pdfs(database: Database, batch: Batch) -> Batch:
    """Give each PDF that was added before its stored record, which may have been mended."""
    if not batch.result.pdfs:
        return batch
    with database.reading() as db:
        known = {pdf.id: records.latest_under(db, pdf.id) for pdf in batch.result.pdfs}
    papers = [known.get(paper.id) or paper for paper in batch.result.records]
    return replace(batch, result=replace(batch.result, records=papers))


def as_typed(paper: Paper) -> dict[str, str]:
    """Spell out the fields that can be mended."""
    return {
        "title": paper.own_title,
        "authors": authors.as_line(paper.authors, paper.name_parts),
        "year": str(paper.year or ""),
        "doi": paper.doi,
        "abstract": paper.abstract,
    }


def typed(import_id: int, paper: Paper, values: Mapping[str, str]) -> Batch:
    """Give a paper the values that the reader typed over those of `as_typed`."""
    new = to_paper(values, [])
    if values["year"].strip() and not new.year:
        raise ShortlistError(f"“{values['year'][:20]}” is no year; type one such as 2021.")
    if values["doi"].strip() and not (new.doi or new.arxiv_id):
        raise ShortlistError(f"“{values['doi'][:60]}” is no DOI, which looks like 10.1234/abc.")
    mended = replace(
        paper,
        title=new.title,
        title_derived=new.title_derived,
        abstract=new.abstract,
        authors=new.authors,
        name_parts=new.name_parts,
        year=new.year,
        date=paper.date if new.year == paper.year else "",
        doi=new.doi,
        arxiv_id=new.arxiv_id or paper.arxiv_id,
    )
    return Batch(mended.title, "", ReadResult([mended]), mends=import_id)


def published(import_id: int, papers: Sequence[Paper], progress: Progress) -> Batch:
    """Replace readings with the records that their ids name. What a record lacks is kept."""
    found, warnings = abstracts.by_ids(papers, progress)
    taken, unknown = [], []
    for paper in papers:
        if not (record := found.get(paper.arxiv_id or paper.doi)):
            unknown.append(f"“{shorten(paper.title, 40)}”")
        elif have_something_in_common(Evidence(paper), Evidence(record)):
            whole = filled(record, [replace(paper, preprint_version=0)])
            taken.append(replace(whole, id=paper.id, url=record.link))
        else:
            warnings.append(
                f"Left “{shorten(paper.title, 60)}” as it was, since {paper.arxiv_id or paper.doi}"
                f" is another paper's: “{shorten(record.title, 60)}”."
            )
    if unknown:
        warnings.append(f"No record came for {shorten(', '.join(unknown), 400)}.")
    if not taken:
        raise ShortlistError(" ".join(warnings))
    return Batch(PUBLISHED, "", ReadResult(taken, warnings=warnings), mends=import_id)
