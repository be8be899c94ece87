"""The data folder: where it is, and that only its owner can read it."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from recommender import disk
from recommender.errors import ShortlistError

DATABASE = "library.db"
KEY_FILES = ("openalex.key", "zotero.key")  # apart from the library, which is copied and backed up
_OWN_NAMES = ("library*.db*", "cache", "backups", *KEY_FILES, disk.DRAFTS, ".DS_Store")
_IN_STORE_PYTHON = "Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local/shortlist"


def folder() -> Path:
    if chosen := os.environ.get("SHORTLIST_HOME"):
        return disk.typed_path(chosen)
    usual = platformdirs.user_data_path("shortlist", appauthor=False)
    return on_windows(usual, Path.home() / ".shortlist") if sys.platform == "win32" else usual


def on_windows(in_app_data: Path, in_user_folder: Path) -> Path:
    """Choose a folder that outlives Python, and move a library there from one that does not.

    The Microsoft Store's Python diverts what it writes under AppData into a folder of its own,
    which is deleted with it. A library that really is in AppData stays there.
    """
    if in_user_folder.exists():
        return in_user_folder
    diverted = in_app_data.parent.glob(f"{_IN_STORE_PYTHON}/{DATABASE}")
    if latest := max(diverted, key=lambda file: file.stat().st_mtime, default=None):
        seen = in_app_data / DATABASE  # through the diversion, if this is the Store's Python
        if not seen.exists() or seen.samefile(latest):
            _move(latest.parent, in_user_folder)
            return in_user_folder
    return in_app_data if (in_app_data / DATABASE).exists() else in_user_folder


def _move(old: Path, new: Path) -> None:
    try:
        old.rename(new)
    except OSError:
        raise ShortlistError(
            f"The library has to move from {old} to {new}, and is in use;"
            " close every other Shortlist, and start again."
        ) from None


def make_private(home: Path) -> None:
    """Create the folder if need be, and close it and Shortlist's files in it to other users.

    One that holds other things too, such as a home folder, keeps its own permissions.
    """
    with suppress(OSError):  # a folder that cannot be used is named by whatever writes there
        home.mkdir(0o700, parents=True, exist_ok=True)
        entries = list(home.iterdir())
        own = [entry for entry in entries if any(map(entry.match, _OWN_NAMES))]
        for path in [*own, home] if own == entries else own:
            disk.make_private(path)
        (home / "cache").mkdir(0o700, exist_ok=True)


def cache_folder() -> Path:
    """Return the folder for caches, for work that opens no library."""
    make_private(home := folder())
    return home / "cache"
