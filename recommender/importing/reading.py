"""Read each kind of input into a batch of clean records."""

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from recommender import sources
from recommender.background import Progress
from recommender.formats import folders
from recommender.formats.folders import NamedFile
from recommender.formats.reader import Batch, ReadResult
from recommender.formats.records import ReadOptions
from recommender.importing import abstracts, mending, refreshing
from recommender.importing.file_pieces import read_staged
from recommender.importing.inputs import (
    PASTED,
    PDFS,
    File,
    Folder,
    Input,
    MissingAbstracts,
    Pasted,
    PublishedRecords,
    Refresh,
    Source,
    UnclearColumns,
)
from recommender.importing.placing import collection_name
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.sources import arxiv_search
from recommender.sources.feeds import Days
from recommender.storage.database import Database


def read(database: Database, inputs: Sequence[Input], progress: Progress) -> list[Batch]:
    """Read files, PDFs and then all else. The files are marked to share the first's collection."""
    files = [given for given in inputs if isinstance(given, File | Folder)]
    pdfs = [file for file in files if isinstance(file, File) and folders.is_pdf(file.name)]
    batches = [_read(database, file, progress) for file in files if file not in pdfs]
    batches = _with_pdfs(batches, pdfs, progress)
    batches = [replace(batch, collection=collection_name(batches[0])) for batch in batches]
    return batches + [_read(database, given, progress) for given in inputs if given not in files]


def _read(database: Database, given: Input, progress: Progress) -> Batch:
    match given:
        case File(name, open_file, options):
            with open_file() as file:
                result = read_staged(file, options, database.path.parent, progress)
            return _checked(name, result, options)
        case Folder(name, files, options):
            result = folders.read_folder(files, options, progress)
            return _checked(name, result, options)
        case Pasted():
            return _read_pasted(database, given, progress)
        case Source(name, since, until):
            return sources.fetch(name, progress, Days(since, until))
        case Refresh(source):
            return refreshing.fetch_again(database, source, progress)
        case MissingAbstracts(papers):
            return abstracts.look_up(papers, progress)
        case PublishedRecords(import_id, papers):
            return mending.published(import_id, papers, progress)
    return given


def _checked(name: str, result: ReadResult, options: ReadOptions) -> Batch:
    question, is_readable = result.question, bool(result.records)
    if question and not (is_readable and options.titles_may_repeat):
        raise UnclearColumns(name, question, is_readable)
    result.require_papers(name)
    return Batch(name, "", result)


def _with_pdfs(files: list[Batch], pdfs: Sequence[File], progress: Progress) -> list[Batch]:
    """Add PDFs as one batch. If all of them fail, that costs no other file."""
    if not pdfs:
        return files
    result = folders.read_together(
        [NamedFile(p.name, p.open) for p in pdfs], ReadOptions(), progress
    )
    if result.records or not files:
        return [*files, _checked(pdfs[0].name if len(pdfs) == 1 else PDFS, result, ReadOptions())]
    last = files[-1].result
    failed = replace(last, problems=[*last.problems, *result.problems])
    return [*files[:-1], replace(files[-1], result=failed)]


def _read_pasted(database: Database, pasted: Pasted, progress: Progress) -> Batch:
    """Read text as a file, look up its bare ids, and name it by its first title."""
    if arxiv_search.ids_in(pasted.text):
        batch = sources.fetch(pasted.text, progress)
    else:
        content = partial(io.BytesIO, pasted.text.encode(errors="replace"))
        file = File(PASTED, content, replace(pasted.options, encoding="utf-8"))
        batch = abstracts.with_text(_read(database, file, progress), progress)
    if not batch.result.records:
        return batch
    # So that one paste can be told from another, on the page and as a correction.
    title = shorten(without_math(batch.result.records[0].title), 50)
    return replace(batch, name=f"Pasted “{title}”", collection=collection_name(batch))
