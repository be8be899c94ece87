"""Get the text that papers lack, from arXiv and OpenAlex, when the reader asks for it."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.reader import Batch, ReadResult
from recommender.importing.inputs import ABSTRACTS
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.duplicates.evidence import Evidence, conflict
from recommender.papers.duplicates.merging import filled
from recommender.papers.identity import is_generic, plain_words, title_words
from recommender.papers.labels import counted
from recommender.sources import arxiv_search, openalex
from recommender.sources.http import FetchError

_TELLING_TITLE_WORDS = 4


def with_text(pasted: Batch, progress: Progress) -> Batch:
    """Fill a list of ids and links with each paper that is known by its arXiv id or DOI."""
    bare = [paper for paper in pasted.result.records if not paper.text]
    if not any(paper.arxiv_id or paper.doi for paper in bare):
        return pasted
    found, warnings = by_ids(bare, progress)
    records = [
        paper if paper.text else replace(found.get(paper.arxiv_id or paper.doi, paper), id=paper.id)
        for paper in pasted.result.records
    ]
    if not all(paper.text for paper in records):
        warnings += pasted.result.warnings
    return replace(pasted, result=replace(pasted.result, records=records, warnings=warnings))


def by_ids(papers: Sequence[Paper], progress: Progress) -> tuple[dict[str, Paper], list[str]]:
    """Look papers up by their arXiv ids, or else their DOIs. Also gives the services' faults."""
    ids = [paper.arxiv_id for paper in papers if paper.arxiv_id]
    dois = [paper.doi for paper in papers if paper.doi and not paper.arxiv_id]
    found: dict[str, Paper] = {}
    warnings: list[str] = []
    with _noting(warnings):
        from_arxiv = arxiv_search.fetch(" ".join(ids), progress).result.records if ids else []
        found |= {paper.arxiv_id: paper for paper in from_arxiv}
    with _noting(warnings):
        for paper in openalex.by_dois(dois, progress):
            found[paper.doi] = paper
    found.pop("", None)
    return found, warnings


@contextmanager
def _noting(warnings: list[str]) -> Iterator[None]:
    """Turn a service's fault into a warning. The list is kept, to be looked up later."""
    try:
        yield
    except ShortlistError as error:
        cause = error.cause if isinstance(error, FetchError) else str(error).rstrip(".")
        if (warning := f"Not all could be looked up. {cause}.") not in warnings:
            warnings.append(warning)


def look_up(wanted: Sequence[Paper], progress: Progress) -> Batch:
    """Ask OpenAlex for abstracts. They make an import of their own, which can be taken back."""
    if not wanted:
        raise ShortlistError("No abstract is missing.")
    records, fault = [], ""
    try:
        for paper, found in _matches(wanted, progress):
            records.append(filled(paper, [found]))
    except FetchError as error:
        fault = f"{error.cause}; {openalex.advice(error)}."
    outcome = f"Found {len(records):,} of {counted(len(wanted), 'missing abstract')}."
    if not records:
        raise ShortlistError(f"{outcome} {fault}".strip())
    result = ReadResult(records, warnings=[f"{outcome} {fault}".strip()])
    return Batch(ABSTRACTS, "", result, fault=fault, is_supplement=True)


def _matches(papers: Sequence[Paper], progress: Progress) -> Iterator[tuple[Paper, Paper]]:
    """Yield each paper that OpenAlex has more of, with OpenAlex's record."""
    by_doi = {paper.doi or f"10.48550/arxiv.{paper.arxiv_id}": paper for paper in papers}
    by_doi.pop("10.48550/arxiv.", None)
    for found in openalex.by_dois(list(by_doi), progress):
        paper = by_doi.get(found.doi or f"10.48550/arxiv.{found.arxiv_id}")
        if paper and (not paper.text or _completes(found, paper)):
            yield paper, found

    # A day's budget may not reach them all, and those that are never found must not use it up.
    titled = [paper for paper in papers if not paper.doi and not paper.arxiv_id]
    random.shuffle(titled)
    for done, paper in enumerate(titled):
        title = title_words(paper)
        if is_generic(title) or (len(title) < _TELLING_TITLE_WORDS and not paper.authors):
            continue
        doing = f"Searching OpenAlex: {done:,} of {len(titled):,} titles"
        hits = openalex.by_title(without_math(paper.title), progress, doing)
        same = [hit for hit in hits if title_words(hit) == title and _completes(hit, paper)]
        first_authors = {tuple(plain_words(" ".join(hit.authors[:1]))[-1:]) for hit in same}
        if len(first_authors) == 1:  # or else the title alone cannot tell whose is meant
            yield paper, same[0]


def _completes(found: Paper, paper: Paper) -> bool:
    return bool(found.abstract) and not conflict(Evidence(paper), Evidence(found))
