"""Write to the terminal: results, tables, notices, errors and progress."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from recommender.background import Progress
from recommender.export import files
from recommender.formats.records import Problem
from recommender.importing.inputs import UnclearColumns
from recommender.library import DAMAGE_NOTICE, DOWNLOAD_NOTICE, Damaged, snapshots, whole_backups
from recommender.papers.cleaning import tidy

PROBLEMS_SHOWN = 200


def tell(*messages: str) -> None:
    for message in messages:
        print(tidy(message), file=sys.stderr)


def describe(error: Exception) -> str:
    if isinstance(error, Damaged):
        return f"{error} {whole_backups.offer(snapshots.latest_good(error.path.parent))}"
    if isinstance(error, UnclearColumns) and error.is_readable:
        headers = ", ".join(f"“{header[:40]}”" for header in error.headers[:40])
        choice = f"choose among {headers} with --title-column, or confirm with --repeated-titles"
        return f"{error} Nothing was added; {choice}."
    if isinstance(error, UnclearColumns):
        choice = "choose with add's --title-column, --abstract-column and --column"
        choice += (
            f', or for that tab alone as in --column "{error.tab}!title=…"' if error.tab else ""
        )
        return f"{str(error).removesuffix('.')}; {choice}."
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


def remarks(name: str, problems: Sequence[Problem], warnings: Sequence[str]) -> list[str]:
    found = [
        f"{p.place}: {p.message}" if p.file else f"{name}, {p.place}: {p.message}"
        for p in problems[:PROBLEMS_SHOWN]
    ]
    if len(problems) > PROBLEMS_SHOWN:
        found.append(f"{name}: {len(problems) - PROBLEMS_SHOWN:,} more records failed.")
    return found + [f"{name}: {warning}" for warning in warnings]


def tell_of_model(doing: str, done: float | None) -> None:
    if doing in (DOWNLOAD_NOTICE, DAMAGE_NOTICE):
        tell(doing)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Show a progress bar on a terminal.

    Elsewhere, as under cron, give only the model's notices.
    """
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
            tell_of_model(doing, done)
            bar.update(task, description=doing, completed=done or 0, visible=True)

        yield show


def put(content: str | bytes, output: Path | None = None) -> None:
    """Write to a file or standard output, in UTF-8 and with the line ends as given."""
    data = content.encode() if isinstance(content, str) else content
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        files.write(output, data)
