"""Options that several commands share."""

import glob
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, BinaryIO

from typer import Argument, Option

from recommender import disk, library
from recommender.cli import terminal
from recommender.errors import ShortlistError
from recommender.library import Damaged, Library, Workspace, whole_backups
from recommender.papers.kinds import PaperKind

HTML = {"html": "html", "htm": "html"}  # by a file's ending
at_end = ExitStack()  # what is to be done when the command ends

Files = Annotated[
    list[Path] | None,
    Argument(metavar="[FILE]...", help="Files of papers; with none, a stored collection."),
]
Interest = Annotated[
    list[str] | None,
    Option(
        help="What you want to read; repeat it for several interests. Stands in for the profile's."
    ),
]
Like = Annotated[list[Path] | None, Option(metavar="FILE", help="A file of papers that you like.")]
Dislike = Annotated[
    list[Path] | None, Option(metavar="FILE", help="A file of papers that you do not.")
]
Kind = Annotated[
    list[PaperKind] | None,
    Option(help="Only this kind of paper. Repeat it for orals or spotlights, or orals with code."),
]
Institution = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Only papers with an author from there; repeat it for several."),
]
Method = Annotated[library.Method, Option(help="How to rank.")]
NoModel = Annotated[bool, Option("--no-model", help="Rank by keywords only.")]
Wait = Annotated[
    bool, Option("--wait", help="Embed every paper first, and not only the best matches.")
]
Top = Annotated[int, Option(min=1, help="How many papers to list.")]
Output = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        parser=disk.typed_path,
        help="Write here. Its ending chooses the default format.",
    ),
]
Profile = Annotated[str, Option(metavar="NAME", help="Not the current profile, but this one.")]
Collection = Annotated[
    str, Option(metavar="NAME", help="Not the current collection, but this one.")
]


def format_of(output: Path | None, by_ending: Mapping[str, str], usual: str) -> str:
    """Choose the format that a file's name asks for."""
    return by_ending.get(output.suffix[1:].lower(), usual) if output else usual


def open_library() -> Library:
    """Open the library for this command, which takes a snapshot when it ends."""
    library = Library()
    at_end.callback(_close, library)
    if snapshot := library.snapshots.of_lost_library():
        terminal.tell(f"{whole_backups.GONE} {whole_backups.offer(snapshot)}")
    return library


def _close(library: Library) -> None:
    try:
        if not library.database.is_damaged:
            library.snapshots.take_if_due()
    except Damaged as error:
        terminal.tell(terminal.describe(error))
    except ShortlistError as error:
        terminal.tell(f"No snapshot of the library was made. {error}")
    library.database.close()


def open_workspace(profile: str, collection: str = "") -> Workspace:
    opened = open_library()
    return Workspace(opened, opened.profiles.get(profile), opened.collections.get(collection))


def expanded(paths: Iterable[Path | str]) -> list[Path]:
    """Expand `~` and patterns such as *.pdf, which no shell on Windows does."""
    found: list[Path] = []
    for path in (disk.typed_path(str(given)) for given in paths):
        matches = [] if path.exists() else sorted(map(Path, glob.glob(str(path))))  # noqa: PTH207
        found += matches or [path]
    return found


def joined_interests(interests: list[str] | None) -> str | None:
    return None if interests is None else "\n\n".join(interests)


def open_file(path: Path) -> BinaryIO:
    """Open a file, or standard input for "-"."""
    return sys.stdin.buffer if str(path) == "-" else path.open("rb")
