"""Read many files as one: a folder, or PDFs that are given together."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from recommender.background import Progress, silently
from recommender.formats import reader, registry
from recommender.formats.columns import Columns, within
from recommender.formats.pdf import reading as pdf
from recommender.formats.reader import ReadResult
from recommender.formats.records import PdfReading, Problem, ReadOptions
from recommender.papers.identity import is_of_a_pdf, record_digest
from recommender.papers.labels import counted, shorten
from recommender.processes import HELPERS


class NamedFile(NamedTuple):
    name: str  # within its folder, with forward slashes
    open: Callable[[], BinaryIO]
    options: ReadOptions | None = None  # where it has its own, and not the folder's


def read_papers(
    path: str | os.PathLike[str], columns: Columns | None = None, encoding: str = ""
) -> ReadResult:
    """Read a folder, or a file in any supported format. Only what cannot be opened raises."""
    if Path(path).is_dir():
        return read_folder(files_in(Path(path)), ReadOptions(columns or {}, encoding))
    with Path(path).open("rb") as file:
        return reader.read_file(file, columns, encoding)


def files_in(folder: Path) -> list[NamedFile]:
    """List the files of a folder and its subfolders."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [file_at(path, path.relative_to(folder).as_posix()) for path in paths]


def file_at(path: Path, name: str) -> NamedFile:
    return NamedFile(name, lambda: path.open("rb"))


def is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def is_sheet(name: str) -> bool:
    return _ending(name) in ("csv", "tsv", "xlsx") and not _is_hidden(name)


def read_folder(
    files: Sequence[NamedFile], options: ReadOptions, progress: Progress = silently
) -> ReadResult:
    """Read a folder's files. It holds much else, so a file's ending says whether it is read."""
    shown = [file for file in files if not _is_hidden(file.name)]
    has_pdfs = any(is_pdf(file.name) for file in shown)
    endings = registry.ENDINGS - (registry.NOTE_ENDINGS if has_pdfs else set())
    wanted = [file for file in shown if _ending(file.name) in endings]
    if not wanted:
        return reader.refusal("The folder holds no PDFs, and no files of papers.")
    result = read_together(wanted, options, progress)
    if not (others := [file.name for file in shown if _ending(file.name) not in endings]):
        return result
    left_out = f"Left out {counted(len(others), 'other file')}: {shorten(', '.join(others), 200)}"
    return replace(result, warnings=[*result.warnings, left_out])


def read_together(
    files: Sequence[NamedFile], options: ReadOptions, progress: Progress = silently
) -> ReadResult:
    """Read several files as one.

    A file that fails is named among the problems, and costs no other.
    """
    results: list[ReadResult] = []
    pool = ThreadPoolExecutor(HELPERS)  # each PDF is read by a helper of its own
    try:
        for result in pool.map(partial(_read, options), files):
            results.append(result)
            progress(f"Reading {counted(len(files), 'file')}", len(results) / len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    records = reader.with_distinct_ids(paper for result in results for paper in result.records)
    return reader.joined(results, records)


def _read(for_all: ReadOptions, file: NamedFile) -> ReadResult:
    options = file.options or replace(for_all, columns=within(for_all.columns, file.name))
    result = _read_file(file, options.columns, options.encoding)
    if result.headers and not {"", *result.headers} >= set(options.columns.values()):
        result = _read_file(file, {}, options.encoding)  # the choice was meant for another file
    if result.question and not (result.records and options.titles_may_repeat):
        message = f"{result.question.message} Add this file by itself to choose its columns."
        result = replace(reader.refusal(message), content=result.content)
    return replace(
        result,
        problems=[Problem(p.line, p.message, file.name) for p in result.problems],
        warnings=[f"{file.name}: {warning}" for warning in result.warnings],
        pdfs=[
            PdfReading(file.name, paper.id, record_digest(paper), " ".join(result.warnings))
            for paper in result.records
            if is_of_a_pdf(paper.id)
        ],
    )


def _read_file(file: NamedFile, columns: Columns, encoding: str) -> ReadResult:
    try:
        with file.open() as opened:
            if is_pdf(file.name) and not pdf.recognises(opened.read(1024)):
                return reader.refusal("This is not a PDF; its download may have failed.")
            return reader.read_file(opened, columns, encoding)
    except OSError as error:
        return reader.refusal(f"The file cannot be opened: {error.strerror or error}.")


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


def _ending(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix.lstrip(".")
