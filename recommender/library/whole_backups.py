"""Back up and restore a whole library, also while it is in use or damaged."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from recommender import disk, home
from recommender.errors import ShortlistError
from recommender.export import files
from recommender.library.library import RESTORED_AT, Library
from recommender.library.snapshots import Snapshot
from recommender.storage import collections, copies
from recommender.storage.copies import Holdings, count_holdings, is_database
from recommender.storage.database import Damaged, Database, StorageError, set_state

__all__ = ["Restored", "back_up", "is_database", "offer", "restore", "restore_upload"]

GONE = "Your library was gone, so this one is new."


@dataclass(frozen=True)
class Restored:
    holdings: Holdings
    partial: list[str]  # collections of which a snapshot had only the marked papers
    set_aside: Path | None

    def __str__(self) -> str:
        sentences = [f"Restored the library, with {self.holdings}."]
        if self.partial:
            names = ", ".join(f"“{name}”" for name in self.partial)
            sentences.append(
                f"Of {names}, it has only the papers that you marked;"
                " refresh those, or add their files again."
            )
        if self.set_aside:
            sentences.append(f"The earlier library is kept as {self.set_aside}.")
        return " ".join(sentences)


def back_up(library: Library, output: Path) -> str:
    """Write every profile, collection and source to one file, and say what it holds."""
    if output.exists() and not output.is_file():
        raise ShortlistError(f"Nothing was written, because {output} is no file; name one.")
    with files.replacing(output, private=True) as draft:
        copies.write_whole(library.database, draft)
        holdings = copies.inspect(draft, thoroughly=False)
        if files.has_content(output):
            refuse_to_blank(output, holdings, _holdings_of(output))
    return f"Backed up the library to {output}, with {holdings}."


def _holdings_of(backup: Path) -> Holdings | None:
    with suppress(StorageError):
        return copies.inspect(backup, thoroughly=False)
    return None


def refuse_to_blank(output: Path, new: Holdings, earlier: Holdings | None) -> None:
    """Raise where a backup would empty a file. `earlier` is what that holds, if known."""
    if new.would_blank(earlier) if earlier else new.is_empty:
        own = f"hold only {new}" if new.marks else "be empty"
        held = f", which holds {earlier}" if earlier and earlier.marks else ""
        raise ShortlistError(
            f"Nothing was written, because this backup would {own} and replace {output}{held}."
            " Choose another profile or another file."
        )


def restore(folder: Path, backup: Path) -> Restored:
    """Put a backup or a snapshot in the library's place. One that is not empty is kept aside."""
    with _scratch_folder(folder) as scratch:
        return _restore(folder, backup, scratch)


def restore_upload(folder: Path, data: bytes) -> Restored:
    with _scratch_folder(folder) as scratch:
        (backup := scratch / "that file").write_bytes(data)
        return _restore(folder, backup, scratch)


@contextmanager
def _scratch_folder(folder: Path) -> Iterator[Path]:
    home.make_private(folder)
    scratch = folder / disk.DRAFTS.replace("*", secrets.token_hex(8))
    try:
        scratch.mkdir()
        yield scratch
    except OSError as error:
        cause = f"{error.filename or folder} cannot be used ({error.strerror})"
        raise ShortlistError(f"Nothing was restored, because {cause}.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _restore(folder: Path, backup: Path, scratch: Path) -> Restored:
    path, draft = folder / home.DATABASE, scratch / home.DATABASE
    if path.exists() and backup.exists() and backup.samefile(path):
        raise ShortlistError("Nothing was restored, because that file is the library itself.")
    if files.kind_of_backup(backup) == "profile":
        raise ShortlistError("Nothing was restored, because that is a profile; leave out --all.")
    try:
        copies.inspect(backup, thoroughly=True)
        draft.touch(0o600)
        copies.duplicate(backup, draft)
    except StorageError as error:
        raise ShortlistError(f"Nothing was restored, because {error}.") from error
    try:
        migrated = Database(draft)
    except Damaged as error:
        raise ShortlistError(f"Nothing was restored, because {backup.name} is damaged.") from error
    with migrated.writing() as db:
        set_state(db, RESTORED_AT, int(time.time()))
        holdings = count_holdings(db)
        cut = {source.collection for source in collections.all_imports(db) if source.is_partial}
        partial = [c.name for c in collections.all_collections(db) if c.id in cut]
    migrated.close()
    try:
        set_aside = _replace_content(path, draft)
    except Damaged:
        set_aside = set_damaged_aside(folder)
        disk.flush(draft)
        draft.rename(path)
    return Restored(holdings, partial, set_aside)


def _replace_content(path: Path, draft: Path) -> Path | None:
    """Replace the library's rows in one transaction, so that all see either library, whole."""
    database, set_aside = Database(path), None
    try:
        with database.replacing_from(draft) as db:
            if not count_holdings(db).is_empty:
                set_aside = _free_path(path.parent, "before-restore")
                with disk.replacing(set_aside, private=True) as copy:
                    copies.write_whole(database, copy)
                    disk.flush(copy)
            copies.fill(db)
    finally:
        database.close()
    return set_aside


def set_damaged_aside(folder: Path) -> Path:
    """Move the library's file away, with its log, which may hold its latest changes."""
    set_aside = _free_path(folder, "damaged")
    try:
        for ending in ("", "-wal", "-shm", "-journal"):
            with suppress(FileNotFoundError):
                (folder / f"{home.DATABASE}{ending}").rename(f"{set_aside}{ending}")
    except PermissionError as error:
        raise ShortlistError(
            "The damaged library cannot be moved; close every other Shortlist, and try again."
        ) from error
    return set_aside


def _free_path(folder: Path, reason: str) -> Path:
    name = f"library-{reason}-{datetime.now(UTC).astimezone():%Y-%m-%d-%H%M%S}"
    taken = len(list(folder.glob(f"{name}*.db")))
    return folder / (f"{name}-{taken + 1}.db" if taken else f"{name}.db")


def offer(snapshot: Snapshot | None) -> str:
    """Tell the command's user how to get a damaged or missing library back."""
    if not snapshot:
        return (
            "There is no good snapshot. Restore a backup of the whole library with restore --all,"
            " or move it to another folder, start Shortlist again, and restore your backup in it."
        )
    return (
        f"The latest good snapshot, of {snapshot.date}, holds {snapshot.holdings}."
        f' To go back to that: shortlist restore --all "{snapshot.path}"'
    )
