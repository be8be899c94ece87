"""Write a file without harming that file or any other."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from recommender import disk, home
from recommender.errors import ShortlistError
from recommender.formats.unknown import is_backup
from recommender.papers import Paper
from recommender.papers.cleaning import tidy, without_math
from recommender.papers.labels import shorten
from recommender.storage.copies import is_database

_OWN_FILES = ("library.db*", "library-*.db*", *home.KEY_FILES, "backups/snapshot-*")
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|#^\[\]]')  # by Windows, or by Obsidian's links
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.I)
_NAME_BYTES = 120


def write(output: Path, data: bytes, *, as_backup: bool = False) -> None:
    """Write a file, but replace no backup by something else. A backup is private."""
    if output.exists() and not output.is_file():  # a device or pipe cannot be replaced
        check(output)
        output.write_bytes(data)
        return
    with replacing(output, private=as_backup) as draft:
        if (kind := kind_of_backup(output)) and not (as_backup and kind == "profile"):
            refusal = f"Nothing was written, because {output} is a backup of a {kind}"
            raise ShortlistError(f"{refusal}; choose another name.")
        draft.write_bytes(data)


@contextmanager
def replacing(output: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a draft to write. A failure half-way leaves the earlier file whole."""
    check(output)
    try:
        with disk.replacing(output.resolve(), private=private) as draft:
            yield draft
            disk.flush(draft)
    except OSError as error:
        raise OSError(error.errno, error.strerror, output) from None


def make_folder(folder: Path) -> None:
    check(folder)
    if folder.exists() and not folder.is_dir():
        raise ShortlistError(f"Nothing was written, because {folder} is a file and no folder.")
    folder.mkdir(parents=True, exist_ok=True)


def name_for(paper: Paper) -> str:
    """Make of a paper's title a file name that every system allows."""
    words = tidy(_NOT_IN_NAMES.sub(" ", without_math(paper.title).replace(": ", " - ")))
    name = shorten(words, 100).encode()[:_NAME_BYTES].decode(errors="ignore").strip(" .…")
    return f"Paper {name}".strip() if not name or _DEVICE.match(name) else name


def kind_of_backup(path: Path) -> Literal["profile", "whole library", ""]:
    if not path.is_file():
        return ""
    if _is_same(path, home.folder() / home.DATABASE):
        return "whole library"  # unread, since closing that file would drop SQLite's locks on it
    with path.open("rb") as file:
        start = file.read(100)
    if is_database(start):
        return "whole library"
    return "profile" if is_backup(start.decode("utf-8-sig", errors="replace")) else ""


def has_content(output: Path | None) -> bool:
    """Tell whether there is a file that an empty result must not replace."""
    return bool(output and output.is_file() and output.stat().st_size)


def check(output: Path | None) -> None:
    """Refuse the library's own files, by whatever path or link they are named."""
    if output is None:
        return
    target, folder = output.resolve(), home.folder()
    in_lower_case = Path(target.name.lower())
    is_reserved = any(
        in_lower_case.match(own.name) and _is_same(target.parent, own.parent)
        for own in (folder / pattern for pattern in _OWN_FILES)
    )
    if (
        is_reserved
        or any(_is_same(target, own) for pattern in _OWN_FILES for own in folder.glob(pattern))
        or any(_is_same(above, folder / "cache") for above in (target, *target.parents))
    ):
        raise ShortlistError(
            f"Nothing was written, because {output} is one of the library's own files;"
            " choose another name."
        )


def _is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first == second.resolve()
