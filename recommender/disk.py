"""Files and folders: written whole, kept private, and named as people type them."""

import errno
import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recommender.errors import ShortlistError

DRAFTS = ".shortlist-*.draft"
_ABANDONED_AFTER = 3600  # seconds


@contextmanager
def replacing(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield an empty draft, which takes the target's place and permissions if the block succeeds.

    With `private`, only its owner can read it.
    """
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    # On Windows, tempfile retries without end in a protected folder, and its files stay owner-only.
    draft = target.with_name(DRAFTS.replace("*", secrets.token_hex(8)))
    draft.touch(0o600 if private or target.exists() else 0o666, exist_ok=False)
    try:
        yield draft
        if target.exists() and not private:
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Remove those that a killed process left."""
    for draft in folder.glob(DRAFTS):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def flush(path: Path) -> None:
    """Wait until a file's content is on the disk."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def make_private(path: Path) -> None:
    """Take all permissions from other users, where the file system and its owner allow."""
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & ~0o077)


def typed_path(text: str) -> Path:
    """Expand `~` in a path, which a text box and Windows's shells leave undone."""
    try:
        return Path(text) if Path(text).exists() else Path(text).expanduser()
    except RuntimeError:
        meant = f"~/{text[1:]}"
        raise ShortlistError(f"There is no folder “{text}”. Did you mean “{meant}”?") from None
