"""Input and output. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from recommender.errors import ShortlistError
from recommender.formats.decoding import MAX_BYTES
from recommender.formats.reader import Columns, ReadResult, read_bytes, read_papers
from recommender.library.adding import Receipt, require_papers
from recommender.model import DOWNLOAD_NOTICE
from recommender.papers.cleaning import tidy
from recommender.sources import Progress

_PROBLEMS_SHOWN = 200


def tell(message: str) -> None:
    print(tidy(message), file=sys.stderr)


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"Cannot use {error.filename or 'the output'}: {error.strerror.lower()}."
    return str(error)


def put(content: str | bytes, output: Path | None = None) -> None:
    """UTF-8 with the line ends as given, whatever the system's own are."""
    data = content.encode() if isinstance(content, str) else content
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():  # a device or pipe cannot be replaced
        output.write_bytes(data)
    else:  # a failure half-way leaves the earlier file whole
        draft = output.with_name(f"{output.name}.draft")
        try:
            draft.write_bytes(data)
            draft.replace(output.resolve())
        except OSError as error:
            raise OSError(error.errno, error.strerror, output) from None
        finally:
            draft.unlink(missing_ok=True)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], wide: str = "") -> str:
    columns = (Column(header, no_wrap=header != wide, overflow="fold") for header in headers)
    result = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        result.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 160, color_system=None)
    with console.capture() as capture:
        console.print(result)
    return "".join(f"{line.rstrip()}\n" for line in capture.get().splitlines())


def read(path: Path, columns: Columns | None = None) -> ReadResult:
    """A file's papers, or standard input's for "-". A file without any is an error."""
    if str(path) == "-":
        result = read_bytes(sys.stdin.buffer.read(MAX_BYTES + 1), columns)
    else:
        result = read_papers(path, columns)
    if result.headers:
        cause = result.problems[0].message.removesuffix(".")
        raise ShortlistError(
            f"{path}: {cause}; choose with add's --title-column and --abstract-column."
        )
    require_papers(str(path), result)
    return result


def report(name: str, result: ReadResult | Receipt) -> None:
    for problem in result.problems[:_PROBLEMS_SHOWN]:
        tell(f"{name}, line {problem.line}: {problem.message}")
    if len(result.problems) > _PROBLEMS_SHOWN:
        tell(f"{name}: {len(result.problems) - _PROBLEMS_SHOWN:,} more records failed.")
    for warning in result.warnings:
        tell(f"{name}: {warning}")


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, as under cron, only the model's download is announced."""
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
            if doing == DOWNLOAD_NOTICE:
                tell(doing)
            bar.update(task, description=doing, completed=done or 0, visible=True)

        yield show
