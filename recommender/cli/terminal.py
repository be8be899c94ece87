"""Reading files, laying out tables, and all that goes to standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.export import files
from recommender.formats.reader import ReadResult, read_file
from recommender.library import DAMAGE_NOTICE, DOWNLOAD_NOTICE, Damaged, snapshots, whole_backups
from recommender.library.adding import Receipt, require_papers
from recommender.papers import labels
from recommender.papers.cleaning import tidy, without_math

_PROBLEMS_SHOWN = 200


def tell(*messages: str) -> None:
    for message in messages:
        print(tidy(message), file=sys.stderr)


def describe(error: Exception) -> str:
    if isinstance(error, Damaged):
        return f"{error} {whole_backups.offer(snapshots.latest_good(error.path.parent))}"
    if isinstance(error, OSError) and error.strerror:
        return f"Cannot use {error.filename or 'the output'}: {error.strerror.lower()}."
    return str(error)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], wide: str = "") -> str:
    columns = (Column(header, no_wrap=header != wide, overflow="fold") for header in headers)
    result = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        result.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 160, color_system=None)
    with console.capture() as capture:
        console.print(result)
    return "".join(f"{line.rstrip()}\n" for line in capture.get().splitlines())


def read(path: Path, reader: Callable[[BinaryIO], ReadResult] = read_file) -> ReadResult:
    """A file's papers, or standard input's for "-". A file without any is an error."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
        result = reader(file)
    if result.headers:
        cause = result.problems[0].message.removesuffix(".")
        raise ShortlistError(
            f"{path}: {cause}; choose with add's --title-column, --abstract-column and --column."
        )
    require_papers(str(path), result)
    return result


def remarks(name: str, result: ReadResult | Receipt) -> list[str]:
    found = [
        f"{p.place}: {p.message}" if p.file else f"{name}, {p.place}: {p.message}"
        for p in result.problems[:_PROBLEMS_SHOWN]
    ]
    if len(result.problems) > _PROBLEMS_SHOWN:
        found.append(f"{name}: {len(result.problems) - _PROBLEMS_SHOWN:,} more records failed.")
    return found + [f"{name}: {warning}" for warning in result.warnings]


def report_first_papers(receipt: Receipt) -> None:
    for paper in receipt.first_papers:
        tell(f"- {' | '.join(filter(None, labels.glance(paper)))}")


def report_merges(receipt: Receipt) -> None:
    for merge in receipt.merges[:_PROBLEMS_SHOWN]:
        title, other = without_math(merge.title), without_math(merge.other_title)
        origin = merge.other_import or "your saved and rated papers"
        tell(f"{receipt.name}: “{title}” merged with “{other}” from {origin}.")
    if (more := len(receipt.merges) - _PROBLEMS_SHOWN) > 0:
        tell(f"{receipt.name}: and {more:,} more merges.")


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, as under cron, only notices about the model are given."""
    console = Console(stderr=True)
    parts = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *parts,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=1, visible=False)

        def show(doing: str, done: float | None) -> None:
            if doing in (DOWNLOAD_NOTICE, DAMAGE_NOTICE):
                tell(doing)
            bar.update(task, description=doing, completed=done or 0, visible=True)

        yield show


def put(content: str | bytes, output: Path | None = None) -> None:
    """UTF-8 with the line ends as given, whatever the system's own are."""
    data = content.encode() if isinstance(content, str) else content
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        files.write(output, data)
