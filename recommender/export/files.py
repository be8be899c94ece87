"""Write a file without harming that file or any other."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from recommender import settings
from recommender.errors import ShortlistError


def write(output: Path, data: bytes) -> None:
    check(output)
    try:
        if output.exists() and not output.is_file():  # a device or pipe cannot be replaced
            output.write_bytes(data)
        else:
            _replace(output.resolve(), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, output) from None


def check(output: Path | None) -> None:
    """Refuse the library's own files, by whatever path or link they are named."""
    if output is None:
        return
    target, home = output.resolve(), settings.data_folder()
    name = target.name.lower()
    is_database = name.startswith("library.db") or name.endswith(".backup.db")
    if (
        (is_database and _is_same(target.parent, home))
        or any(_is_same(target, own) for own in home.glob("library*.db*"))
        or any(_is_same(folder, home / "cache") for folder in (target, *target.parents))
    ):
        raise ShortlistError(
            f"Nothing was written, because {output} is one of the library's own files;"
            " choose another name."
        )


def _is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first == second.resolve()


def _replace(target: Path, data: bytes) -> None:
    """A failure half-way leaves the earlier file whole."""
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    # In a folder of its own, a new file gets the usual permissions, which tempfile's do not.
    with tempfile.TemporaryDirectory(prefix=".shortlist-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
